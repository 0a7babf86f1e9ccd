"""The site's settings, with a fresh data folder and without the costs that tests don't need."""

import atexit
import os
import shutil
import tempfile

from indexer.cli import limit_threads

limit_threads()
os.environ["KEYCO_HOME"] = tempfile.mkdtemp(prefix="keyco-tests-")
atexit.register(shutil.rmtree, os.environ["KEYCO_HOME"], ignore_errors=True)
# The tests must never reach a real installation that this shell is set up for.
for name in ("KEYCO_QUEUE_URL", "KEYCO_PUBLIC_URL", "KEYCO_SECRET_KEY", "DATABASE_URL"):
    os.environ.pop(name, None)
if url := os.environ.get("KEYCO_TEST_DATABASE_URL"):
    os.environ["DATABASE_URL"] = url

from indexer.settings import *  # noqa: E402, F403
from indexer.settings import ALLOWED_HOSTS, DATABASES, HOME  # noqa: E402

os.environ.pop("DATABASE_URL", None)
DATABASES["default"]["CONN_MAX_AGE"] = 0
if not url:
    # A file, so that threads each get their own connection as they do in service.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"

ALLOWED_HOSTS = [*ALLOWED_HOSTS, "testserver"]
TIME_ZONE = "UTC"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Otherwise each new test client indexes every static file.
WHITENOISE_AUTOREFRESH = True
# Another thread can't see into a test's transaction.
JOB_HEARTBEAT_SECONDS = 3600
JOB_LEASE_SECONDS = 3600
