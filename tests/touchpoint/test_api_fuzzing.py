import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

from tests.delivery.receiver import receiving
from tests.samples import invoice_pdf
from tests.servers import wait_for

# Made-up ids would only ever be answered 404.
SETTINGS = """
hooks = "own_receiver"

[parameters]
"path.id" = 1
"path.number" = 1
"path.message" = 1
"path.name" = "invoice"
"""
# Whatever the fuzzer makes up for a webhook's address becomes a path on the test's receiver.
OWN_RECEIVER = """
from urllib.parse import quote

import schemathesis


@schemathesis.hook
def before_call(context, case, options):
    if isinstance(case.body, dict) and "url" in case.body:
        case.body["url"] = "{receiver}/" + quote(ascii(case.body["url"]))
        # No made-up layout exists.
        case.body.pop("layout", None)
"""
# Should one get past that, the service can neither look it up nor call it, and the test fails.
ONLY_OWN_SERVERS = """
import sys


def refuse_others(event, arguments):
    if event == "socket.getaddrinfo" and f"{{arguments[0]}}:{{arguments[1]}}" not in {allowed}:
        print("Refused to look up", arguments[:2], file=sys.stderr, flush=True)
        raise OSError("This is none of the test's servers.")


sys.addaudithook(refuse_others)
"""


def fuzz(service, api, *selection):
    command = [
        *(Path(sys.executable).with_name("schemathesis"), "run", f"{api.base}schema/"),
        *("--header", f"Authorization: {api.headers['Authorization']}", "--no-color"),
        *("--checks", "not_a_server_error", "--phases", "coverage,fuzzing", "--max-examples", "10"),
        *("--seed", "1", "--generation-database", "none", "--suppress-health-check", "all"),
        *selection,
    ]
    environment = os.environ | {"PYTHONPATH": str(service.folder)}
    result = subprocess.run(
        command, cwd=service.folder, env=environment, capture_output=True, text=True
    )
    failures = result.stdout.partition("= WARNINGS =")[0]
    assert result.returncode == 0, failures + result.stderr + service.log.read_text()


def confine(service, receiver):
    own = [service.url, service.environment["REDIS_URL"], receiver.url]
    guard = service.folder / "guard"
    guard.mkdir()
    allowed = [urlsplit(url).netloc for url in own]
    (guard / "sitecustomize.py").write_text(ONLY_OWN_SERVERS.format(allowed=allowed))
    service.environment["PYTHONPATH"] = str(guard)
    (service.folder / "own_receiver.py").write_text(OWN_RECEIVER.format(receiver=receiver.url))
    (service.folder / "schemathesis.toml").write_text(SETTINGS)


def test_schemathesis_finds_no_server_error(either):
    with receiving() as receiver:
        confine(either, receiver)
        either.start()
        api = either.add_user("ada", "admin")
        files = {f"{n}.pdf": invoice_pdf(number=f"A-{n}") for n in range(3)}
        api.upload(files, document_type="invoice")
        api.post("reviews/next/").raise_for_status()
        api.post("webhooks/", json={"url": receiver.url, "allow_private": True}).raise_for_status()
        api.post("webhooks/1/test/").raise_for_status()
        wait_for(lambda: receiver.requests)

        # Deleting comes last, or it would leave the rest nothing to work on.
        fuzz(either, api, "--exclude-method", "DELETE")
        made = [each["url"] for each in api.get("webhooks/").json()["results"]]
        fuzz(either, api, "--include-method", "DELETE")
        statuses = [api.get(each).status_code for each in ("webhooks/1/", "documents/1/")]
        either.stop()

    assert len(made) > 1 and all(url.startswith(receiver.url) for url in made)
    assert statuses == [404, 404]
    assert "Refused to look up" not in either.log.read_text()
