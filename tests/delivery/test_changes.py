import json

from delivery.models import Download
from delivery.receipts import undelivered
from documents.models import Document


def changes(content):
    records = map(json.loads, content.splitlines())
    return [(each["file"], each["change"], "total" in each["fields"]) for each in records]


def waiting():
    return sorted(undelivered().values_list("name", flat=True))


def test_an_export_says_what_it_replaces_and_withdraws(
    approve, repair, withdraw, export_new, manager
):
    approve("a.pdf"), approve("b.pdf")
    first = export_new()
    repair("a.pdf", "9"), withdraw("b.pdf"), approve("c.pdf"), repair("c.pdf", "8")
    approve("never-had.pdf"), withdraw("never-had.pdf")

    assert changes(export_new()) == [
        ("a.pdf", "replaced", True),
        ("b.pdf", "withdrawn", False),
        ("c.pdf", "new", True),
    ]
    second, earlier = manager.get("/api/v1/exports/").json()["results"]
    assert (second["documents"], second["replaced"], second["withdrawn"]) == (3, 1, 1)
    assert (
        b"".join(manager.get(f"/api/v1/exports/{earlier['id']}.jsonl").streaming_content) == first
    )
    assert export_new() == b""


def test_a_document_is_undelivered_until_its_latest_state_has_reached_someone(
    approve, repair, withdraw, export_new, manager
):
    approve("a.pdf"), approve("b.pdf"), approve("c.pdf"), withdraw("c.pdf")
    b"".join(manager.get("/api/v1/export.csv?stage=machine").streaming_content)
    assert waiting() == ["a.pdf", "b.pdf"]
    export_new()
    assert waiting() == []
    repair("a.pdf", "9"), withdraw("b.pdf")
    assert waiting() == ["a.pdf", "b.pdf"]
    manager.get("/api/v1/feed/")
    assert waiting() == []


def test_a_download_that_is_cut_off_counts_as_seen_and_not_as_delivered(approve, manager):
    approve("a.pdf")
    response = manager.get("/api/v1/export.jsonl")
    next(iter(response.streaming_content))
    for close in response._resource_closers:
        close()

    assert Download.objects.get().document == Document.objects.get()
    assert waiting() == ["a.pdf"]
