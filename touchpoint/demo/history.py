"""The demo's story: weeks of review, auto-approval as the evidence grows, and today's post."""

import io
import json
import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from django.contrib.auth.hashers import make_password
from django.utils import timezone

from accounts.models import Role, User
from documents.jobs import schedule
from documents.models import Batch, DocumentType, Mode
from documents.originals import Upload
from metrics.assumptions import save_assumptions
from scoring.records import Record, dump_record
from touchpoint.demo.calendar import Calendar
from touchpoint.demo.formats import as_ubl, scanned
from touchpoint.demo.invoices import DemoInvoice, invent_invoice
from touchpoint.demo.people import Person, settle_by_the_page
from touchpoint.demo.senders import SENDERS, DemoSender
from verification.audits import keying
from verification.models import AutoApproval
from verification.policies import change_policy
from verification.reviewing import queue
from workflow.intake.batches import create_batch
from workflow.runner import run_next_job

SEED = 1
# The default of 99% takes 299 documents to show, which is more than the demo has.
TARGET = 0.95
# The default of 5% would not give the 20 audits that measure the time to key an invoice.
AUDIT_RATE = 0.2
ASSUMPTIONS = {"currency": "€", "monthly_running_cost": 10, "setup_cost": 200}
_FIRST_SENDERS, _LAST_SENDERS = 8, 2
_LEFT_FOR_AUDITS, _LEFT_TO_REVIEW = 2, 7
# Reading a scan takes as long as ten text PDFs do.
_SHARE_OF_PAPER = 0.25


@dataclass(frozen=True)
class Plan:
    """Working days, with one test set before the first and another on `test_day`."""

    days: int = 30
    invoices_a_day: int = 5
    test_day: int = 11
    test_invoices: int = 36

    @property
    def invoices(self) -> int:
        daily = self.days * self.invoices_a_day
        return daily + 2 * self.test_invoices + _LEFT_FOR_AUDITS + _LEFT_TO_REVIEW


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
    days = _mornings_before(now - timedelta(hours=3), plan.days)
    office = _Office(days[0] - timedelta(days=1, hours=1), on_progress)
    for at, morning in enumerate(days):
        # By half-way, all but the last senders have written.
        newcomers = (len(SENDERS) - _FIRST_SENDERS - _LAST_SENDERS) * min(1, 2 * at / plan.days)
        senders = SENDERS[: _FIRST_SENDERS + round(newcomers)]
        if at == 0:
            office.run_pilot(morning - timedelta(days=1), plan.test_invoices)
        if at == plan.test_day:
            office.ask_for_auto_approval(morning - timedelta(hours=1), senders, plan.test_invoices)
        office.receive(morning, office.draw(senders, plan.invoices_a_day))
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
        self.auditor = Person(_user("simulated-auditor"), 1, 0, 0.01, chance)
        self.truths: dict[str, Record] = {}
        self.serials: Counter[str] = Counter()
        self.set_policy(audit_rate=AUDIT_RATE)
        save_assumptions(ASSUMPTIONS, author=self.manager)

    def draw(self, senders: Sequence[DemoSender], count: int) -> list[DemoSender]:
        weights = [_SHARE_OF_PAPER if sender.sends == "paper" else 1 for sender in senders]
        return self.chance.choices(senders, weights, k=count)

    def receive(self, moment: datetime, senders: Sequence[DemoSender]) -> None:
        self.calendar.turn_to(moment)
        invoices = [self._invoice(sender, moment) for sender in senders]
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
        # In a running service the scheduler does this every minute.
        schedule("recheck_models")
        _work()

    def run_pilot(self, moment: datetime, count: int) -> None:
        """Reviewers work a test set before anything is taught, which measures what they add."""
        senders = self.draw(SENDERS[:-_LAST_SENDERS], count)
        self._upload_test_set("Pilot with gold", Mode.REVIEW, moment, senders)
        self.review()

    def ask_for_auto_approval(
        self, moment: datetime, senders: Sequence[DemoSender], count: int
    ) -> None:
        """It begins by itself, once the evidence shows that the target is met."""
        self.calendar.turn_to(moment)
        self.set_policy(auto_approval=AutoApproval.TARGET, target=TARGET, trust_e_invoices=True)
        name = "Test set for auto-approval"
        self._upload_test_set(name, Mode.MACHINE_ONLY, moment, self.draw(senders, count))

    def _upload_test_set(
        self, name: str, mode: Mode, moment: datetime, senders: Sequence[DemoSender]
    ) -> None:
        self.calendar.turn_to(moment)
        invoices = [self._invoice(sender, moment) for sender in senders]
        lines = "\n".join(json.dumps(dump_record(invoice.truth)) for invoice in invoices)
        gold = Upload("gold.jsonl", io.BytesIO(lines.encode()))
        create_batch(self._batch(name, mode), _files(invoices), gold=gold)
        _work()
        self.on_progress(len(invoices))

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
        other, new = SENDERS[-_LAST_SENDERS:]
        self.receive(moment, [new, other, new, moved, other, new, other])

    def _invoice(self, sender: DemoSender, arrival: datetime) -> DemoInvoice:
        self.serials[sender.name] += self.chance.randint(3, 19)
        serial = 100 + sender.colour % 700 + self.serials[sender.name]
        issued = arrival.date() - timedelta(self.chance.randint(1, 4))
        invoice = invent_invoice(sender, serial, issued, self.chance)
        if sender.sends != "pdf":
            invoice = scanned(invoice) if sender.sends == "paper" else as_ubl(invoice)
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


def _files(invoices: Sequence[DemoInvoice]) -> list[Upload]:
    return [Upload(invoice.truth.file, io.BytesIO(invoice.content)) for invoice in invoices]


def _work() -> None:
    while run_next_job():
        pass
