"""A receiver that does not answer holds up no webhook but its own."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.utils import timezone

from delivery import sending
from delivery.models import Message
from documents.models import Job
from tests.servers import wait_for

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def admin(client_as):
    return client_as("admin")


@pytest.fixture
def slow(admin, receiver, monkeypatch):
    monkeypatch.setattr(sending, "PATIENCE_SECONDS", 0.01)
    # Leaving this waits for the threads, so that none writes to a database that is being emptied.
    with ThreadPoolExecutor(8) as threads:
        monkeypatch.setattr(sending, "_threads", threads)
        yield webhook(admin, receiver.url.replace("/hook", "/slow"))
        receiver.speak.set()


def webhook(admin, url):
    made = admin.post("/api/v1/webhooks/", {"url": url, "allow_private": True})
    return f"/api/v1/webhooks/{made.json()['id']}/"


def tries(admin, hook):
    """Each message's status, and the answers that it got."""
    return [
        (message["status"], [attempt["status_code"] for attempt in message["attempts"]])
        for message in admin.get(hook + "messages/").json()["results"]
    ]


def test_others_are_sent_meanwhile_and_its_own_follow_one_by_one(admin, slow, receiver, work):
    quick = webhook(admin, receiver.url)
    for hook in (quick, slow, slow, quick, slow):
        admin.post(hook + "test/")

    wait_for(lambda: work() or tries(admin, quick) == [("delivered", [200])] * 2, seconds=10)

    assert tries(admin, slow) == [("waiting", [])] * 3
    wait_for(lambda: sorted(path for path, *_ in receiver.requests) == ["/hook", "/hook", "/slow"])
    receiver.speak.set()
    wait_for(lambda: work() or tries(admin, slow) == [("delivered", [200])] * 3, seconds=10)
    assert (len(receiver.requests), Job.objects.count()) == (5, 0)


def test_a_late_failure_is_logged(admin, slow, receiver, work):
    receiver.answers.append((500, {}))
    admin.post(slow + "test/")
    work()

    receiver.speak.set()

    wait_for(lambda: tries(admin, slow) == [("failed", [500])])
    assert not Job.objects.exists()


def test_a_message_goes_again_if_its_worker_dies_waiting(admin, slow, receiver, work, monkeypatch):
    admin.post(slow + "test/")
    with monkeypatch.context() as dead:
        dead.setattr(sending, "_awaited", set())
        dead.setattr(sending, "_record_late", lambda *_: None)
        work()
        Job.objects.update(free_at=timezone.now())
        dead.setattr(sending, "_awaited", set())
        work()

        wait_for(lambda: len(receiver.requests) == 2)
    ids = {headers["webhook-id"] for _, headers, _ in receiver.requests}
    assert ids == {Message.objects.get().message_id}


def test_a_webhook_deleted_meanwhile_stays_deleted(admin, slow, receiver, work):
    admin.post(slow + "test/")
    work()
    admin.delete(slow)

    receiver.speak.set()

    wait_for(lambda: not sending._awaited)
    with sending._awaited_lock:
        assert not Message.objects.exists()
