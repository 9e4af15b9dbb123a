"""The whole loop, with every system call that could reach another machine on record."""

import json
import re
import subprocess
import sys

from tests.programs import require
from tests.samples import email, invoice_pdf, scan

CALLS = "connect,sendto,sendmsg,sendmmsg"


def traced(log):
    return [require("strace"), "-fqq", "--seccomp-bpf", "-DD", "-e", f"trace={CALLS}", "-Ao", log]


def beyond_loopback(log):
    """A name server counts, wherever it is, since it asks others in turn."""
    ends = re.findall(r'sin6?_port=htons\((\d+)\).*?"([\d.:a-f]+)"', log.read_text())
    found = {
        (host, int(port)) for port, host in ends if port == "53" or host not in ("127.0.0.1", "::1")
    }
    return found | set(re.findall("resolve/io.systemd.Resolve", log.read_text()))


def test_the_record_shows_a_name_server(tmp_path):
    # Connecting a datagram socket sends nothing.
    code = "import socket; socket.socket(type=socket.SOCK_DGRAM).connect(('127.0.0.1', 53))"
    subprocess.run(
        [*traced(tmp_path / "calls"), sys.executable, "-c", code], check=True, capture_output=True
    )

    assert beyond_loopback(tmp_path / "calls") == {("127.0.0.1", 53)}


def test_nothing_is_looked_up_or_connected_to_or_left_in_the_home_folder(laptop, tmp_path):
    (home := tmp_path / "home").mkdir()
    laptop.environment = {
        name: value
        for name, value in laptop.environment.items()
        if not name.startswith(("XDG_", "ORT_"))
    }
    laptop.environment["HOME"], laptop.wrapper = str(home), traced(tmp_path / "calls")
    laptop.start()
    api = laptop.add_user("ada", "admin")
    taught = {f"{n}.pdf": invoice_pdf(number=f"T-{n}") for n in range(12)}
    gold = "\n".join(json.dumps({"file": name, "fields": {"total": "120.00"}}) for name in taught)
    api.upload(taught, gold=gold, document_type="invoice", mode="teach")
    batch = api.upload(
        {
            "a.png": scan(invoice_pdf()),
            "b.eml": email(attachments={"b.pdf": invoice_pdf(number="B")}),
        }
    )
    form = api.post("reviews/next/").json()
    assert api.get(f"documents/{form['id']}/pages/1/image/").ok
    assert api.post(
        f"reviews/{form['id']}/submit/", json={"version": form["version"], "reason": "Seen"}
    ).ok
    for route in ("export.xlsx", "feed/", "reports/summary/", "reports/roi/", "docs/"):
        assert api.get(route).ok
    laptop.run("backup", tmp_path / "backup.zip")
    laptop.stop()

    assert batch["counts"] == {"review": 2}
    assert "sendto(" in (tmp_path / "calls").read_text()
    assert beyond_loopback(tmp_path / "calls") == set()
    assert list(home.rglob("*")) == []
