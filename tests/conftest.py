import json
import os
import random

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import settings as hypothesis_settings

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The tests of the whole service take longest. Begun last, they would leave a core idle."""
    items.sort(key=lambda item: item.path.parent.name != "touchpoint")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"A skip fails in CI: {report.longrepr}"
    return report


@pytest.fixture
def installation(db, settings, tmp_path):
    """A database and an empty file store: ids come round again, so files must go too."""
    # Audits are drawn at random.
    random.seed(0)
    store = {**settings.STORAGES["default"], "OPTIONS": {"location": tmp_path / "files"}}
    settings.STORAGES = {**settings.STORAGES, "default": store}


@pytest.fixture
def client_as(installation):
    """`client_as(role)` is signed in, for pages and the API, as a user named after the role."""
    from rest_framework.test import APIClient

    from accounts.models import User

    def make(role, name=None, only_types=()):
        defaults = {"role": role, "only_types": list(only_types)}
        client = APIClient()
        client.user, _ = User.objects.get_or_create(username=name or role, defaults=defaults)
        client.force_login(client.user)
        return client

    return make


@pytest.fixture
def manager(client_as):
    return client_as("manager")


@pytest.fixture
def work(installation):
    """`work()` runs the waiting jobs here, through the code that a worker runs."""
    from workflow.runner import run_next_job

    def run():
        while run_next_job():
            pass

    return run


@pytest.fixture
def upload(manager, work):
    """`upload({name: bytes}, document_type=...)` sends a batch, works it, and returns its JSON.

    `gold` and `predictions` are lists of records.
    """

    def send(files, *, client=manager, **options):
        for name in ("gold", "predictions"):
            if isinstance(options.get(name), list):
                lines = "\n".join(map(json.dumps, options[name]))
                options[name] = SimpleUploadedFile(f"{name}.jsonl", lines.encode())
        parts = [SimpleUploadedFile(name, content) for name, content in files.items()]
        response = client.post("/api/v1/batches/", {"files": parts, **options}, format="multipart")
        assert response.status_code == 202, response.content
        work()
        return client.get(f"/api/v1/batches/{response.json()['id']}/").json()

    return send


@pytest.fixture
def service(tmp_path):
    """`touchpoint serve`, running on an empty data folder."""
    from tests.service import Service

    with Service(tmp_path / "service") as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    from tests.browser import chosen_browser

    with chosen_browser() as running:
        yield running


@pytest.fixture
def page(browser):
    """A browser tab. A script error or a breach of the content security policy fails the test."""
    from tests.browser import LAPTOP

    context = browser.new_context(viewport=LAPTOP)
    tab, errors = context.new_page(), []
    tab.on("pageerror", lambda error: errors.append(str(error)))
    tab.on(
        "console", lambda line: "Content Security Policy" in line.text and errors.append(line.text)
    )
    yield tab
    context.close()
    assert errors == []
