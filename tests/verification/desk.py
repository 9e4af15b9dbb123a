"""Documents with chosen machine values, and a reviewer's calls to the API."""

from datetime import timedelta

from django.utils import timezone

from tests.samples import invoice_pdf
from verification.models import Review

BILL = {
    "name": "bill",
    "locale": "en_GB",
    "fields": [
        {"name": "supplier", "type": "text", "required": True},
        {"name": "invoice_number", "type": "code"},
        {"name": "due_date", "type": "date"},
        {"name": "iban", "type": "code"},
        {"name": "total", "type": "amount"},
        {
            "name": "items",
            "type": "table",
            "columns": [
                {"name": "description", "type": "text"},
                {"name": "quantity", "type": "number"},
                {"name": "unit_price", "type": "amount"},
                {"name": "amount", "type": "amount"},
            ],
        },
    ],
    "rules": ["sum(items.amount) == total"],
}
OLD_IBAN, NEW_IBAN = "GB82 WEST 1234 5698 7654 32", "DE89370400440532013000"
ROWS = [
    {"description": "Copy paper", "amount": "80.00"},
    {"description": "Stapler", "amount": "20.00"},
]


def bills(**fields_by_name):
    """The files and predictions of a batch: `bills(a={...})` is a.pdf with those machine values."""
    files = {f"{name}.pdf": invoice_pdf(number=name) for name in fields_by_name}
    predictions = [
        {"file": f"{name}.pdf", "fields": {"supplier": "Northwind", **fields}}
        for name, fields in fields_by_name.items()
    ]
    return files, predictions


def let_claims_lapse():
    Review.objects.update(held_until=timezone.now() - timedelta(seconds=1))


def stops(document):
    """The kinds of reason for which auto-approval left it to a person."""
    return [] if document.decision.passed else [it["kind"] for it in document.decision.reasons]


def fresh(document):
    return type(document).objects.get(pk=document.pk)


class Desk:
    """One person's review calls. It remembers the claim and its version."""

    def __init__(self, client):
        self.client = client
        self.form = None

    def next(self, **options):
        return self._opened(self.client.post("/api/v1/reviews/next/", options))

    def claim(self, pk):
        return self._opened(self.client.post(f"/api/v1/reviews/{pk}/claim/"))

    def reopen(self, pk=None):
        return self._opened(self.client.post(f"/api/v1/reviews/{pk or self.form['id']}/reopen/"))

    def move(self, document, move, **data):
        return self.client.post(f"/api/v1/documents/{document.pk}/{move}/", data).status_code

    def feed(self):
        entries = self.client.get("/api/v1/feed/").json()["results"]
        return [entry["type"].removeprefix("document.") for entry in entries]

    def post(self, route, **data):
        url = f"/api/v1/reviews/{self.form['id']}/{route}/"
        response = self.client.post(url, {"version": self.form["version"], **data})
        if response.status_code == 200 and "version" in response.json():
            self.form = self.form | response.json()
        return response

    def edit(self, *edits, **data):
        return self.post("edits", edits=edits, **data)

    def submit(self, fields=None, **data):
        return self.post("submit", fields=fields or {}, **data)

    def value(self, name):
        return (self.form["fields"][name] or {}).get("value")

    def row_ids(self):
        return [row["_id"] for row in self.form["fields"]["items"]]

    def concerns(self):
        return [concern["kind"] for concern in self.form["concerns"]]

    def log(self):
        points = self.client.get("/api/v1/touch-points/").json()["results"]
        return [(point["field"], point["old"], point["new"], point["kind"]) for point in points]

    def document(self):
        return self.client.get(f"/api/v1/documents/{self.form['id']}/").json()

    def _opened(self, response):
        if response.status_code != 200:
            return None
        self.form = response.json()
        return self.form["file"]
