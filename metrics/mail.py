"""The Overview by email, after each week or month."""

import logging
from datetime import date, timedelta

from django.conf import settings
from django.core.mail import EmailMessage
from django.utils import timezone
from django.utils.dateformat import format as format_date

from accounts.models import User
from documents.errors import Refused
from metrics import sheets
from metrics.catalogue import build_report, present
from metrics.filters import Filters
from metrics.models import Subscription
from metrics.pages.common import money, page_link
from scoring.presentation.rendering import stat_text

logger = logging.getLogger(__name__)

ACTIONS_LISTED = 3


def subscribe(user: User, every: str) -> None:
    """The first message follows the week or month that is running now. "" ends the messages."""
    if not every:
        Subscription.objects.filter(user=user).delete()
        return
    if every not in Subscription.Every.values:
        raise Refused(f"every: Choose one of: {', '.join(Subscription.Every.values)}.")
    if not settings.SENDS_EMAIL:
        raise Refused("This installation sends no email. An admin can set EMAIL_URL.")
    if not user.email:
        raise Refused("Your account has no email address. Add one first.")
    values = {"every": every, "sent_until": last_period(every)[1]}
    Subscription.objects.update_or_create(user=user, defaults=values)


def last_period(every: str) -> tuple[date, date]:
    """The first and last day of the latest whole week or month."""
    today = timezone.localdate()
    if every == Subscription.Every.WEEK:
        last = today - timedelta(today.isoweekday())
        return last - timedelta(6), last
    last = today - timedelta(today.day)
    return last.replace(day=1), last


def send_due() -> None:
    """A message that cannot be sent is tried again next time, and holds no other back."""
    if not settings.SENDS_EMAIL:
        return
    subscriptions = Subscription.objects.filter(user__is_active=True).exclude(user__email="")
    for subscription in subscriptions.select_related("user"):
        first, last = last_period(subscription.every)
        if subscription.sent_until >= last or not subscription.user.manages:
            continue
        try:
            overview_message(subscription.user, first, last).send()
        except OSError as error:
            logger.warning("The Overview could not be sent to %s: %s", subscription.user, error)
        else:
            Subscription.objects.filter(pk=subscription.pk).update(sent_until=last)


def overview_message(user: User, first: date, last: date) -> EmailMessage:
    """It holds what this user would see on the page."""
    filters = Filters(user, {"from": first, "to": last})
    report, advice = build_report("overview", filters), build_report("actions", filters)
    page = present("overview", report)
    days = f"{format_date(first, 'j M')} to {format_date(last, 'j M Y')}"
    steps = [
        f"- {action['title']}: up to {money(advice, action['money'])} a month."
        for action in advice["actions"][:ACTIONS_LISTED]
    ]
    paragraphs = [
        ["No document arrived or was finished in these days."] if page.empty else [],
        [f"{page.verdict.answer}. {page.verdict.text}"] if page.verdict else [],
        list(map(stat_text, page.stages)),
        list(map(stat_text, page.stats)),
        [notice.text for notice in page.notices],
        ["What to do next:", *steps] if steps else [],
        [settings.PUBLIC_URL + page_link(report, "reports")] if settings.PUBLIC_URL else [],
        ["To stop these messages, choose Email on the Overview."],
    ]
    simulated = " (simulated history)" if report["simulated"] else ""
    body = "\n\n".join("\n".join(lines) for lines in paragraphs if lines)
    message = EmailMessage(f"Touchpoint overview, {days}{simulated}", body, to=[user.email])
    if not page.empty:
        workbook = sheets.as_workbook(sheets.sections(page, filters.described()))
        message.attach(f"touchpoint-overview-{last}.xlsx", workbook, sheets.XLSX)
    return message
