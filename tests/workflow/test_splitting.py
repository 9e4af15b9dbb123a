import pytest
from hypothesis import given
from hypothesis import strategies as st

from documents.models import Document, State
from extraction.engine.splitting import Cut, FilePlan
from extraction.models import ConfirmedCuts
from reading.limits import Limits
from reading.media import PDF
from reading.read import read_pages
from tests.samples import text_pdf
from tests.workflow.desk import PAGES, STACK, act, approve, claim, content_of, named
from workflow.splitting.touches import changed_cuts

PARTS = [f"scan (page {number}).pdf" for number in (1, 2, 3)]


@pytest.fixture
def scan(upload):
    return lambda content=STACK, **options: upload(
        {"scan.pdf": content}, document_type="invoice", **options
    )


def waiting():
    return list(
        Document.objects.filter(state=State.REVIEW).order_by("pk").values_list("name", flat=True)
    )


def join(client, name):
    return client.post(f"/api/v1/documents/{named(name).pk}/join/")


def test_a_stack_is_cut_into_its_invoices(manager, scan):
    batch = scan()

    assert (batch["counts"], waiting()) == ({"split": 1, "review": 3}, PARTS)
    assert claim(manager, PARTS[1])["fields"]["total"]["value"] == "102.00"


@pytest.mark.parametrize(
    "options",
    [
        {"split": "false"},
        {"gold": [{"file": "scan.pdf", "fields": {"total": "1"}}]},
        {"predictions": [{"file": "scan.pdf", "fields": {"total": "1"}}]},
    ],
    ids=lambda options: next(iter(options)),
)
def test_a_file_stays_whole_where_the_batch_says_so(scan, options):
    assert scan(**options)["counts"] == {"review": 1}


def test_blank_backs_are_set_aside(scan):
    scan(text_pdf(PAGES[0], [], PAGES[1], []))

    assert waiting() == [PARTS[0], PARTS[2]]


def test_a_part_downloads_as_its_own_pages(manager, scan):
    scan()

    original = content_of(manager.get(f"/api/v1/documents/{named(PARTS[1]).pk}/original/"))

    (page,) = read_pages(original, PDF, Limits())
    assert page.words[0].text == "Brook"


def test_an_unsure_cut_is_proposed_in_the_part_where_it_falls(manager, scan, monkeypatch):
    plan = FilePlan((Cut(2, 0.99, ""), Cut(3, 0.5, "")), {})
    monkeypatch.setattr("workflow.pipeline.plan_cuts", lambda pages: plan)
    scan()

    form = claim(manager, "scan (pages 2-3).pdf")

    assert form["cuts"] == [2]
    assert any("may begin on page 2" in concern["message"] for concern in form["concerns"])


def test_a_sure_cut_is_undone_and_the_file_is_not_cut_again(client_as, manager, scan, work):
    batch = scan()
    reviewer = client_as("reviewer")

    answers = [join(reviewer, PARTS[1]).json() for _ in range(2)]
    work()

    assert answers == [{"id": named("scan.pdf").pk}] * 2
    assert manager.get(f"/api/v1/batches/{batch['id']}/").json()["counts"] == {"review": 1}
    assert "joined" in {notice.kind for notice in named("scan.pdf").machine.record.notices}
    export = manager.get(f"/api/v1/batches/{batch['id']}/export.jsonl?stage=machine")
    assert len(content_of(export).splitlines()) == 1


def test_a_persons_split_is_undone_and_costs_nothing(manager, scan, work):
    scan(split="false")
    edit = {"field": "order_number", "value": "PO-7"}
    review = claim(manager)
    review |= act(manager, review, "edits", edits=[edit]).json()
    act(manager, review, "split", pages=[2])
    work()
    assert named("scan (pages 2-3).pdf").cut_touches == 1

    join(manager, "scan.pdf")
    work()

    assert (waiting(), named("scan.pdf").cut_touches) == (["scan.pdf"], 0)
    log = manager.get("/api/v1/touch-points/").json()["results"]
    assert sorted((row["field"], row["kind"]) for row in log if row["field"] == "_cut") == [
        ("_cut", "add"),
        ("_cut", "delete"),
    ]
    review = claim(manager)
    assert review["fields"]["order_number"]["value"] == "PO-7"
    act(manager, review, "split", pages=[2])
    work()
    assert waiting() == [PARTS[0], "scan (pages 2-3).pdf"]


def test_a_moved_cut_is_one_touch_point(manager, scan, work, monkeypatch):
    monkeypatch.setattr("workflow.pipeline.plan_cuts", lambda _: FilePlan((Cut(2, 1, ""),), {}))
    scan()
    join(manager, PARTS[0])
    work()

    act(manager, claim(manager), "split", pages=[3])
    work()
    approve(manager)
    approve(manager)

    assert manager.get("/api/v1/reports/summary/").json()["efficiency"]["htp"] == 1


def test_parts_in_other_hands_are_not_joined(client_as, manager, scan):
    scan()
    reviewer = client_as("reviewer")
    review = claim(reviewer)
    assert "reviewer is reviewing" in join(manager, "scan.pdf").json()["detail"]

    act(reviewer, review, "submit", fields={}, reason="Checked.")

    assert "withdraw it first" in join(manager, "scan.pdf").json()["detail"]


def test_what_reviewers_joined_is_not_cut_the_next_time(manager, scan, work):
    scan()
    join(manager, "scan.pdf")
    work()
    assert ConfirmedCuts.objects.count() == 1

    again = scan(text_pdf(*([line.replace("10", "20") for line in page] for page in PAGES)))

    assert again["counts"] == {"review": 1}


cuts = st.sets(st.integers(2, 12))


@given(cuts, cuts)
def test_cuts_cost_no_more_than_their_edits_and_nothing_when_unchanged(machine, final):
    points = len(changed_cuts(machine, final))

    assert max(len(machine - final), len(final - machine)) <= points <= len(machine ^ final)
