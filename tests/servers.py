"""Private PostgreSQL and Redis servers. `python -m tests.servers COMMAND` runs on them."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

import psycopg
import redis

from tests.programs import require


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, *, seconds=120, tolerating=()):
    """The first true result of `condition`."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            if result := condition():
                return result
        except tolerating:
            pass
        if time.monotonic() > deadline:
            raise TimeoutError(f"Still waiting after {seconds} s")
        time.sleep(0.05)


class Postgres:
    def __init__(self):
        self.programs = Path(require("initdb")).resolve().parent
        self.port = free_port()
        self.folder = tempfile.mkdtemp(prefix="touchpoint-postgres-")
        # PostgreSQL refuses to run as root.
        self.user = "nobody" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)

    def __enter__(self):
        self._run(
            "initdb", "-U", "touchpoint", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync"
        )
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder} -c max_connections=200"
        self._run("pg_ctl", "start", "-w", "-l", f"{self.folder}/log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop", "-w", "-m", "immediate")

    def new_database(self, like=None):
        name = f"touchpoint_{uuid.uuid4().hex}"
        template = like.rpartition("/")[2] if like else "template1"
        server = f"postgresql://touchpoint@127.0.0.1:{self.port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return f"{server}/{name}"

    def _run(self, program, *arguments):
        command = [self.programs / program, "-D", self.folder, *arguments]
        subprocess.run(
            command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL
        )


class Redis:
    def __init__(self):
        self.program = require("redis-server")
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()

    def start(self):
        command = [self.program, "--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        self.process = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, cwd=tempfile.gettempdir()
        )
        wait_for(redis.from_url(self.url).ping, tolerating=redis.ConnectionError)

    def stop(self):
        self.process.kill()
        self.process.wait()


if __name__ == "__main__":
    with Postgres() as postgres, Redis() as broker:
        urls = {"TEST_DATABASE_URL": postgres.new_database(), "TEST_REDIS_URL": broker.url}
        status = subprocess.call(sys.argv[1:], env=os.environ | urls)
    sys.exit(status)
