from delivery.feed import leave_gap, publish
from delivery.models import FeedEntry
from documents.models import Document


def poll(client, cursor=0, **query):
    page = client.get("/api/v1/feed/", {"cursor": cursor, **query}).json()
    return [(entry["type"], entry["data"]["file"]) for entry in page["results"]], page


def test_a_poller_gets_each_approval_and_repair_in_order(approve, repair, manager):
    approve("a.pdf", "1.10"), approve("b.pdf"), repair("a.pdf", "1.11")

    first, page = poll(manager, limit=2)
    second, last = poll(manager, page["cursor"])

    assert first == [("document.approved", "a.pdf"), ("document.approved", "b.pdf")]
    assert second == [("document.repaired", "a.pdf")]
    assert (page["more"], last["more"]) == (True, False)
    values = [each["results"][0]["data"]["fields"]["total"]["value"] for each in (page, last)]
    assert values == ["1.10", "1.11"]
    assert poll(manager, last["cursor"])[1] == last | {"results": []}


def test_an_entry_whose_lower_id_commits_later_is_not_missed(approve, manager):
    approve("slow.pdf"), approve("quick.pdf")
    uncommitted = FeedEntry.objects.get(document__name="slow.pdf")
    FeedEntry.objects.filter(pk=uncommitted.pk).delete()
    before, page = poll(manager)

    uncommitted.save()

    assert [file for _, file in before + poll(manager, page["cursor"])[0]] == [
        "quick.pdf",
        "slow.pdf",
    ]


def test_a_rejection_gives_its_reason_and_no_values(approve, manager):
    approve("a.pdf")
    Document.objects.update(state="rejected", problem="Not ours")
    publish(Document.objects.get())

    entry = poll(manager)[1]["results"][-1]

    assert (entry["type"], entry["data"]["reason"]) == ("document.rejected", "Not ours")
    assert "fields" not in entry["data"]
    assert manager.post("/api/v1/exports/", {}).status_code == 204


def test_a_cursor_from_after_the_backup_is_refused_however_far_the_feed_has_got(approve, manager):
    approve("a.pdf")
    kept = poll(manager)[1]["cursor"]
    leave_gap()
    approve("b.pdf"), approve("c.pdf"), approve("d.pdf"), poll(manager)

    refused = manager.get("/api/v1/feed/", {"cursor": kept + 2})

    assert (refused.status_code, refused.json()["cursor"]) == (409, kept)
    assert [file for _, file in poll(manager, kept)[0]] == ["b.pdf", "c.pdf", "d.pdf"]


def test_a_test_set_is_not_delivered(approve, manager):
    approve("a.pdf", gold=[{"file": "a.pdf", "fields": {"total": "5"}}])

    assert poll(manager)[0] == []


def test_a_cursor_past_the_end_is_refused(manager):
    assert manager.get("/api/v1/feed/", {"cursor": 5}).status_code == 409
