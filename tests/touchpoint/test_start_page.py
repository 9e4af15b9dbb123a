from tests.samples import invoice_pdf


def test_a_new_installation_opens_on_the_steps_until_there_is_a_report(manager, upload):
    assert "Three steps" in manager.get("/").text
    upload({"a.pdf": invoice_pdf()}, document_type="invoice")
    assert "Done" in manager.get("/").text
    form = manager.post("/api/v1/reviews/next/").json()
    manager.post(
        f"/api/v1/reviews/{form['id']}/submit/", {"version": form["version"], "reason": "Seen"}
    )

    assert manager.get("/")["Location"] == "/batches/"
