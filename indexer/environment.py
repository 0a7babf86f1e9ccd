"""What the settings read from the environment, each value checked."""

import os
import secrets
import tempfile
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import SplitResult, urlsplit
from zoneinfo import ZoneInfo

import dj_database_url
import platformdirs

from keyco.errors import KeycoError

SECRET_KEY_BYTES = 50


def data_folder() -> Path:
    """Return the data folder, which is created readable by its owner alone."""
    home = Path(os.environ.get("KEYCO_HOME") or platformdirs.user_data_dir("keyco"))
    home = home.expanduser().absolute()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise KeycoError(f"{home} can't be the data folder: {error.strerror}") from error
    return home


def secret_key(home: Path) -> str:
    if key := os.environ.get("KEYCO_SECRET_KEY"):
        return key
    path = home / "secret_key"
    try:
        if not path.exists():
            _generate_key(path)
        return path.read_text().strip()
    except OSError as error:
        raise KeycoError(f"{path}: {error.strerror}") from error


def _generate_key(path: Path) -> None:
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as file:
        file.write(secrets.token_urlsafe(SECRET_KEY_BYTES))
        file.flush()
        os.fsync(file.fileno())
        # Of several first starts, one links its whole key into place, and all read that one.
        with suppress(FileExistsError):
            os.link(file.name, path)


def public_url() -> SplitResult | None:
    text = os.environ.get("KEYCO_PUBLIC_URL")
    if not text:
        return None
    with suppress(ValueError):
        url = urlsplit(text.strip().rstrip("/").lower())
        if url.scheme in ("http", "https") and url.hostname and url.port != 0 and not url.path:
            return url
    raise KeycoError("KEYCO_PUBLIC_URL must look like https://keyco.example.org, with no path")


def database(home: Path) -> dj_database_url.DBConfig:
    url = os.environ.get("DATABASE_URL")
    if not url:
        return sqlite_database(home / "keyco.sqlite3")
    if not url.startswith(("postgres://", "postgresql://", "sqlite://")):
        raise KeycoError("DATABASE_URL must look like postgresql://USER:PASSWORD@HOST/NAME")
    try:
        config = dj_database_url.parse(url, conn_max_age=None, conn_health_checks=True)
    except ValueError as error:
        raise KeycoError("DATABASE_URL can't be read: percent-encode its password") from error
    if url.startswith("sqlite"):
        return sqlite_database(Path(config["NAME"]))
    _require("psycopg", "DATABASE_URL")
    config["ENGINE"] = "indexer.postgresql"
    # Otherwise Django writes the values into a query's text, where the planner sees them.
    config["OPTIONS"] = {**(config.get("OPTIONS") or {}), "server_side_binding": True}
    return config


def sqlite_database(path: Path) -> dj_database_url.DBConfig:
    return {
        "ENGINE": "indexer.sqlite",
        "NAME": str(path),
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # A deferred transaction that turns to writing fails at once if another writes.
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            # FULL puts each commit on disk before it is acknowledged.
            "init_command": (
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON"
            ),
        },
    }


def queue_url() -> str:
    url = os.environ.get("KEYCO_QUEUE_URL", "")
    if url:
        if not url.startswith(("redis://", "rediss://", "unix://")):
            raise KeycoError("KEYCO_QUEUE_URL must look like redis://HOST:6379/0")
        _require("redis", "KEYCO_QUEUE_URL")
    return url


def lease_seconds() -> int:
    text = os.environ.get("KEYCO_LEASE_SECONDS") or "20"
    if not text.isdecimal() or int(text) < 2:
        raise KeycoError("KEYCO_LEASE_SECONDS must be a whole number, 2 or more")
    return int(text)


def time_zone() -> str:
    """Return the machine's time zone, in which pages show their times."""
    link = str(Path("/etc/localtime").resolve())
    try:
        return ZoneInfo(os.environ.get("TZ") or link.partition("zoneinfo/")[2]).key
    except (KeyError, ValueError, OSError):
        return "UTC"


def _require(module: str, setting: str) -> None:
    if find_spec(module) is None:
        raise KeycoError(f"{setting} needs the package {module}: install keyco[cluster]")


def package_folder(name: str) -> Path:
    """Find an installed package without importing it."""
    spec = find_spec(name)
    if spec is None or spec.origin is None:
        raise KeycoError(f"the package {name} is missing: install keyco again")
    return Path(spec.origin).parent
