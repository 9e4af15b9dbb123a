"""A daily email to the managers who asked for one. It gives a count, and no values."""

from django.conf import settings
from django.core.mail import send_mail
from django.urls import reverse
from django.utils import timezone

from accounts.access import MANAGERS
from documents.leases import Lease
from scoring.printers.display import counted
from verification.approvals.deciding import waiting_approvals
from verification.models import ApprovalReminder

FROM_HOUR = 7


def remind_approvers(lease: Lease) -> None:
    now = timezone.localtime()
    if not settings.SENDS_EMAIL or now.hour < FROM_HOUR:
        return
    asked = ApprovalReminder.objects.filter(person__is_active=True, person__role__in=MANAGERS)
    due = asked.exclude(last_sent_on=now.date()).exclude(person__email="")
    for reminder in due.select_related("person"):
        waiting = waiting_approvals(reminder.person).exclude(requested_by=reminder.person)
        if oldest := waiting.first():
            subject = f"{counted(waiting.count(), 'document')} to approve"
            body = (
                f"You have {subject} in Touchpoint. The oldest has waited since "
                f"{timezone.localdate(oldest.requested_at):%-d %B}.\n\n"
                f"{settings.PUBLIC_URL}{reverse('approvals')}\n\n"
                "You can turn this email off on that page.\n"
            )
            send_mail(subject, body, None, [reminder.person.email])
            due.filter(pk=reminder.pk).update(last_sent_on=now.date())
        lease.progress()
