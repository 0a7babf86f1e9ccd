"""Finding the files that some paths stand for, through folders and archives."""

import os
import re
import shutil
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from keyco.errors import is_disk_full
from keyco.formats.archives import MAX_NESTING, Allowance, is_archive, unpack
from keyco.formats.entries import Refusal, Unreadable
from keyco.formats.files import File
from keyco.messages import Message
from keyco.scratch import scratch_folder

_CLUTTER = re.compile(
    r"\..*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini"
    r"|(readme|lisez-?moi|licen[cs]e|copying)(\.(txt|md|rst|pdf|html))?",
    re.IGNORECASE,
)

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str] | File]


@contextmanager
def rereadable(paths: Paths) -> Iterator[list[File]]:
    """Give the paths as files that can be read many times: a pipe is copied to the disk."""
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    with ExitStack() as temporary:
        files = (p if isinstance(p, File) else File(os.fspath(p), Path(p)) for p in given)
        yield [_copied(file, temporary) if _is_pipe(file) else file for file in files]


def _is_pipe(file: File) -> bool:
    with suppress(OSError):  # Reported when the file is visited.
        return file.path.is_fifo()
    return False


def _copied(pipe: File, temporary: ExitStack) -> File:
    copy = _folder(temporary) / pipe.path.name
    with pipe.path.open("rb") as source, copy.open("wb") as target:
        shutil.copyfileobj(source, target)
    return File(pipe.name, copy)


def _folder(temporary: ExitStack) -> Path:
    return temporary.enter_context(scratch_folder())


def _listing(folder: Path) -> list[Path]:
    """Return what a folder holds, in order, without hidden files, notices and folder links."""
    with os.scandir(folder) as entries:
        names = [each.name for each in entries if not (each.is_symlink() and Path(each).is_dir())]
    return [folder / name for name in sorted(names) if not _CLUTTER.fullmatch(name)]


@contextmanager
def found_files(
    paths: Paths, is_companion: Callable[[Path], bool]
) -> Iterator[list[File | Refusal]]:
    """Give the files to read. A companion is left to the reader of the file that it goes with."""
    with rereadable(paths) as files, ExitStack() as temporary:
        search = _Search(temporary, is_companion)
        yield [item for file in files for item in search.given(file)]


class _Search:
    def __init__(self, temporary: ExitStack, is_companion: Callable[[Path], bool]) -> None:
        self.temporary = temporary
        self.is_companion = is_companion

    def given(self, file: File) -> list[File | Refusal]:
        return list(self.visit(file, None, 0)) or [
            file.refusal("", Message("it holds no file to read"))
        ]

    def visit(
        self, file: File, allowance: Allowance | None, depth: int
    ) -> Iterator[File | Refusal]:
        try:
            mode = file.path.stat().st_mode
            if stat.S_ISDIR(mode):
                for path in _listing(file.path):
                    if not self.is_companion(path):
                        name = path.name.encode(errors="replace").decode()
                        member = File(f"{file.name.rstrip('/')}/{name}", path)
                        yield from self.visit(member, allowance, depth)
            elif not stat.S_ISREG(mode):
                raise Unreadable(Message("it is not a regular file"))
            elif is_archive(file):
                yield from self.archive(file, allowance or Allowance(file), depth + 1)
            else:
                yield file
        except Unreadable as error:
            yield file.refusal(error.position, error)
        except OSError as error:
            if is_disk_full(error):
                raise
            yield file.refusal("", error)

    def archive(self, file: File, allowance: Allowance, depth: int) -> Iterator[File | Refusal]:
        if depth > MAX_NESTING:
            raise Unreadable(
                Message("archives are nested over {limit} deep, the limit", limit=MAX_NESTING)
            )
        yield from self.visit(unpack(file, _folder(self.temporary), allowance), allowance, depth)
