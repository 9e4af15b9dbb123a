from datetime import timedelta
from smtplib import SMTPException

import pytest
from django.core.mail import EmailMessage

from accounts.models import User
from metrics.filters import start_of
from metrics.mail import last_period, send_due
from metrics.models import Subscription
from tests.metrics.flows import approve, arrive, batch


def choose(client, every):
    return client.post("/reports/email/", {"every": every}, format="multipart")


@pytest.fixture
def subscribed(client_as, settings):
    """Subscribes a manager, as if before the last whole period."""
    settings.SENDS_EMAIL = True

    def subscribe(every, name="mia", **options):
        client = client_as("manager", name, **options)
        User.objects.filter(username=name).update(email=f"{name}@example.com")
        assert choose(client, every).status_code == 302
        send_due()
        Subscription.objects.update(sent_until=last_period(every)[0] - timedelta(1))
        return client

    return subscribe


@pytest.mark.parametrize("every", ["week", "month"])
def test_the_overview_of_the_last_whole_period_is_sent_once(subscribed, mailoutbox, every):
    subscribed(every)
    first, last = last_period(every)
    for day in (first - timedelta(1), first, last, last + timedelta(1)):
        approve(arrive(batch()), seconds=20, finished_at=start_of(day))

    send_due()
    send_due()

    (message,) = mailoutbox
    assert message.to == ["mia@example.com"]
    assert "saved on 2 documents" in message.body
    assert "System efficiency: 60.0%" in message.body
    assert message.attachments[0][0].endswith(".xlsx")


def test_it_holds_only_what_its_reader_may_see(subscribed, mailoutbox):
    subscribed("week", only_types=["invoice"])
    approve(arrive(batch()), seconds=20, finished_at=start_of(last_period("week")[1]))

    send_due()

    assert mailoutbox[0].body.startswith("No document")


@pytest.mark.parametrize(
    "change", [{"is_active": False}, {"role": "reviewer"}, {"email": ""}, None]
)
def test_it_stops_with_the_wish_or_the_right_to_it(subscribed, mailoutbox, change):
    client = subscribed("week")
    if change:
        User.objects.filter(username="mia").update(**change)
    else:
        choose(client, "")

    send_due()

    assert mailoutbox == []


def test_a_message_that_could_not_be_sent_goes_next_time(subscribed, mailoutbox, monkeypatch):
    def refuse(message):
        raise SMTPException("Try later.")

    subscribed("week")
    with monkeypatch.context() as patch:
        patch.setattr(EmailMessage, "send", refuse)
        send_due()

    send_due()

    assert len(mailoutbox) == 1


@pytest.mark.parametrize(("sends", "cause"), [(False, "EMAIL_URL"), (True, "no email address")])
def test_a_wish_that_cannot_be_met_says_why(manager, settings, sends, cause):
    settings.SENDS_EMAIL = sends

    response = choose(manager, "week")

    assert (response.status_code, cause in response.text) == (400, True)
