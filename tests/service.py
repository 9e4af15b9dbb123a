"""The whole service as real processes, and a client of its API."""

import atexit
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import requests

from tests.servers import free_port, wait_for

PASSWORD = "correct horse battery"
# Both commands in one process, since starting it is most of their time.
ADD_USER = """
import sys
from touchpoint.cli import main
name, role = sys.argv[1:]
sys.exit(main(["user", "add", name, "--role", role, "--password-stdin"]) or main(["token", name]))
"""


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


@cache
def migrated_sqlite():
    """Migrating takes seconds, so each test process does it once."""
    folder = tempfile.mkdtemp(prefix="touchpoint-template-")
    atexit.register(shutil.rmtree, folder)
    Service(folder, is_new=True).manage("migrate")
    return Path(folder, "data", "touchpoint.sqlite3")


class Service:
    """`with Service(folder) as service` runs `touchpoint serve`. Keywords are its environment.

    Unless it `is_new`, its SQLite database is migrated already.
    """

    def __init__(self, folder, *, is_new=False, **environment):
        self.is_new = is_new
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

    def _lay_out(self):
        database = self.folder / "data" / "touchpoint.sqlite3"
        if not (self.is_new or self.environment["DATABASE_URL"] or database.exists()):
            database.parent.mkdir(exist_ok=True)
            shutil.copy(migrated_sqlite(), database)

    def spawn(self, *arguments):
        self._lay_out()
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
        self._lay_out()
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
        printed = self.run(name, role, stdin=PASSWORD, program=("-c", ADD_USER))
        return Api(self.url, printed.split()[-1])
