from tests.samples import invoice_pdf


def test_status_and_metrics_count_only_the_types_that_a_manager_may_see(upload, client_as, manager):
    upload({"a.pdf": invoice_pdf()}, document_type="invoice")
    limited = client_as("manager", "limited", only_types=["receipt"])

    assert b"touchpoint_review_backlog 1.0" in manager.get("/metrics").content
    assert b"touchpoint_review_backlog 0.0" in limited.get("/metrics").content
    assert b'step="reading"' not in limited.get("/metrics").content
    assert limited.get("/status/").context["status"].review.count == 0
