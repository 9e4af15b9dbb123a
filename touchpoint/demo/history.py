"""The demo's story: days of review, a test set, weeks of auto-approval, and today's post."""

import io
import json
import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

from django.contrib.auth.hashers import make_password
from django.utils import timezone

from accounts.models import Role, User
from documents.models import Batch, DocumentType, Mode
from documents.originals import Upload
from extraction.versioning import catalogue
from metrics.assumptions import save_assumptions
from scoring.records import Record, dump_record
from touchpoint.demo.calendar import Calendar
from touchpoint.demo.invoices import Invoice, invent_invoice
from touchpoint.demo.people import Person, settle_by_the_page
from touchpoint.demo.senders import SENDERS, Sender
from verification.audits import keying
from verification.models import AutoApproval
from verification.policies import change_policy
from verification.reviewing import queue
from workflow.intake.batches import create_batch
from workflow.runner import run_next_job

SEED = 1
# The first week is audited in full, which gives the 20 audits that measure keying time.
DAYS_AUDITED_IN_FULL = 5
# A trial is watched more closely than settled work.
AUDIT_RATE = 0.2
# An error costs as much as sixty reviews, so only very sure documents are worth passing.
THRESHOLD = 0.95
AMOUNT_CEILING = 1500
ASSUMPTIONS = {"currency": "€", "monthly_running_cost": 10, "setup_cost": 200}
_FIRST_SENDERS, _TESTED_SENDERS = 5, 6
_LEFT_FOR_AUDITS, _LEFT_TO_REVIEW = 2, 7


@dataclass(frozen=True)
class Plan:
    """Working days before and after auto-approval is turned on, and the test set between them."""

    days_reviewing: int = 7
    days_automated: int = 18
    invoices_a_day: int = 4
    test_invoices: int = 20

    @property
    def invoices(self) -> int:
        daily = (self.days_reviewing + self.days_automated) * self.invoices_a_day
        return daily + self.test_invoices + _LEFT_FOR_AUDITS + _LEFT_TO_REVIEW


def fill(plan: Plan, on_progress: Callable[[int], object] = lambda invoices: None) -> None:
    """Give an empty installation its history. `on_progress` is told how many more are done."""
    # The draw for audits uses the shared generator.
    random.seed(SEED)
    try:
        _tell_story(plan, on_progress)
    finally:
        random.seed()


