"""What must hold on every route, whoever adds one."""

import re

import pytest
from django.urls import get_resolver
from rest_framework.test import APIClient

from documents.models import Document
from tests.roles import PUBLIC, access_table
from tests.samples import invoice_pdf

ROUTES = access_table()
SECRET = "Zanzibar"
MARKUP = f'"><img src=x onerror=alert(1)>{SECRET}'
REPORTS = ("overview", "accuracy", "learning", "thresholds", "reviewers", "roi")


def all_routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if hasattr(pattern, "url_patterns"):
            yield from all_routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern)


def addresses(route, ids=(1,)):
    """The route with its placeholders filled, in each way that matters."""
    fillings = {
        "<int:pk>": ids,
        "<str:name>": ["invoice"],
        "<slug:name>": REPORTS,
        "<export:extension>": ["jsonl", "csv", "xlsx"],
        "<slug:extension>": ["json", "csv", "xlsx"],
    }
    filled = [f"/{route}"]
    for placeholder in re.findall("<.*?>", route):
        filled = [
            path.replace(placeholder, str(value))
            for path in filled
            for value in fillings.get(placeholder, [1])
        ]
    return filled


def body(response):
    return b"".join(response.streaming_content) if response.streaming else response.content


def is_turned_away(response):
    return response.status_code in (401, 403) or response.get("Location", "").startswith(
        "/sign-in/?next="
    )


def test_every_route_has_an_entry():
    assert sorted(set(all_routes())) == sorted(ROUTES)


@pytest.mark.parametrize("role", sorted(PUBLIC))
def test_each_route_admits_just_the_roles_in_the_table(client_as, role):
    client = APIClient() if role == "anonymous" else client_as(role)
    wrong = []

    for route, roles in ROUTES.items():
        readers, writers = roles if isinstance(roles, tuple) else (roles, roles)
        for method, admitted in (("get", readers), ("post", writers), ("delete", writers)):
            if route != "sign-out/":
                response = getattr(client, method)(addresses(route, ids=[999])[0])
                if is_turned_away(response) == (role in admitted):
                    wrong.append((method, route, response.status_code))

    assert wrong == []


@pytest.fixture
def history(client_as, manager, upload, work):
    """Invoices in every state, whose names, words and values all hold MARKUP. Gives their ids."""

    def invoices(*numbers):
        return {
            f"{MARKUP}{n}.pdf": invoice_pdf(supplier=MARKUP, number=f"{SECRET}-{n}")
            for n in numbers
        }

    def gold(files):
        return [{"file": name, "fields": {"supplier": MARKUP, "total": "1"}} for name in files]

    manager.patch("/api/v1/document-types/invoice/policy/", {"audit_rate": 1})
    options = {"document_type": "invoice", "name": MARKUP, "reference": MARKUP}
    upload(invoices(1, 2, 3) | {f"{MARKUP}.dwg": b"text"}, **options)
    review = manager.post("/api/v1/reviews/next/").json()
    answer = {
        "version": review["version"],
        "fields": {"order_number": MARKUP},
        "reason": MARKUP,
        "seconds": 5,
    }
    manager.post(f"/api/v1/reviews/{review['id']}/submit/", answer)
    auditor = client_as("reviewer", name="auditor")
    audit = auditor.post("/api/v1/audits/next/").json()
    auditor.post(
        f"/api/v1/audits/{audit['id']}/submit/",
        {"version": audit["version"], "fields": {"supplier": f"{MARKUP}!"}},
    )
    upload(test_set := invoices(4), gold=gold(test_set), mode="machine_only", **options)
    upload(taught := invoices(*range(10, 22)), gold=gold(taught), mode="teach", **options)
    documents = Document.objects.order_by("pk")[:5].values_list("pk", "batch")
    return sorted({pk for pair in documents for pk in pair})


def everything_seen_by(client, ids):
    return {address: client.get(address) for route in ROUTES for address in addresses(route, ids)}


def test_users_text_stays_text_on_every_page_and_reaches_only_those_who_may_see_it(
    client_as, history
):
    pages = {
        address: response
        for address, response in everything_seen_by(client_as("admin"), history).items()
        if response.get("Content-Type", "").startswith("text/html")
    }

    assert (
        len([address for address, response in pages.items() if SECRET.encode() in body(response)])
        > 10
    )
    assert [address for address, response in pages.items() if b"<img src=x" in body(response)] == []
    assert all(
        "default-src 'self'" in response["Content-Security-Policy"] for response in pages.values()
    )

    outsiders = [
        client_as(role, name=f"other {role}", only_types=["receipt"])
        for role in ("manager", "reviewer")
    ]
    for outsider in [*outsiders, client_as("uploader")]:
        seen = everything_seen_by(outsider, history)
        assert [
            address for address, response in seen.items() if SECRET.encode() in body(response)
        ] == []
        assert [
            address
            for address, response in seen.items()
            if "/documents/" in address and "/pages/" in address and response.status_code == 200
        ] == []


@pytest.mark.parametrize("junk", ["\x00", "9" * 30, "9999-12-31"])
def test_no_address_or_filter_is_a_server_error(client_as, upload, junk):
    upload({"a.pdf": invoice_pdf()}, document_type="invoice")
    admin = client_as("admin")
    admin.raise_request_exception = False
    names = [
        "batch",
        "document",
        "document_type",
        "reviewer",
        "model",
        "source",
        "from",
        "to",
        "page",
        "q",
        "field",
        "state",
        "cursor",
        "after",
        "copy",
        "order",
    ]
    requests = [(addresses(route, ids=[10**30])[0], {}) for route in ROUTES if "<int:" in route]
    listings = [route for route in ROUTES if "<" not in route and "schema" not in route]
    requests += [(f"/{route}", dict.fromkeys(names, junk)) for route in listings]
    requests += [
        (f"/{route}", {name: junk})
        for route in listings
        if re.search("^api/|report|documents|export", route)
        for name in names
    ]

    assert [request for request in requests if admin.get(*request).status_code >= 500] == []
