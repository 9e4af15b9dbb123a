"""The manual's examples run, its links lead somewhere, and it lists every setting."""

import dataclasses
import json
import re
import subprocess
from pathlib import Path

import pytest

from documents.reading.limits import Limits
from tests.samples import invoice_pdf

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


@pytest.mark.parametrize("page", ["README.md", "docs/api.md"])
def test_the_curl_example_extracts_an_invoice(service, tmp_path, page):
    token = service.add_user("mia", "manager").headers["Authorization"].split()[1]
    (tmp_path / "invoice.pdf").write_bytes(invoice_pdf(number="INV-2077"))
    (script,) = [block for block in blocks(page, "sh") if "curl" in block]
    script = script.replace("http://127.0.0.1:8000", service.url)
    environment = service.environment | {"TOKEN": token, "URL": service.url}

    result = subprocess.run(
        ["bash", "-ec", script],
        env=environment,
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=120,
    )

    assert result.returncode == 0, result.stdout + result.stderr
    assert '"INV-2077"' in result.stdout


def test_the_example_type_is_accepted(manager):
    (example,) = blocks("docs/document-types.md", "json")

    assert manager.post("/api/v1/document-types/", json.loads(example)).status_code == 201


def test_every_link_leads_to_a_file():
    links = [
        (page, link)
        for page in PAGES
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    ]

    assert len(links) > 40
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


def test_every_setting_is_documented():
    named = set(
        re.findall(
            r'"((?:TOUCHPOINT|DATABASE|REDIS)_\w+)"', (ROOT / "touchpoint/settings.py").read_text()
        )
    )
    named |= {f"TOUCHPOINT_MAX_{limit.name.upper()}" for limit in dataclasses.fields(Limits)}
    manual = (ROOT / "docs/operations.md").read_text()

    assert len(named) > 15
    assert sorted(name for name in named if f"`{name}`" not in manual) == []
