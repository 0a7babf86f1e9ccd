from pathlib import Path

import pytest

from tests.keyco.formats.samples import Read


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Save text or bytes in the current folder, so that messages hold short names."""
    monkeypatch.chdir(tmp_path)

    def save(name, content):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return save


@pytest.fixture
def load(save):
    """Save a file and read its records."""
    return lambda name, content, **options: Read(save(name, content), **options)
