"""The whole service as real processes, and a client of its API."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import requests

from tests.servers import free_port, wait_for

PASSWORD = "correct horse battery"


class Api(requests.Session):
    def __init__(self, url, token):
        super().__init__()
        self.base = f"{url}/api/v1/"
        self.trust_env = False
        self.headers["Authorization"] = f"Token {token}"

    def request(self, method, url, **options):
        return super().request(
            method, url if "://" in url else self.base + url, **{"timeout": 300, **options}
        )

    def upload(self, files, *, gold=None, wait=True, **options):
        """Send {name: bytes} as a batch."""
        parts = [("files", item) for item in files.items()]
        parts += [("gold", ("gold.jsonl", gold))] if gold else []
        response = self.post("batches/", files=parts, data=options)
        assert response.status_code == 202, response.text
        return self.ready(response.json()["id"]) if wait else response.json()

    def ready(self, batch_id, seconds=300):
        def finished():
            batch = self.get(f"batches/{batch_id}/").json()
            return batch["ready"] and batch

        return wait_for(finished, seconds=seconds)


class Service:
    """`with Service(folder) as service` runs `touchpoint serve`. Keywords are its environment."""

    def __init__(self, folder, **environment):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = self.folder / "output.log"
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith("DJANGO_")},
            "TOUCHPOINT_DATA": str(self.folder / "data"),
            "DATABASE_URL": "",
            "REDIS_URL": "",
            **environment,
        }
        self.processes = []
        # A program to run every command under.
        self.wrapper = []

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()

    def spawn(self, *arguments):
        with self.log.open("ab") as log:
            command = [*self.wrapper, sys.executable, "-m", "touchpoint", *arguments]
            process = subprocess.Popen(
                command, env=self.environment, stdout=log, stderr=log, start_new_session=True
            )
        self.processes.append(process)
        return process

    def start(self, command="serve", *arguments):
        process = self.spawn(command, "--port", str(self.port), *arguments)

        def answers():
            assert process.poll() is None, self.log.read_text()
            return requests.get(f"{self.url}/healthz", timeout=120).ok

        wait_for(answers, tolerating=requests.ConnectionError)
        return process

    def stop(self):
        for process in self.processes:
            process.send_signal(signal.SIGINT)
        while self.processes:
            self.processes.pop().wait(60)

    def run(self, *arguments, stdin="", program=("-m", "touchpoint")):
        """Run a `touchpoint` command on this installation, and return what it printed."""
        command = [*self.wrapper, sys.executable, *program, *map(str, arguments)]
        result = subprocess.run(
            command, env=self.environment, input=stdin, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def manage(self, *arguments):
        return self.run(*arguments, program=[Path(__file__).parent.parent / "manage.py"])

    def add_user(self, name, role):
        """Add a user with PASSWORD, and return an API client that acts as them."""
        self.run("user", "add", name, "--role", role, "--password-stdin", stdin=PASSWORD)
        return Api(self.url, self.run("token", name).strip())
