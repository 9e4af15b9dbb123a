"""Mailboxes, against a real Dovecot."""

import base64
import dataclasses
import hashlib
import json
import sys
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.db import connection
from django.utils import timezone
from playwright.sync_api import expect

from documents.jobs import schedule
from documents.models import Document, DocumentType, Job
from tests.browser import serious_violations
from tests.samples import email, invoice_pdf
from tests.servers import free_port
from tests.workflow.dovecot import PASSWORD, Dovecot
from verification.history import history_of
from workflow.inboxes import mail, oauth
from workflow.inboxes.checking import failing_inboxes
from workflow.inboxes.imap import MailFolder
from workflow.models import Mailbox


@pytest.fixture(scope="module")
def dovecot():
    with Dovecot() as server:
        yield server


class Account:
    """A user of the mail server, and the admin who connects their mailbox."""

    def __init__(self, server, admin, work):
        self.server, self.admin, self.work = server, admin, work
        self.name = f"{uuid.uuid4().hex}@example.org"

    def receive(self, number, *, folder="INBOX", days_ago=0, flags=None, **headers):
        message = email(attachments={f"{number}.pdf": invoice_pdf(number=number)}, **headers)
        with self.server.client(self.name) as client:
            client.append(folder, flags, time.time() - days_ago * 86400, message)

    def count(self, criteria="ALL", folder="INBOX"):
        with self.server.client(self.name) as client:
            client.select(folder, readonly=True)
            return len(client.search(None, criteria)[1][0].split())

    def save(self, *rules, **changes):
        stored = Mailbox.objects.first()
        form = {
            **{"name": "Invoices", "sign_in": "password", "username": self.name},
            **{"host": "localhost", "port": self.server.tls_port, "security": "tls"},
            **{"password": "" if stored else PASSWORD, "folder": "INBOX", "priority": 0},
            **{"since": timezone.localdate(), "is_active": "on", "split": "on"},
            "rules-TOTAL_FORMS": len(rules),
            "rules-INITIAL_FORMS": sum("id" in rule for rule in rules),
            **{f"rules-{n}-{key}": rule[key] for n, rule in enumerate(rules) for key in rule},
            **changes,
        }
        url = stored.get_absolute_url() if stored else "/mailboxes/new/"
        return self.admin.post(url, form, "multipart", follow=True).content.decode()

    def check(self):
        Mailbox.objects.update(next_check_at=timezone.now())
        schedule("check_due_inboxes")
        self.work()
        return list(Document.objects.order_by("pk").values_list("name", flat=True))


@pytest.fixture
def account(dovecot, client_as, work, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(dovecot.certificate))
    return Account(dovecot, client_as("admin"), work)


def test_messages_are_taken_once_and_marked_and_old_ones_are_left(account):
    account.receive("old", days_ago=3)
    account.receive("A-1", subject="März")
    account.receive("binned", flags=r"(\Deleted)")
    assert "the connection works. Messages to look at: 1." in account.save()

    assert account.check() == account.check() == ["A-1.pdf"]

    document = Document.objects.get()
    assert (document.state, document.subject) == ("review", "März")
    assert history_of(document)[0].title == "Received by email"
    assert (account.count(), account.count("SEEN")) == (3, 1)
    account.receive("dragged in", days_ago=3)
    assert account.check() == ["A-1.pdf", "dragged in.pdf"]
    assert Document.objects.values("batch").distinct().count() == 1


def test_messages_are_moved_and_nothing_is_expunged(account):
    account.receive("A-1")
    account.receive("binned", flags=r"(\Deleted)")
    account.save(move_to="Erledigt/März", security="starttls", port=account.server.port)

    assert account.check() == ["A-1.pdf"]

    assert (account.count("DELETED"), account.count(folder='"Erledigt.M&AOQ-rz"')) == (1, 1)


