"""The product's own settings, on a scratch folder and never on a real installation."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("TOUCHPOINT_")]:
    del os.environ[name]
os.environ["TOUCHPOINT_DATA"] = tempfile.mkdtemp(prefix="touchpoint-tests-")
atexit.register(shutil.rmtree, os.environ["TOUCHPOINT_DATA"], ignore_errors=True)
# `python -m tests.servers COMMAND` sets these two.
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
os.environ["EMAIL_URL"] = ""
os.environ["REDIS_URL"] = os.environ.get("TEST_REDIS_URL", "")
# Playwright keeps an event loop in the tests' thread, which Django would take for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from touchpoint.settings import *  # noqa: E402, F403
from touchpoint.settings import DATA_DIR, DATABASES  # noqa: E402

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # On a file, so that threads really race.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
