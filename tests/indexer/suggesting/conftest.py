import io
import json
from dataclasses import dataclass
from itertools import count

import pytest
from django.core.management import CommandError, call_command

from tests.indexer.workbench.desk import pottery_domain


@dataclass
class Run:
    out: str
    err: str
    error: str

    @property
    def lines(self):
        assert not self.error
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def keyco(db, capsys):
    """Return a function that runs a command."""

    def run(*arguments):
        err, error = io.StringIO(), ""
        try:
            call_command(*map(str, arguments), stderr=err, verbosity=0)
        except CommandError as failure:
            error = str(failure)
        return Run(capsys.readouterr().out, err.getvalue(), error)

    return run


@pytest.fixture
def dump(tmp_path):
    """Return a function that writes JSON Lines. A string stands for itself."""
    numbers = count(1)

    def write(*records):
        path = tmp_path / f"{next(numbers)}.jsonl"
        lines = (each if isinstance(each, str) else json.dumps(each) for each in records)
        path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
        return path

    return write


@pytest.fixture
def domain(db):
    return pottery_domain()
