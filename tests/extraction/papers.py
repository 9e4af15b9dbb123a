"""Documents whose values can only be found by learning, and ways to review them."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile

from extraction.models import ModelVersion
from tests.samples import email, text_pdf

MODEL = "/api/v1/models/order/"
ORDER = {
    "name": "order",
    "fields": [
        {"name": "supplier", "type": "text"},
        {"name": "ticket", "type": "code"},
        {"name": "total", "type": "amount"},
    ],
}
SENDERS = {
    "Alder Timber Yard": "Oak beams planks sawn seasoned joinery forest road Hereford",
    "Brook Marine Stores": "Anchors rope sails chandlery harbour quay Falmouth boats",
}


def order_pdf(n, sender="Alder Timber Yard"):
    """The ticket is the third of three codes, and nothing but a person's answer says so."""
    return text_pdf(
        [
            sender,
            SENDERS[sender],
            "",
            f"Ticket: AB-{1000 + n}",
            f"Route: CD-{3000 + 7 * n}",
            f"Bay: EF-{5000 + 13 * n}",
            "",
            ("", "Total", f"{100 + n}.50"),
        ]
    )


def order_values(n, sender="Alder Timber Yard"):
    return {"supplier": sender, "ticket": f"EF-{5000 + 13 * n}", "total": f"{100 + n}.50"}


def orders(numbers, sender="Alder Timber Yard"):
    return {f"{n}.pdf": order_pdf(n, sender) for n in numbers}


def gold(numbers, **changes):
    return [{"file": f"{n}.pdf", "fields": order_values(n) | changes} for n in numbers]


_TOPICS = {
    "complaint": "broken damaged refund angry late terrible unacceptable faulty return awful",
    "enquiry": "catalogue price availability brochure interested opening stock wondering offer",
}


def letter(kind, n):
    """Letters of a kind share some words. Each has others of its own, so none is a near copy."""
    words = _TOPICS[kind].split()
    own = [f"{kind[0]}{chr(97 + n % 26)}{chr(97 + n // 26)}{letter}word" for letter in "abcdefgh"]
    text = " ".join(own + [words[(n + step) % len(words)] for step in range(6)])
    return email(text, subject=own[0], sender=f"{own[1]}@example.com")


def letters(counts, start=0):
    """The files and the gold of so many letters of each kind."""
    pairs = [(kind, n) for kind, count in counts.items() for n in range(start, start + count)]
    files = {f"{kind}{n}.eml": letter(kind, n) for kind, n in pairs}
    return files, [{"file": f"{kind}{n}.eml", "type": kind} for kind, n in pairs]


def attach_gold(client, batch, records):
    file = SimpleUploadedFile("gold.jsonl", "\n".join(map(json.dumps, records)).encode())
    response = client.post(f"/api/v1/batches/{batch['id']}/gold/", {"gold": file}, "multipart")
    assert response.status_code == 202, response.content


def claim(client):
    response = client.post("/api/v1/reviews/next/")
    assert response.status_code == 200, response.content
    return response.json()


def approve(client, review, fields=None):
    body = {"version": review["version"], "fields": fields or {}, "reason": "Checked."}
    response = client.post(f"/api/v1/reviews/{review['id']}/submit/", body)
    assert response.status_code == 200, response.content


def review_orders(client, count):
    for _ in range(count):
        review = claim(client)
        approve(client, review, order_values(int(review["file"].removesuffix(".pdf"))))


def machine_records(client, batch):
    response = client.get(f"/api/v1/batches/{batch['id']}/export.jsonl?stage=machine")
    return [json.loads(line) for line in b"".join(response.streaming_content).splitlines()]


def statuses(client, model="order"):
    versions = client.get(f"/api/v1/models/{model}/versions/").json()["results"]
    return {version["number"]: version["status"] for version in versions}


def version(client, number):
    return client.get(f"{MODEL}versions/{number}/").json()


def held_out(client, number, query=""):
    return client.get(f"{MODEL}versions/{number}/test-files/{query}").json()["results"]


def stored(number):
    return ModelVersion.objects.get(model="order", number=number)