def _tell_story(plan: Plan, on_progress: Callable[[int], object]) -> None:
    now = timezone.localtime()
    days = _mornings_before(now - timedelta(hours=3), plan.days_reviewing + plan.days_automated)
    office = _Office(days[0] - timedelta(hours=1), on_progress)
    for at, morning in enumerate(days):
        if at < plan.days_reviewing:
            senders = _TESTED_SENDERS if at >= plan.days_reviewing // 3 else _FIRST_SENDERS
        else:
            senders = _TESTED_SENDERS + (at >= plan.days_reviewing + plan.days_automated // 3)
        if at == DAYS_AUDITED_IN_FULL:
            office.set_policy(audit_rate=AUDIT_RATE)
        if at == plan.days_reviewing:
            office.start_auto_approval(morning - timedelta(hours=1), plan.test_invoices)
        office.receive(morning, office.chance.choices(SENDERS[:senders], k=plan.invoices_a_day))
        office.review()
        office.audit()
    office.leave_audits(now - timedelta(hours=3))
    office.leave_reviews(now - timedelta(minutes=40))
    office.calendar.redate_everything()


def _mornings_before(moment: datetime, count: int) -> list[datetime]:
    last = moment.replace(hour=9, minute=0, second=0, microsecond=0)
    earlier = (last - timedelta(days=back) for back in range(1, 2 * count + 3))
    return [day for day in earlier if day.weekday() < 5][:count][::-1]


class _Office:
    def __init__(self, opening: datetime, on_progress: Callable[[int], object]) -> None:
        self.calendar, self.on_progress = Calendar(opening), on_progress
        self.chance = chance = random.Random(SEED)
        self.invoice_type = DocumentType.objects.get(name="invoice")
        self.manager = _user("simulated-manager", Role.MANAGER)
        self.reviewers = (
            Person(_user("simulated-careful-reviewer"), 1.2, 0.1, 0.01, chance),
            Person(_user("simulated-quick-reviewer"), 0.75, 0.3, 0.04, chance),
        )
        self.auditor = Person(_user("simulated-auditor"), 1, 0, 0.006, chance)
        self.truths: dict[str, Record] = {}
        self.serials: Counter[str] = Counter()
        self.set_policy(audit_rate=1)
        save_assumptions(ASSUMPTIONS, author=self.manager)

    def receive(self, moment: datetime, senders: Sequence[Sender], *, above: int = 0) -> None:
        self.calendar.turn_to(moment)
        invoices = [self._invoice(sender, moment, above) for sender in senders]
        create_batch(self._batch(f"Post of {moment:%d %b, %H:%M}", Mode.REVIEW), _files(invoices))
        _work()
        self.on_progress(len(invoices))

    def review(self) -> None:
        self.calendar.wait(self.chance.uniform(20, 110))
        while True:
            person = self.chance.choice(self.reviewers)
            if (review := queue.claim_next(person.user)) is None:
                break
            self.calendar.wait(1)
            person.review(review, self.truths[review.document.name])
        _work()

    def audit(self) -> None:
        while audit := keying.claim_next(self.auditor.user):
            self.calendar.wait(15)
            self.auditor.key(audit, self.truths[audit.document.name])
        for audit in keying.disputed(self.manager):
            self.calendar.wait(15)
            settle_by_the_page(audit, self.truths[audit.document.name], self.manager)
        _work()

    def start_auto_approval(self, moment: datetime, count: int) -> None:
        """The manager keeps the model as it is, so that the test set speaks for what will run."""
        self.calendar.turn_to(moment)
        extractor = next(
            m for m in catalogue.visible_models(self.manager) if m.name == self.invoice_type.name
        )
        catalogue.change_policy(extractor, {"auto_train": False}, author=self.manager)
        senders = self.chance.choices(SENDERS[:_TESTED_SENDERS], k=count)
        invoices = [self._invoice(sender, moment) for sender in senders]
        lines = "\n".join(json.dumps(dump_record(invoice.truth)) for invoice in invoices)
        gold = Upload("gold.jsonl", io.BytesIO(lines.encode()))
        batch = self._batch("Test set for auto-approval", Mode.MACHINE_ONLY)
        create_batch(batch, _files(invoices), gold=gold)
        left = count
        while run_next_job():
            done = left - batch.jobs.count()
            self.on_progress(done)
            left -= done
        self.set_policy(
            auto_approval=AutoApproval.FIXED,
            thresholds={"*": THRESHOLD},
            amount_ceiling=Decimal(AMOUNT_CEILING),
        )

    def leave_audits(self, moment: datetime) -> None:
        """One audit in dispute, and one still to key."""
        self.calendar.turn_to(moment)
        self.set_policy(audit_rate=1)
        self.receive(moment, SENDERS[:_LEFT_FOR_AUDITS])
        self.review()
        self.set_policy(audit_rate=AUDIT_RATE)
        if audit := keying.claim_next(self.auditor.user):
            self.auditor.key(audit, self.truths[audit.document.name], slip_in="total")

    def leave_reviews(self, moment: datetime) -> None:
        """New senders, to watch it learn, and a known one whose bank details have changed."""
        moved = replace(SENDERS[0], account=SENDERS[0].account[:-6] + "905518")
        new, other = SENDERS[-1], SENDERS[-2]
        # Large orders, which wait for a person however sure the machine is.
        self.receive(moment, [other, new, new, moved, other, new, other], above=AMOUNT_CEILING)

    def _invoice(self, sender: Sender, arrival: datetime, above: int = 0) -> Invoice:
        self.serials[sender.name] += self.chance.randint(3, 19)
        serial = 100 + sender.colour % 700 + self.serials[sender.name]
        issued = arrival.date() - timedelta(self.chance.randint(1, 4))
        invoice = invent_invoice(sender, serial, issued, self.chance, above=above)
        self.truths[invoice.truth.file] = invoice.truth
        return invoice

    def _batch(self, name: str, mode: Mode) -> Batch:
        return Batch(
            name=name,
            mode=mode,
            document_type=self.invoice_type,
            is_simulated=True,
            created_by=self.manager,
        )

    def set_policy(self, **changes: Any) -> None:
        change_policy(self.invoice_type, changes, author=self.manager)


def _user(name: str, role: Role = Role.REVIEWER) -> User:
    """Nobody can sign in as them."""
    return User.objects.create(username=name, role=role, password=make_password(None))


def _files(invoices: Sequence[Invoice]) -> list[Upload]:
    return [Upload(invoice.truth.file, io.BytesIO(invoice.pdf)) for invoice in invoices]


def _work() -> None:
    while run_next_job():
        pass
