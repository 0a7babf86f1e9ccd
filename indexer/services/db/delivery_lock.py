"""The lock that lets a domain make one delivery at a time, so that none overtakes another.

It keeps no writer waiting. The system or the database releases it when its holder dies.
"""

import fcntl
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.db import Error, connection

from indexer.models import Domain
from keyco.errors import KeycoError
from keyco.messages import Message

PATIENCE_SECONDS = 10
_ADVISORY_CLASS = int.from_bytes(b"dlvr")


@contextmanager
def delivering(domain: Domain) -> Iterator[None]:
    attempt = _file_lock if connection.vendor == "sqlite" else _advisory_lock
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        with attempt(domain.pk) as held:
            if held:
                yield
                return
        if time.monotonic() > deadline:
            raise KeycoError(
                Message(
                    "another delivery of {slug} is under way: try again once it ends",
                    slug=domain.slug,
                )
            )
        time.sleep(0.1)


@contextmanager
def _file_lock(domain: int) -> Iterator[bool]:
    with Path(f"{connection.settings_dict['NAME']}-delivery-{domain}").open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            held = True
        except BlockingIOError:
            held = False
        yield held


@contextmanager
def _advisory_lock(domain: int) -> Iterator[bool]:
    key = f"{_ADVISORY_CLASS}, {domain}"
    with connection.cursor() as cursor:
        held = cursor.execute(f"SELECT pg_try_advisory_lock({key})").fetchone()[0]
    try:
        yield held
    finally:
        if held:
            # A connection that has broken holds nothing.
            with suppress(Error), connection.cursor() as cursor:
                cursor.execute(f"SELECT pg_advisory_unlock({key})")
