"""Label Studio as a peer: its own defaults, on loopback, with its reports to its makers off."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import requests
from playwright.sync_api import Page

from benchmarks.waits.meter import Meter
from tests.browser import LAPTOP, chromium
from tests.servers import free_port, wait_for
from tests.service import PASSWORD, Api

NAME = "Label Studio"
USER, TOKEN = "manager@example.com", "benchmark-token"


class LabelStudio:
    def __init__(self, venv: Path, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        self.program, self.log = venv / "bin" / "label-studio", folder / "output.log"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = os.environ | {
            "LABEL_STUDIO_BASE_DATA_DIR": str(folder),
            "COLLECT_ANALYTICS": "false",
            "LATEST_VERSION_CHECK": "false",
            "SENTRY_DSN": "",
            "FRONTEND_SENTRY_DSN": "",
        }
        self.processes: list[subprocess.Popen] = []
        self.meter = Meter(self.processes)
        self.api = Api(self.url, TOKEN)
        self.api.base = f"{self.url}/api/"

    def __enter__(self) -> "LabelStudio":
        self.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()

    def start(self) -> None:
        """Returns once the sign-in page has been served."""
        command = [self.program, "start", "--no-browser", "--enable-legacy-api-token"]
        command += ["--internal-host", "127.0.0.1", "--port", str(self.port)]
        command += ["--username", USER, "--password", PASSWORD, "--user-token", TOKEN]
        with self.log.open("ab") as log:
            process = subprocess.Popen(command, env=self.environment, stdout=log, stderr=log)
        self.processes.append(process)

        def answers() -> bool:
            assert process.poll() is None, self.log.read_text()
            return requests.get(f"{self.url}/user/login/", timeout=60).ok

        wait_for(answers, seconds=600, tolerating=requests.ConnectionError)

    def stop(self) -> None:
        while self.processes:
            process = self.processes.pop()
            process.terminate()
            process.wait()

    def new_project(self, fields: Sequence[str]) -> int:
        """A page's picture beside a text box for each field."""
        boxes = "".join(
            f'<Header value="{name}"/><TextArea name="{name}" toName="page" editable="true"/>'
            for name in fields
        )
        form = f'<View><Image name="page" value="$page"/>{boxes}</View>'
        project = {"title": "Benchmark", "label_config": form, "model_version": "machine"}
        return self._post("projects/", json=project)["id"]

    def store_pictures(self, project: int, pictures: Sequence[bytes]) -> list[str]:
        """Their addresses."""
        files = [(f"{n}.jpg", (f"{n}.jpg", picture)) for n, picture in enumerate(pictures)]
        self._post(f"projects/{project}/import?commit_to_project=false", files=files)
        stored = self.api.get(f"projects/{project}/file-uploads?all=true").json()
        return [f"/data/{each['file'].removeprefix('/data/')}" for each in stored]

    def add_tasks(
        self, project: int, records: Sequence[dict[str, Any]], pictures: Sequence[str], kind: str
    ) -> None:
        """The records' values become each task's "predictions" or "annotations"."""
        tasks = [
            {
                "data": {"page": pictures[number % len(pictures)], "file": record["file"]},
                kind: [{"model_version": "machine", "result": _result(record)}],
            }
            for number, record in enumerate(records)
        ]
        assert self._post(f"projects/{project}/import", json=tasks)["task_count"] == len(tasks)

    def next_and_submit(self, project: int) -> None:
        task = self.api.get(f"projects/{project}/next/").json()
        answer = {"result": task["predictions"][0]["result"]}
        self._post(f"tasks/{task['id']}/annotations/", json=answer)

    @contextmanager
    def browser(self) -> Iterator[Page]:
        # Its pages ask other hosts for fonts, and its server would fetch tips for them.
        with chromium("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1") as browser:
            page = browser.new_page(viewport=LAPTOP)
            # Playwright's own routing would turn off the browser's cache.
            network = page.context.new_cdp_session(page)
            network.send("Network.enable")
            network.send("Network.setBlockedURLs", {"urls": ["*heidi-tips*"]})
            page.goto(f"{self.url}/user/login/")
            page.fill("#email", USER)
            page.fill("#password", PASSWORD)
            with page.expect_navigation():
                page.press("#password", "Enter")
            yield page

    def _post(self, address: str, **content: Any) -> Any:
        response = self.api.post(address, **content)
        assert response.ok, response.text
        return response.json()


def _result(record: dict[str, Any]) -> list[dict[str, Any]]:
    return [
        {
            "from_name": name,
            "to_name": "page",
            "type": "textarea",
            "value": {"text": [value["value"]]},
        }
        for name, value in record["fields"].items()
        if value and value["value"]
    ]
