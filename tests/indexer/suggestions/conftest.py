import json
from itertools import count

import pytest

from tests.indexer.desk import pottery_domain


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
