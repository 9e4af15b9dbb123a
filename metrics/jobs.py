"""The reports' background work, which the sweep schedules."""

from documents.leases import Lease
from metrics.mail import send_due
from metrics.outcomes import bring_up_to_date


def update_reports(lease: Lease) -> None:
    bring_up_to_date(lease.progress)


def send_overviews(lease: Lease) -> None:
    bring_up_to_date(lease.progress)
    send_due()
