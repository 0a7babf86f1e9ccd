"""Installations have run the released migrations, so a change to one would never reach them."""

import hashlib
from pathlib import Path

import pytest

import indexer

RELEASED = {
    "0001_initial": "01cc785a0e514a8cb6889fde81cf2af873a51a66263b6a1f1b29a9e2875a206e",
}


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_migration_never_changes(name):
    source = (Path(indexer.__file__).parent / "migrations" / f"{name}.py").read_text("utf-8")
    assert hashlib.sha256(source.encode()).hexdigest() == RELEASED[name]