def test_rules_sort_and_ignore_and_a_mended_rule_takes_what_it_had_ignored(account):
    receipt = DocumentType.objects.get(name="receipt").pk
    account.receive("A-1", sender="Shop <till@mail.shop.example>")
    account.receive("B-2", sender='"till@shop.example" <x@notshop.example>')
    account.receive("C-3", subject="Our NEWSLETTER")
    shop = {"sender": "shop.example", "document_type": receipt, "priority": 10}
    account.save(shop, {"subject": "newsletter", "ignore": "on"})

    assert account.check() == ["A-1.pdf", "B-2.pdf"]

    batches = Document.objects.order_by("pk").values_list("batch__document_type", "batch__priority")
    assert (list(batches), account.count("UNSEEN")) == ([(receipt, 10), (None, 0)], 1)
    first, second = Mailbox.objects.get().rules.all()
    account.save(shop | {"id": first.pk}, {"id": second.pk, "DELETE": "on"})
    assert account.check() == ["A-1.pdf", "B-2.pdf", "C-3.pdf"]


@pytest.mark.parametrize("place", ["workflow.inboxes.arrivals.enter", "put_away"])
def test_a_crash_loses_and_repeats_nothing(account, monkeypatch, place):
    account.receive("A-1")
    account.save(move_to="Done")
    with monkeypatch.context() as crashing, pytest.raises(SystemExit):
        target = (MailFolder, place) if place == "put_away" else (place,)
        crashing.setattr(*target, lambda *given: sys.exit())
        account.check()

    Job.objects.update(free_at=timezone.now())

    assert account.check() == ["A-1.pdf"]
    assert (account.count(), account.count(folder="Done")) == (0, 1)


def test_a_changed_uidvalidity_repeats_nothing_and_brings_no_erased_message_back(account):
    def rebuild_folder(*numbers):
        with account.server.client(account.name) as client:
            client.select("Bills")
            kept = [client.fetch(str(n), "(BODY[])")[1][0][1] for n in numbers]
        with account.server.client(account.name) as client:
            client.delete("Bills")
            client.create("Bills")
            for message in kept:
                client.append("Bills", None, None, b"X-Migrated: yes\r\n" + message)

    rebuild_folder()
    for number in ("A-1", "B-2", "C-3"):
        account.receive(number, folder="Bills")
    account.save(folder="Bills")
    account.check()
    validity = Mailbox.objects.get().uid_validity
    account.admin.delete(f"/api/v1/documents/{Document.objects.get(name='B-2.pdf').pk}/")

    rebuild_folder(2, 1)
    account.receive("D-4", folder="Bills")

    assert account.check() == ["A-1.pdf", "", "C-3.pdf", "D-4.pdf"]
    assert Mailbox.objects.get().uid_validity != validity


@pytest.mark.django_db(transaction=True)
def test_two_workers_at_once_take_each_message_once(account):
    for number in range(6):
        account.receive(f"N-{number}")
    account.save(move_to="Done")

    def take_all(mailbox):
        try:
            list(mail.take_mail(mailbox))
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as threads:
        list(threads.map(take_all, [Mailbox.objects.get(), Mailbox.objects.get()]))

    assert (Document.objects.count(), account.count()) == (6, 0)
    # Dovecot copies a message twice if two sessions move it at the same moment.
    assert account.count(folder="Done") >= 6


def test_a_message_past_the_limit_or_that_cannot_be_opened_is_listed(
    account, settings, monkeypatch
):
    account.receive("A-1", text="Long. " * 2000)
    account.receive("B-2", subject="Odd")
    account.save()
    settings.LIMITS = dataclasses.replace(settings.LIMITS, file_bytes=10_000)
    monkeypatch.setattr("workflow.intake.storing.unpack", lambda *given: 1 / 0)

    assert account.check() == ["Mail: Your invoice.eml", "Mail: Odd.eml"]

    large, odd = Document.objects.order_by("pk").values_list("problem", flat=True)
    assert ("size limit" in large, "ZeroDivisionError" in odd) == (True, True)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"password": "wröng"}, "refused the sign-in"),
        ({"folder": "Nowhere"}, "no folder named"),
        ({"host": "127.0.0.1"}, "is not trusted"),
        ({"port": free_port()}, "Connection refused"),
    ],
)
def test_a_failing_mailbox_says_why(account, change, cause):
    assert cause in account.save(**change)
    Mailbox.objects.update(problem="")

    account.check()

    assert [cause in inbox.problem for inbox in failing_inboxes()] == [True]
    account.save(password=PASSWORD)
    assert failing_inboxes() == []


