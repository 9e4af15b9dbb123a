"""Random sequences of every move, by several people, and what must hold after each."""

import json
import os
import random
import re
from collections import Counter, defaultdict
from itertools import count

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from documents.models import Document
from metrics.outcomes import rebuild, stale_documents
from tests.samples import text_pdf

SENDERS = ["Alder Freight Ltd", "Birch Paper Ltd", "Birch Paper Limited"]
ACCOUNTS = ["GB82WEST12345698765432", "GB33BUKB20201555555555", "DE89370400440532013000"]
DELIVERED = ("approved", "auto_approved")
UNCLAIMED_MOVES = ["return", "withdraw", "discard", "unpass", "send-back", "second-approve", "join"]


def page_of(sender, number, account, total):
    return [
        sender,
        "1 Quay Street, Bristol",
        "Invoice",
        ("Invoice number", number),
        ("Invoice date", "15 March 2026"),
        "",
        ("Description", "Quantity", "Unit price", "Amount"),
        ("Paper", "1", f"{total}.00", f"{total}.00"),
        "",
        ("Total", f"{total}.00"),
        f"IBAN: {account}",
    ]


def party(name):
    return (name or "").casefold().split()[:2]


class Office:
    def __init__(self, seed, client_as, work, files):
        self.random, self.work, self.files = random.Random(seed), work, files
        self.managers = [client_as("manager", name) for name in ("mia", "max")]
        self.people = [*self.managers, client_as("reviewer", "ann"), client_as("reviewer", "bob")]
        self.poller = client_as("admin")
        self.serial, self.sent, self.made = count(1000), [], Counter()
        # The words that are each document's alone, and the accounts that a person let through.
        self.own, self.confirmed, self.unseen = defaultdict(set), [], set()
        self.cursor, self.polled = 0, defaultdict(list)
        policy = {"auto_approval": "fixed", "thresholds": {"*": 0}, "audit_rate": 0.4}
        assert self.call(self.managers[0], "patch", "document-types/invoice/policy/", policy)

    def call(self, client, method, route, data=None, **options):
        response = getattr(client, method)(f"/api/v1/{route}", data, **options)
        assert response.status_code in (200, 201, 202, 204, 400, 403, 404, 409), response.content
        if response.status_code < 300:
            self.made[re.sub(r"\d+", "ID", f"{method} {route}")] += 1
            return response.json() if response.content else {"done": True}
        return None

    def word(self):
        return f"QZ{next(self.serial)}X"

    def some(self, **conditions):
        """A document, mostly one that the move suits."""
        stored = Document.objects.filter(erased_at=None).order_by("pk")
        suited = list(stored.filter(**conditions)) if self.random.random() < 0.85 else []
        return self.random.choice(
            suited or list(stored) or [Document(pk=999_999, batch_id=999_999)]
        )

    def upload(self):
        pick, numbers = (
            self.random.choice,
            [self.word() for _ in range(self.random.choice([1, 1, 2]))],
        )
        pages = [
            page_of(pick(SENDERS), each, pick(ACCOUNTS[:1] * 3 + ACCOUNTS), next(self.serial))
            for each in numbers
        ]
        self.send(f"{self.word()}.pdf", text_pdf(*pages))

    def upload_again(self):
        if self.sent:
            self.send(*self.random.choice(self.sent))

    def send(self, name, content):
        self.sent.append((name, content))
        form = {"files": [SimpleUploadedFile(name, content)], "document_type": "invoice"}
        self.call(self.managers[0], "post", "batches/", form, format="multipart")

    def claimed(self, route="claim", **conditions):
        person, document = self.random.choice(self.people), self.some(**conditions)
        return person, self.call(person, "post", f"reviews/{document.pk}/{route}/")

    def answer(self, person, form, route, **data):
        return form and self.call(
            person, "post", f"reviews/{form['id']}/{route}/", {"version": form["version"], **data}
        )

    def typed(self, pk):
        fields = {}
        if self.random.random() < 0.5:
            fields["order_number"] = word = self.word()
            self.own[pk].add(word)
        if self.random.random() < 0.15:
            fields["iban"] = self.random.choice(ACCOUNTS)
        return fields

    def approve(self, route="claim", states=("review",)):
        person, form = self.claimed(route, state__in=states)
        reason = self.random.choice(["", "Checked by phone", "Checked by phone"])
        for _ in range(self.random.choice([1, 1, 2])):
            self.answer(
                person,
                form,
                "submit",
                fields=form and self.typed(form["id"]),
                reason=reason,
                seconds=9,
            )

    def correct(self):
        self.approve("reopen", DELIVERED)

    def reopen_and_leave(self):
        self.answer(*self.claimed("reopen", state__in=DELIVERED), "release")

    def hand_off(self):
        route, data = self.random.choice(
            [
                ("reject", {"reason": "Fraud"}),
                ("pass", {"comment": "?"}),
                ("skip", {}),
                ("release", {}),
            ]
        )
        self.answer(*self.claimed(state="review"), route, **data)

    def split(self):
        self.answer(*self.claimed(state="review", page_count=2), "split", pages=[2])

    def move(self):
        move = self.random.choice(UNCLAIMED_MOVES)
        states = {"return": ["rejected"], "join": ["split"], "unpass": ["review"]}.get(
            move, [*DELIVERED, "second_approval"]
        )
        data = {} if move == "join" else {"reason": "A slip"}
        self.call(
            self.random.choice(self.people[:3]),
            "post",
            f"documents/{self.some(state__in=states).pk}/{move}/",
            data,
        )

    def audit(self):
        person = self.random.choice(self.people[2:])
        form = self.call(person, "post", "audits/next/")
        if form and "id" in form:
            keyed = {
                "supplier": self.random.choice(SENDERS),
                "total": "5.00",
                **self.typed(form["id"]),
            }
            self.call(
                person,
                "post",
                f"audits/{form['id']}/submit/",
                {"version": form["version"], "fields": keyed, "reason": "As printed"},
            )

    def settle(self):
        person = self.random.choice(self.managers)
        for audit in self.call(person, "get", "audits/disputed/")["results"][:1]:
            rulings = {
                each["key"]: self.random.choice(["delivered", "delivered", "audit"])
                for each in audit["disputes"]
            }
            self.call(
                person,
                "post",
                f"audits/{audit['id']}/settle/",
                {"rulings": rulings, "reason": "Checked"},
            )

    def attach_gold(self):
        document = self.some()
        line = json.dumps({"file": document.name, "fields": {"total": "7.00"}})
        gold = {"gold": SimpleUploadedFile("gold.jsonl", line.encode())}
        self.call(
            self.managers[0], "post", f"batches/{document.batch_id}/gold/", gold, format="multipart"
        )

    def book(self):
        answer = self.random.choice(
            [{"status": "booked"}, {"status": "refused", "message": self.word()}]
        )
        document = self.some(state__in=DELIVERED)
        self.own[document.pk].add(answer.get("message", self.word()))
        self.call(self.poller, "post", f"documents/{document.pk}/booking/", answer)

    def erase(self):
        self.call(self.managers[0], "delete", f"documents/{self.some().pk}/")

    def meet_the_senders(self):
        """So that documents can pass unseen from the first move on, whatever the seed."""
        for sender in SENDERS[:2] * 2:
            page = page_of(sender, self.word(), ACCOUNTS[0], next(self.serial))
            self.send(f"{self.word()}.pdf", text_pdf(page))
            self.work()
            form = self.call(self.people[2], "post", "reviews/next/")
            if "id" in form:
                self.answer(self.people[2], form, "submit", fields={}, reason="Checked by phone")
        self.check_accounts()
        assert self.unseen, list(Document.objects.values_list("decision__reasons"))

    def play(self, steps):
        self.meet_the_senders()
        moves = [self.upload] * 5 + [self.approve] * 6 + [self.move] * 5
        moves += [
            self.upload_again,
            self.correct,
            self.correct,
            self.reopen_and_leave,
            self.hand_off,
            self.hand_off,
            self.split,
            self.audit,
            self.settle,
            self.attach_gold,
            self.book,
            self.erase,
        ]
        for _ in range(steps):
            self.random.choice(moves)()
            # Some moves meet work that is still waiting.
            if self.random.random() < 0.8:
                self.work()
                self.check_erasure()
            self.check_feed(), self.check_accounts()
            assert stale_documents() == []

    def check_feed(self):
        page = self.call(self.poller, "get", "feed/", {"cursor": self.cursor, "limit": 1000})
        self.cursor = page["cursor"]
        for entry in page["results"]:
            self.polled[entry["data"]["document"]].append(
                (entry["type"], entry["data"].get("revision"))
            )
        for document in Document.objects.filter(erased_at=None).select_related("final"):
            got = self.polled[document.pk]
            revisions = [revision for _, revision in got if revision]
            assert revisions == list(
                range(1, document.final.revision + 1) if document.final else []
            )
            assert (document.state in DELIVERED) == bool(got and got[-1][1]), (document.state, got)
            for (_, before), (kind, revision) in zip([(None, None), *got], got, strict=False):
                assert not revision or kind == (
                    "document.repaired" if before else "document.approved"
                )

    def check_accounts(self):
        stored = Document.objects.filter(erased_at=None, final__isnull=False)
        finals = [each for document in stored for each in document.value_sets.filter(stage="final")]
        for values in sorted(finals, key=lambda each: each.pk):
            name, account = (
                getattr(values.record.fields.get(key), "value", None)
                for key in ("supplier", "iban")
            )
            if values.source != "auto":
                self.confirmed.append((party(name), account))
            elif account and values.pk not in self.unseen:
                self.unseen.add(values.pk)
                assert (party(name), account) in self.confirmed

    def check_erasure(self):
        for document in Document.objects.filter(erased_at=None):
            printed = (
                word.text for page in document.stored_pages.all() for word in page.page.words
            )
            self.own[document.pk] |= set(re.findall(r"QZ\d+X", " ".join([document.name, *printed])))
        kept = set(Document.objects.filter(erased_at=None).values_list("pk", flat=True))
        erased = set().union(*(words for pk, words in self.own.items() if pk not in kept))
        erased -= set().union(*(self.own[pk] for pk in kept))
        if erased:
            for place, content in self.everything_stored():
                found = {word.upper() for word in re.findall(r"(?i)QZ\d+X", content)}
                assert not erased & found, place
            named = set(Document.objects.values_list("file", flat=True))
            originals = self.files.glob("originals/*/*")
            assert {str(path.relative_to(self.files)) for path in originals} <= named

    def everything_stored(self):
        with connection.cursor() as cursor:
            for table in connection.introspection.table_names(cursor):
                cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
                rows = cursor.fetchall()
                yield (
                    table,
                    str(
                        [
                            [bytes(cell) if isinstance(cell, memoryview) else cell for cell in row]
                            for row in rows
                        ]
                    ),
                )
        for path in self.files.rglob("*"):
            if path.is_file():
                yield path, path.read_bytes().decode("latin-1")


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", 2))))
def test_no_sequence_of_moves_breaks_a_promise(transactional_db, client_as, work, tmp_path, seed):
    office = Office(seed, client_as, work, tmp_path / "files")

    office.play(100)

    report = office.call(office.poller, "get", "reports/summary/")
    rebuild()
    assert office.call(office.poller, "get", "reports/summary/") == report
    assert len(office.made) >= 15, office.made
