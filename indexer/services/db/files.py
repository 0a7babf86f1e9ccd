"""Writing a file so that it is whole or absent."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from keyco.errors import KeycoError


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[Path]:
    """Give an empty file that takes the place of `path` only if the block ends well."""
    target = path.resolve()
    if target.exists() and not target.is_file():
        raise KeycoError(f"{path} is not a regular file: name a file to write")
    partial = target.with_name(f".keyco-{secrets.token_hex(6)}.part")
    try:
        partial.touch(mode=0o600 if private else 0o666, exist_ok=False)
    except OSError as error:
        raise KeycoError(f"{path} can't be written: {error.strerror}") from error
    try:
        if target.exists() and not private:
            shutil.copymode(target, partial)
        yield partial
        with partial.open("rb") as file:
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
