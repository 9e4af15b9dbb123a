import pytest
from django.db import transaction
from django.utils import timezone

from delivery.models import Message, Webhook
from delivery.posting import signature
from delivery.sending import BACK_OFF_SECONDS
from documents.models import Document, Job
from tests.touchpoint.manual import BLOCKS


@pytest.fixture
def admin(client_as):
    return client_as("admin")


@pytest.fixture
def hook(admin, receiver):
    """The API address of a webhook to the receiver."""
    made = admin.post("/api/v1/webhooks/", {"url": receiver.url, "allow_private": True})
    return made["Location"]


@pytest.fixture
def later(work):
    """`later()` runs the next try now, and returns the seconds that it would have waited."""

    def run():
        jobs = Job.objects.filter(step="send_webhook")
        job = jobs.get()
        jobs.update(free_at=timezone.now())
        work()
        return (job.free_at - job.created_at).total_seconds()

    return run


def log(admin, hook):
    return admin.get(hook + "messages/").json()["results"]


def test_the_signature_matches_the_published_example():
    secret, body = "whsec_" + "MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", b'{"test": 2432232314}'

    signed = signature(secret, "msg_p5jXN8AQM9LWM0D4loKWxJek", 1614265330, body)

    assert signed == "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="


def test_an_approval_arrives_signed_with_the_new_and_the_old_secret(
    admin, hook, receiver, approve, work
):
    secrets = [admin.get(hook).json()["secret"], admin.post(hook + "secret/").json()["secret"]]
    approve("a.pdf", "7.50")
    work()

    [(path, headers, body)], [event] = receiver.requests, receiver.bodies
    assert (path, event["type"]) == ("/hook", "document.approved")
    assert event["data"]["fields"]["total"]["value"] == "7.50"
    signed = headers["webhook-id"], int(headers["webhook-timestamp"]), body
    assert headers["webhook-signature"].split() == [signature(s, *signed) for s in secrets[::-1]]
    assert log(admin, hook)[0]["status"] == "delivered"


def test_a_message_is_undone_with_its_transaction(hook, approve, repair):
    approve("a.pdf")

    with transaction.atomic():
        repair("a.pdf", "9")
        assert Message.objects.count() == 2
        transaction.set_rollback(True)

    assert Message.objects.count() == Job.objects.filter(step="send_webhook").count() == 1


def test_a_failing_message_backs_off_gives_up_and_can_be_resent(
    admin, hook, receiver, approve, work, later
):
    receiver.answers += [(500, {})] * (len(BACK_OFF_SECONDS) + 1)
    approve("a.pdf")
    work()

    for wait in BACK_OFF_SECONDS:
        assert wait - 1 < later() <= wait * 1.1
    assert log(admin, hook)[0]["status"] == "failed"
    assert admin.post(hook + "resend/").json() == {"messages": 1}
    work()

    [message] = log(admin, hook)
    assert [each["status_code"] for each in message["attempts"]] == [500] * 11 + [200]
    assert {headers["webhook-id"] for _, headers, _ in receiver.requests} == {message["message_id"]}


def test_retry_after_is_honoured(hook, receiver, approve, work, later):
    receiver.answers.append((429, {"Retry-After": "600"}))
    approve("a.pdf")
    work()

    assert later() == pytest.approx(600, abs=1)


def test_a_redirect_is_a_failure_and_is_not_followed(admin, hook, receiver, work):
    receiver.answers.append((307, {"Location": receiver.url + "/moved"}))
    admin.post(hook + "test/")
    work()

    [message] = log(admin, hook)
    assert (message["event"], message["status"]) == ("webhook.test", "failed")
    assert [path for path, _, _ in receiver.requests] == ["/hook"]


def test_gone_pauses_the_webhook_and_resuming_sends_what_was_kept(
    admin, hook, receiver, approve, work
):
    receiver.answers.append((410, {}))
    approve("a.pdf"), work(), approve("b.pdf"), work()
    assert (admin.get(hook).json()["is_active"], len(receiver.requests)) == (False, 1)

    admin.patch(hook, {"is_active": True})
    work()

    assert sorted(body["data"]["file"] for body in receiver.bodies[1:]) == ["a.pdf", "b.pdf"]


def test_an_erased_document_is_not_sent(admin, hook, receiver, approve, work):
    approve("a.pdf")
    Document.objects.update(erased_at=timezone.now())
    work()

    assert (receiver.requests, log(admin, hook)[0]["status"]) == ([], "withdrawn")


def test_a_webhook_gets_only_its_types(admin, hook, receiver, approve, work):
    admin.patch(hook, {"document_types": ["Invoice"]})
    approve("a.pdf"), approve("b.pdf", kind="invoice"), work()

    assert [body["data"]["file"] for body in receiver.bodies] == ["b.pdf"]


def test_a_new_webhook_is_located_here_and_not_at_its_receiver(admin, hook):
    assert hook == f"/api/v1/webhooks/{Webhook.objects.get().pk}/"


def test_a_mistyped_key_is_refused_and_a_whole_answer_can_be_sent_back(admin, hook):
    assert "is_active" in admin.patch(hook, {"active": False}).json()["active"][0]
    assert admin.put(hook, admin.get(hook).json()).status_code == 200


def test_the_manuals_receiver_accepts_a_message_and_no_other(admin, hook, receiver, work):
    [example] = [each for each in BLOCKS if each.text.startswith("import base64")]
    exec(example.text, names := {})
    secret = admin.get(hook).json()["secret"]
    admin.post(hook + "secret/"), admin.post(hook + "test/"), work()
    [(_, headers, body)] = receiver.requests

    assert names["is_genuine"](secret, headers, body)
    assert not names["is_genuine"](secret, headers, body + b" ")


def test_a_private_address_needs_the_admins_leave(admin, receiver):
    refusal = admin.post("/api/v1/webhooks/", {"url": receiver.url})

    assert (refusal.status_code, b"private address" in refusal.content) == (400, True)
    assert admin.get("/api/v1/webhooks/").json()["results"] == []
