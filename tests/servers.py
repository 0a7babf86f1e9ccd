"""Throw-away PostgreSQL and Redis servers.

`python -m tests.servers COMMAND…` runs a command whose tests use PostgreSQL.
"""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psycopg


def postgresql_programs():
    """Return the folder of PostgreSQL's programs, which Debian keeps off PATH, or None."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    return found and Path(found).parent


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def postgresql():
    """Yield the URL of a new server, to which a database's name can be added."""
    programs, port, password = postgresql_programs(), free_port(), secrets.token_hex()
    # PostgreSQL refuses to run as root.
    user = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="keyco-postgresql-") as folder:

        def run(program, *arguments):
            command = [programs / program, "--pgdata=data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        Path(folder, "password").write_text(password)
        if user:
            for path in (folder, Path(folder, "password")):
                shutil.chown(path, user)
        access = ["--username=keyco", "--pwfile=password", "--auth=password"]
        # A language's collation, as in service: it orders text otherwise than SQLite does.
        text = ["--encoding=UTF8", "--locale=C.UTF-8", "--locale-provider=icu", "--icu-locale=en"]
        run("initdb", "--no-sync", *access, *text)
        # A test's time limit does not end its query, which would hold up the clean-up.
        options = f"-F -h 127.0.0.1 -p {port} -k {folder} -c statement_timeout=120s"
        # Without autovacuum, the planner's statistics never change unless a test asks.
        options += " -c autovacuum=off"
        run("pg_ctl", "start", "--log=log", f"--options={options}")
        try:
            yield f"postgresql://keyco:{password}@127.0.0.1:{port}/"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


def new_database(server):
    """Return the URL of an empty database on a server that `postgresql` started."""
    name = f"keyco_{secrets.token_hex(4)}"
    with psycopg.connect(f"{server}postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return server + name


@contextmanager
def redis(path=None):
    """Yield the URL of a new server, on the socket at `path` if one is given."""
    with tempfile.TemporaryDirectory(prefix="keyco-redis-") as folder:
        path = path or Path(folder, "socket")
        command = ["redis-server", "--port", "0", "--unixsocket", path, "--save", ""]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as server:
            try:
                wait_until(path.exists)
                yield f"unix://{path}"
            finally:
                server.terminate()


def wait_until(condition, seconds=120):
    """Return the first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


if __name__ == "__main__":
    with postgresql() as url:
        environment = {**os.environ, "KEYCO_TEST_DATABASE_URL": f"{url}postgres"}
        sys.exit(subprocess.run(sys.argv[1:], env=environment).returncode)