def test_tls_on_a_plain_port_says_what_to_check(account, dovecot):
    assert "Check Security and Port" in account.save(port=dovecot.port)


def test_the_password_is_encrypted_never_shown_and_never_sent_elsewhere(account):
    pages = [account.save(), account.save(name="Bills")]
    with connection.cursor() as cursor:
        cursor.execute("SELECT * FROM workflow_mailbox")
        assert not any(PASSWORD in text for text in (*pages, str(cursor.fetchall())))
    assert "connection works" in pages[1]

    assert "Enter it again" in account.save(port=account.server.port)
    refused = account.save(host="mail.invalid", security="none", password=PASSWORD)
    assert "unencrypted" in refused
    assert Mailbox.objects.get().host == "localhost"


@pytest.fixture
def provider(dovecot, monkeypatch):
    """A token endpoint on loopback. Gives the forms that it was sent."""
    sent = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
            sent.append(form)
            tokens = {
                "access_token": PASSWORD,
                "refresh_token": f"r{len(sent)}",
                "expires_in": 3600,
            }
            is_revoked = form.get("refresh_token") == "r2"
            self.send_response(400 if is_revoked else 200)
            self.end_headers()
            self.wfile.write(
                json.dumps({"error": "invalid_grant"} if is_revoked else tokens).encode()
            )

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_port}/{{tenant}}"
        stand_in = oauth.MailProvider(url, url, {}, "localhost", dovecot.tls_port)
        monkeypatch.setitem(oauth.PROVIDERS, "microsoft", stand_in)
        yield sent
        server.shutdown()


def test_oauth_signs_in_renews_its_token_and_says_when_that_is_revoked(account, provider):
    account.receive("A-1")
    client = {"client_id": "app", "client_secret": "hush", "tenant": "ours"}
    assert "Nobody has signed in" in account.save(sign_in="microsoft", **client)
    begin = f"{Mailbox.objects.get().get_absolute_url()}sign-in/"
    account.admin.get(begin)
    account.admin.get("/mailboxes/signed-in/", {"code": "c", "state": "forged"})
    assert provider == []

    asked = dict(parse_qsl(urlsplit(account.admin.get(begin)["Location"]).query))
    account.admin.get("/mailboxes/signed-in/", {"code": "c", "state": asked["state"]})

    proof = base64.urlsafe_b64encode(hashlib.sha256(provider[0]["code_verifier"].encode()).digest())
    assert proof.decode() == asked["code_challenge"] + "="
    assert (account.check(), len(provider)) == (["A-1.pdf"], 1)
    for _ in range(2):
        Mailbox.objects.update(token_expires_at=timezone.now())
        account.check()
    assert [form.get("refresh_token") for form in provider] == [None, "r1", "r2"]
    assert "invalid_grant" in failing_inboxes()[0].problem


def test_an_admin_connects_a_mailbox_in_the_browser(account, visit, page):
    account.receive("A-1")
    visit("/mailboxes/", account.admin)
    page.get_by_role("link", name="Connect a mailbox").click()
    page.get_by_label("Kind").select_option("Gmail")
    expect(page.get_by_label("Server", exact=True)).to_be_hidden()
    expect(page.get_by_label("Client ID")).to_be_visible()
    page.get_by_label("Kind").select_option("password")
    typed = {"Name": "Invoices", "Address or user name": account.name, "Server": "localhost"}
    for label, text in (typed | {"Port": account.server.tls_port, "Password": PASSWORD}).items():
        page.get_by_label(label, exact=True).fill(str(text))
    page.get_by_label("Rule's subject").first.fill("newsletter")
    page.get_by_label("Rule's ignore").first.check()

    page.get_by_role("button", name="Save and test the connection").click()

    expect(page.get_by_text("Messages to look at: 1.")).to_be_visible()
    expect(page.get_by_label("Password", exact=True)).to_be_empty()
    assert serious_violations(page) == []
    assert Mailbox.objects.get().rules.get().ignore
