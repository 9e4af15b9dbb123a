import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from extraction.language_models.choices import ENGINE, ChoiceResult, choice_report
from extraction.language_models.models import LanguageModel
from tests.language_models.papers import answer, pdf_of, permit
from tests.language_models.stand_in import Status

NOTE = [
    "DELIVERY NOTE",
    "Mill Lane 12",
    "Note no. DN-4471",
    "Carrier: Swift Haulage\t\tShipped on:\t4 March 2024",
    "",
    "Article\tBoxes\tPrice",
    "Oak shelf\t3\t12.50",
    "Brass hook\t10\t0.80",
    "",
    "\tTotal\t45.50",
]


def post(client, url, /, **data):
    return client.post(url, data, format="multipart", follow=True).text


def filled(server, **changes):
    usual = {
        "name": "helper",
        "provider": "openai",
        "url": server.url,
        "model": "m",
        "key": "sk-secret",
    }
    limits = {"input_price": 1, "output_price": 1, "piece_characters": 9000, "reply_tokens": 900}
    return usual | limits | changes


def test_an_admin_connects_a_model_whose_key_is_never_shown(client_as, server):
    admin = client_as("admin")
    assert "Documents will be sent to this service" in admin.get("/language-models/new/").text

    assert "helper works" in post(admin, "/language-models/new/", **filled(server))

    url = f"/language-models/{LanguageModel.objects.get().pk}/"
    assert "helper works" in post(admin, url, **filled(server, key=""))
    assert server.keys == ["Bearer sk-secret"] * 2
    with connection.cursor() as cursor:
        cursor.execute("SELECT * FROM language_models_languagemodel")
        assert "sk-secret" not in str(cursor.fetchall()) + admin.get(url).text


def test_a_stored_key_is_not_sent_to_a_new_address(client_as, server):
    admin = client_as("admin")
    post(admin, "/language-models/new/", **filled(server))
    url = f"/language-models/{LanguageModel.objects.get().pk}/"

    assert "Enter the key again" in post(
        admin, url, **filled(server, key="", url=f"{server.url}/other")
    )
    assert len(server.requests) == 1


def test_a_model_that_does_not_work_says_why(client_as, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-for-another-service")
    server.answer = lambda text: Status(404)

    page = post(client_as("admin"), "/language-models/new/", **filled(server, key=""))

    assert "no such model or address (HTTP 404)" in page
    assert server.keys == ["Bearer none"]


def test_the_settings_connect_a_model(manager, server, settings):
    settings.LANGUAGE_MODEL = {"model": "small", "url": server.url, "images": "false"}
    assert "small" in manager.get("/language-models/").text
    assert not LanguageModel.objects.get(name="default").images

    settings.LANGUAGE_MODEL = {"model": "small", "input_price": "free"}
    assert "TOUCHPOINT_LLM_INPUT_PRICE cannot be used" in manager.get("/language-models/").text

    settings.LANGUAGE_MODEL = {}
    assert "No model is connected" in manager.get("/language-models/").text


def test_a_test_set_names_the_cheapest_choice(connect, server, upload, manager, work):
    model = connect("unsure")
    server.answer = lambda text: answer(re.search("that (.*) may", text)[1])
    keepers = {
        f"{at}.pdf": name for at, name in enumerate(("Hill Farm", "Vale Dairy", "Moor Stud"))
    }
    gold = [{"file": file, "fields": answer(name)} for file, name in keepers.items()]
    batch = upload(
        {file: permit(name) for file, name in keepers.items()}, document_type="permit", gold=gold
    )

    for _ in range(2):
        waiting = manager.post(
            "/language-models/",
            {"compare": "", "batch": batch["id"], "language_models": model.pk},
            format="multipart",
            follow=True,
        )
    assert "Still to run: 3 documents" in waiting.text
    work()

    url = waiting.redirect_chain[0][0]
    assert "Cheapest: helper alone." in manager.get(url).text
    assert "not clearly cheaper than “The engine, and helper always”" in manager.get(url).text
    assert "Cheapest: The engine." in manager.get(f"{url}?hourly_cost=0").text
    manager.post("/reports/assumptions/", {"hourly_cost": 0, "currency": "£"}, format="multipart")
    assert "Cheapest: The engine." in manager.get(url).text
    assert "Cost, £" in manager.get(url).text
    assert len(server.requests) == 3


def test_the_figures_for_a_thousand_documents_are_paired():
    documents = [
        {ENGINE: ChoiceResult(engine, 0.1), "model": ChoiceResult(model, 2, fee=0.05)}
        for engine, model in ((4, 1), (9, 5), (2, 0))
    ]

    report = choice_report(documents, seconds_a_touch=12, hourly_cost=30)

    engine, model = report.choices
    assert (engine.touches, engine.cost) == pytest.approx((5000, 500))
    assert (model.fees, model.cost, model.machine_seconds) == pytest.approx((50, 250, 2000))
    # The differences are -3, -4 and -2, and Student's t for two degrees of freedom is 4.303.
    assert (model.more_touches.mean, model.more_touches.high) == pytest.approx((-3000, -516), abs=1)
    assert (report.cheapest, report.rivals) == ("model", [])


def draft(manager, content, **options):
    page = post(manager, "/types/draft/", sample=SimpleUploadedFile("a.pdf", content), **options)
    found = dict(re.findall(r'<script id="(\w+)" type="application/json">(.*?)</script>', page))
    return page, *(json.loads(found.get(name, "null")) for name in ("schema", "samples"))


def test_a_type_is_drafted_from_a_samples_own_labels(manager):
    _, schema, samples = draft(manager, pdf_of(NOTE))

    assert samples == {
        "note_no": "DN-4471",
        "carrier": "Swift Haulage",
        "shipped_on": "4 March 2024",
        "total": "45.50",
        "items.article": "Oak shelf",
        "items.boxes": "3",
        "items.price": "12.50",
    }
    assert [each["type"] for each in schema["fields"]] == [
        "code",
        "text",
        "date",
        "amount",
        "table",
    ]
    assert manager.post("/api/v1/document-types/", schema).json()["name"] == "delivery_note"


def test_a_model_drafts_a_type_and_the_labels_stand_in_when_it_fails(connect, server, manager):
    model = connect()
    field = {"label": "Driver", "type": "text", "description": "Who drove", "value": "Swift"}
    server.answer = lambda text: {
        "title": "Waybill",
        "fields": [field, field, field | {"label": "?"}],
    }

    _, schema, samples = draft(manager, pdf_of(NOTE), language_model=model.pk)

    assert (schema["name"], schema["fields"][0]["description"], samples) == (
        "waybill",
        "Who drove",
        {"driver": "Swift"},
    )
    server.answer = lambda text: Status(500)
    page, _, samples = draft(manager, pdf_of(NOTE), language_model=model.pk)
    assert "gave no draft" in page
    assert "carrier" in samples


def test_a_sample_that_cannot_be_read_is_refused(manager):
    assert "a.pdf: This kind of file is not supported" in draft(manager, b"\0\1\2")[0]
