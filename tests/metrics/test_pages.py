import html
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from documents.lifecycle import advance
from documents.models import Document, State
from metrics.catalogue import PAGES, present
from tests.metrics.flows import (
    FINAL,
    MACHINE,
    TRUTH,
    approve,
    arrive,
    audit,
    auto_approve,
    batch,
    person,
    report,
    sure,
)
from workflow.erasure.erasing import erase

MARKUP = "<script>alert(1)</script>"
ITEMS = {"items": [{"what": "nut", "amount": "2"}, {"what": "bolt", "amount": "3"}]}


def address(name):
    return "/reports/" if name == "overview" else f"/reports/{name}/"


def found_at(client, link):
    response = client.get(link)
    assert response.status_code == 200, link
    return int(re.search(r'id="found">([\d,]+)', response.text)[1].replace(",", ""))


@pytest.fixture
def history(installation):
    work, tests, then = batch(name=MARKUP), batch(None, is_test=True), timezone.now() - timedelta(3)
    earlier = {"seconds": 20, "finished_at": then}
    audit(approve(arrive(work, sure(MACHINE, 0.7), layout=MARKUP), **earlier), seconds=90)
    approve(arrive(work, sure(TRUTH, 0.9), model_version=1), TRUTH, by="omar", seconds=9)
    audit(auto_approve(arrive(work, sure(FINAL, 0.99), model_version=1)), seconds=80)
    audit(auto_approve(arrive(work, sure(TRUTH, 0.99), model_version=1)), truth=None)
    advance(arrive(work), State.REJECTED, reviewer=person("rita"))
    arrive(work, created_at=then)
    machine = sure(MACHINE | {"supplier": MARKUP}, 0.5) | ITEMS
    approve(arrive(tests, machine, gold=TRUTH | ITEMS, name=MARKUP, source=MARKUP), seconds=30)
    arrive(tests, None, gold=TRUTH, true_type="note", state=State.FAILED)
    arrive(tests, TRUTH, gold=TRUTH, seen_in_training=True)


@pytest.mark.parametrize("name", PAGES)
def test_an_empty_page_says_how_to_fill_it(manager, name):
    page = manager.get(address(name)).text

    assert "Nothing to show yet" in page
    assert "Upload documents" in page
    assert "Download" not in page


def test_an_empty_page_points_to_the_documents_that_wait(manager):
    arrive(batch())

    page = manager.get("/reports/accuracy/").text

    assert "Waiting for review: 1 document." in page
    assert "Upload documents" not in page


def test_a_download_keeps_the_pages_query_but_nothing_foreign(manager, history):
    page = manager.get("/reports/roi/?reviewer=rita&hourly_cost=5&utm_source=mail").text

    assert 'href="/api/v1/reports/roi.csv?reviewer=rita&amp;hourly_cost=5"' in page


def test_a_form_of_efficiency_is_listed_only_where_it_differs(manager):
    approve(arrive(batch()))

    page = manager.get("/reports/accuracy/").text

    assert "Observed, weighted" in page
    assert "strict" not in page


@pytest.mark.parametrize("name", PAGES)
def test_every_count_of_documents_opens_exactly_those_documents(manager, history, name):
    page = present(name, report(manager, name))

    links = {stat.figure.link: None for stat in (*page.stages, *page.stats) if stat.figure.value}
    links |= {notice.link: None for notice in page.notices}
    of_documents = {"Documents", "Approved", "Rejected", "Checked", "Waiting", "Delivered", "Keyed"}
    for card in page.cards:
        for row in card.table.rows:
            for heading, figure in zip(card.table.header, row, strict=True):
                if heading in of_documents and figure.value:
                    links[figure.link] = figure.value
                elif figure.is_number and figure.value:
                    links.setdefault(figure.link)
    listings = {link: size for link, size in links.items() if link.startswith("/reports/")}

    assert listings
    for link, size in listings.items():
        found = found_at(manager, link)
        assert found == size if size else found or "sure=" in link, link


@pytest.mark.parametrize(
    "query",
    [
        "",
        "evaluation=position",
        "evaluation=text&convention=decipher",
        "reviewer=omar",
        "document_type=note",
        "to=2020-01-01&field=bill.total",
        "hourly_cost=1e-20&error_cost=0",
    ],
)
def test_every_page_stands_up_to_each_filter_and_keeps_text_as_text(manager, history, query):
    for name in PAGES:
        response = manager.get(f"{address(name)}?{query}&currency=<b>")

        assert response.status_code == 200
        assert MARKUP not in response.text
        assert "<b>" not in response.text


def test_a_fields_errors_are_listed_with_the_truth_beside_them(manager, history):
    page = manager.get("/reports/documents/?set=scored&field=bill.supplier&having=wrong").text

    document = Document.objects.get(name=MARKUP)
    assert f'href="/documents/{document.pk}/?field=supplier">{html.escape(MARKUP)}<' in page
    assert '<span class="true">Acme</span>' in page
    assert f"<del>{html.escape(MARKUP)}</del>" in page


def test_an_erased_document_is_counted_but_not_named(manager):
    document = approve(arrive(batch(), name="secret.pdf", layout="Secret Ltd"))
    erase(document)

    listing = manager.get("/reports/documents/?set=scored&field=bill.total")

    assert 'id="found">1<' in listing.text
    for text in (listing.text, manager.get("/reports/accuracy/").text):
        assert not re.search("secret|2734", text, re.IGNORECASE)


def test_no_page_shows_a_manager_anything_of_a_type_closed_to_them(client_as, history):
    approve(arrive(batch("memo", name="Open"), name="open.pdf"), by="mia", seconds=5)
    limited = client_as("manager", "limited", only_types=["memo"])

    pages = [limited.get(address(name)).text for name in (*PAGES, "documents")]
    pages += [str(report(limited, name)) for name in (*PAGES, "summary")]

    for text in pages:
        assert not re.search("alert|rita|omar|audrey|bill", text, re.IGNORECASE)
    assert found_at(limited, "/reports/documents/") == 1


@pytest.mark.parametrize("role", ["reviewer", "uploader"])
def test_reports_are_for_managers(client_as, role):
    client = client_as(role)
    api = [
        f"/api/v1/reports/{end}"
        for end in ("summary/", "roi/", "overview/", "roi.csv", "summary.zip")
    ]

    for url in (*map(address, (*PAGES, "documents", "assumptions")), *api):
        assert client.get(url).status_code == 403, url


@pytest.mark.parametrize("query", ["from=yesterday", "set=all", "lowest=nan", "first=1e99"])
def test_a_bad_address_gets_a_page_that_names_the_cause(manager, query):
    response = manager.get(f"/reports/documents/?{query}")

    assert response.status_code == 400
    assert f"{query.partition('=')[0]}: " in response.text


def test_simulated_history_says_so(manager):
    approve(arrive(batch(is_simulated=True)))

    assert "Simulated history" in manager.get("/reports/").text
    assert "This history is simulated" in manager.get("/api/v1/reports/roi.csv").getvalue().decode()
