"""A service in full use: two web processes, a mailbox, a list and a slow language model."""

import json
import re
import time
from contextlib import ExitStack

import requests

from tests.language_models.stand_in import StandIn, document_in
from tests.samples import email, invoice_pdf
from tests.servers import free_port, wait_for
from tests.workflow.dovecot import PASSWORD, Dovecot

SUPPLIERS = 40
ACCOUNT = "invoices@example.org"
CONNECT = """
from documents.models import DocumentType
from extraction.language_models.models import LanguageModel, LanguageModelUse
from workflow.models import Mailbox
invoice = DocumentType.objects.get(name="invoice")
model = LanguageModel.objects.create(name="slow", url={url!r}, model="m", input_price=1)
LanguageModelUse.objects.create(document_type=invoice, language_model=model, when="always")
Mailbox.objects.create(
    name="Invoices", document_type=invoice, created_by=User.objects.get(username="manager"),
    host="127.0.0.1", port={port}, security="none", username={account!r}, password={password!r},
)
"""


def invoice(number):
    """Its number is INV-`number`, and its supplier is listed as S`number % SUPPLIERS`."""
    return invoice_pdf(supplier=f"Supplier {number % SUPPLIERS} Ltd", number=f"INV-{number}")


class Office(ExitStack):
    """Give it a service that has not started. `urls` are those of the two web processes."""

    def __init__(self, service, *, model_seconds, listed=SUPPLIERS):
        super().__init__()
        self.service, self.model_seconds, self.listed = service, model_seconds, listed
        self.port = free_port()
        self.urls = [service.url, f"http://127.0.0.1:{self.port}"]

    def __enter__(self):
        with ExitStack() as started:
            self.mail = started.enter_context(Dovecot())
            self.model = started.enter_context(StandIn(self._answer))
            started.callback(self.service.stop)
            self.manager = self.service.add_user("manager", "manager")
            settings = {"url": self.model.url, "port": self.mail.port}
            self.shell(CONNECT.format(account=ACCOUNT, password=PASSWORD, **settings))
            self.push(started.pop_all())
        return self

    def start(self):
        self.serve = self.service.start()
        self.start_second_web()
        rows = "".join(f"S{n},SUPPLIER {n} LIMITED\n" for n in range(self.listed))
        listed = {"file": ("suppliers.csv", f"ID,Name\n{rows}")}
        self.manager.post("lists/suppliers/import/", files=listed).raise_for_status()

    def start_second_web(self):
        self.second_web = self.service.spawn("web", "--port", str(self.port))
        health = f"{self.urls[1]}/healthz"
        wait_for(lambda: requests.get(health, timeout=120).ok, tolerating=requests.ConnectionError)

    def shell(self, script):
        return self.service.manage("shell", "-v0", "-c", script)

    def receive(self, numbers):
        with self.mail.client(ACCOUNT) as client:
            for number in numbers:
                message = email(attachments={f"{number}.pdf": invoice(number)})
                client.append("INBOX", None, time.time(), message)

    def unread(self):
        with self.mail.client(ACCOUNT) as client:
            client.select("INBOX", readonly=True)
            return len(client.search(None, "UNSEEN")[1][0].split())

    def _answer(self, question):
        time.sleep(self.model_seconds)
        number = re.search(r"INV-\d+", document_in(question))
        return json.dumps({"invoice_number": number and number[0]})
