import signal
import subprocess
import sys

import requests

from tests.samples import invoice_pdf
from tests.servers import wait_for


def children_of(process):
    return subprocess.run(
        ["pgrep", "-P", str(process.pid)], capture_output=True, text=True
    ).stdout.split()


def alive(pids):
    states = subprocess.run(
        ["ps", "-o", "stat=", "-p", ",".join(pids)], capture_output=True, text=True
    )
    return [state for state in states.stdout.split() if not state.startswith("Z")]


def test_ctrl_c_stops_every_process_quietly(laptop):
    serve = laptop.start()
    workers = children_of(serve)

    serve.send_signal(signal.SIGINT)

    assert serve.wait(30) == 0
    assert len(workers) >= 1
    assert alive(workers) == []
    assert "Traceback" not in laptop.log.read_text()


def test_workers_do_not_outlive_a_killed_service(laptop):
    serve = laptop.start()
    workers = children_of(serve)
    assert alive(workers)

    serve.kill()

    wait_for(lambda: not alive(workers), seconds=30)


def test_a_port_in_use_is_named(laptop):
    laptop.start("web")

    second = laptop.spawn("serve", "--port", str(laptop.port))

    assert second.wait(60) == 2
    assert f"port {laptop.port}: Address already in use" in laptop.log.read_text()


def test_a_file_that_hangs_its_reader_fails_alone(laptop):
    # Loaded by each worker as it starts, this stands in for a reader that never returns.
    (laptop.folder / "sitecustomize.py").write_text(
        "import signal, time\n"
        "from reading import read\n"
        "real = read.read_pages\n"
        "def hang(content, *rest):\n"
        "    if content.endswith(b'hang'):\n"
        "        assert signal.alarm(1), 'the worker set no time limit'\n"
        "        time.sleep(600)\n"
        "    return real(content, *rest)\n"
        "read.read_pages = hang\n"
    )
    api = laptop.add_user("mia", "manager")
    laptop.start("web")
    laptop.environment["PYTHONPATH"] = str(laptop.folder)
    laptop.spawn("worker", "--queues", "reading")

    batch = api.upload(
        {"bad.pdf": invoice_pdf() + b"hang", "good.pdf": invoice_pdf()}, document_type="invoice"
    )

    assert batch["counts"] == {"failed": 1, "review": 1}
    assert "took too long" in batch["problems"][0]["reason"]


def test_metrics_show_workers_backlog_and_stages(service):
    api = service.add_user("mia", "manager")
    api.upload({"a.pdf": invoice_pdf(), "b.dwg": b"text"}, document_type="invoice")

    lines = api.get(f"{service.url}/metrics").text.splitlines()

    assert {
        "touchpoint_review_backlog 1.0",
        "touchpoint_failed_documents 1.0",
        'touchpoint_workers{queue="asking"} 0.0',
        'touchpoint_step_runs_total{step="reading"} 1.0',
    } <= set(lines)
    assert 'touchpoint_workers{queue="reading"} 0.0' not in lines


def test_behind_tls_the_deployment_check_is_clean_and_plain_http_is_sent_on(laptop):
    laptop.environment["TOUCHPOINT_URL"] = "https://touchpoint.example.com"
    laptop.start("web")
    host = {"Host": "touchpoint.example.com"}

    plain = requests.get(f"{laptop.url}/sign-in/", headers=host, allow_redirects=False)
    secure = requests.get(
        f"{laptop.url}/sign-in/",
        headers=host | {"X-Forwarded-Proto": "https"},
        allow_redirects=False,
    )

    assert plain.headers["Location"] == "https://touchpoint.example.com/sign-in/"
    assert "Secure" in secure.headers["Set-Cookie"]
    assert "no issues" in laptop.manage("check", "--deploy", "--fail-level", "WARNING")


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "touchpoint", "--help"]

    result = subprocess.run(command, capture_output=True, text=True, check=True)

    assert "evaluate" in result.stdout
    assert not any(name in result.stderr for name in ("django", "numpy", "celery"))
