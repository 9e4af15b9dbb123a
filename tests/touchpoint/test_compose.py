"""docker-compose.yml's own commands and health checks, against local servers and with no Docker."""

import subprocess
import sys
from pathlib import Path

import yaml

from tests.samples import invoice_pdf
from tests.servers import wait_for

SERVICES = yaml.safe_load((Path(__file__).parents[2] / "docker-compose.yml").read_text())[
    "services"
]


def test_the_stacks_commands_run_the_loop_and_pass_their_health_checks(company):
    checks = []
    for name in ("web", "worker", "scheduler"):
        heartbeat = SERVICES[name]["environment"]["TOUCHPOINT_HEARTBEAT_FILE"]
        here = {
            "8000": str(company.port),
            "0.0.0.0": "127.0.0.1",
            heartbeat: str(company.folder / name),
        }

        def local(words, here=here):
            for there, replacement in here.items():
                words = [word.replace(there, replacement) for word in words]
            return words

        kind, *check = local(SERVICES[name]["healthcheck"]["test"])
        checks.append(["sh", "-c", *check] if kind == "CMD-SHELL" else [sys.executable, *check[1:]])
        assert subprocess.run(checks[-1], capture_output=True).returncode != 0
        company.environment["TOUCHPOINT_HEARTBEAT_FILE"] = here[heartbeat]
        company.spawn(*local(SERVICES[name]["command"])[1:])

    for check in checks:
        wait_for(lambda check=check: subprocess.run(check, capture_output=True).returncode == 0)
    api = company.add_user("mia", "manager")
    batch = api.upload({"a.pdf": invoice_pdf()}, document_type="invoice")
    review = api.post("reviews/next/").json()
    answer = {"version": review["version"], "fields": {"total": "121.00"}}
    assert api.post(f"reviews/{review['id']}/submit/", json=answer).json()["htp"] == 1
    assert (
        api.get(f"batches/{batch['id']}/export.jsonl").json()["fields"]["total"]["value"]
        == "121.00"
    )
    assert api.get("reports/summary/").json()["efficiency"]["htp"] == 1


def test_only_the_web_server_is_published_and_only_on_loopback():
    published = {name: service["ports"] for name, service in SERVICES.items() if "ports" in service}

    assert published == {"web": ["127.0.0.1:8000:8000"]}
