import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.samples import text_pdf


@pytest.fixture
def approve(upload, manager):
    """`approve(name, total)` sends a receipt, approves it with that total and returns its batch."""

    def send(name, total="5.00", kind="receipt", **options):
        predictions = [{"file": name, "fields": {"total": "1.00"}}]
        files = {name: text_pdf([f"Receipt {name}", "Total 1.00"])}
        batch = upload(files, document_type=kind, predictions=predictions, **options)
        review = manager.post("/api/v1/reviews/next/").json()
        change = {"version": review["version"], "fields": {"total": total}}
        assert manager.post(f"/api/v1/reviews/{review['id']}/submit/", change).status_code == 200
        return batch

    return send


@pytest.fixture
def repair():
    from django.db import transaction

    from documents.models import Document
    from scoring.records import Record, Value
    from verification.finishing import Source, finish

    @transaction.atomic
    def change(name, total):
        document = Document.objects.get(name=name)
        record = Record(fields={"total": Value(total)})
        finish(document, document.final.definition, record, source=Source.REPAIR)

    return change


@pytest.fixture
def receiver(monkeypatch):
    """A server on this machine. It gives each of its `answers` in turn, and then 200.

    A worker waits for it however busy the machine is. At /slow it answers once `speak` is set.
    """
    monkeypatch.setattr("documents.delivery.sending.PATIENCE_SECONDS", 60)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            server.requests.append((self.path, self.headers, body))
            server.bodies.append(json.loads(body))
            if self.path == "/slow":
                server.speak.wait()
            status, headers = server.answers.pop(0) if server.answers else (200, {})
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.bodies, server.answers = [], [], []
        server.speak = threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/hook"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.speak.set()
        server.shutdown()
