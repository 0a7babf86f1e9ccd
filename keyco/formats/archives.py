"""Unpacking zip, tar and gzip files into a folder, within limits."""

import gzip
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO

from keyco.errors import is_disk_full
from keyco.formats.entries import Unreadable
from keyco.formats.files import File
from keyco.messages import Message

MAX_EXPANSION = 200
"""How many times its own size an archive may hold, once it holds over `ALWAYS_ALLOWED`."""
ALWAYS_ALLOWED = 256 * 2**20
MAX_EXPANDED_SIZE = 16 * 2**30
MAX_MEMBERS = 1_000_000
MAX_NESTING = 3

_ZIP, _GZIP, _TAR = b"PK\x03\x04", b"\x1f\x8b", b"ustar"
# An encrypted member raises RuntimeError, and an unknown compression its subclass.
_DAMAGE = (EOFError, OSError, RuntimeError, tarfile.TarError, zipfile.BadZipFile, zlib.error)


class Allowance:
    """What an archive, with the archives inside it, may still expand to."""

    def __init__(self, archive: File) -> None:
        proportional = MAX_EXPANSION * archive.path.stat().st_size
        self.limit = min(max(proportional, ALWAYS_ALLOWED), MAX_EXPANDED_SIZE)
        self.size = self.members = 0

    def spend(self, *, size: int = 0, members: int = 0) -> None:
        self.size += size
        self.members += members
        if self.size > self.limit:
            raise Unreadable(
                Message(
                    "it expands to over {limit:,} MiB, the limit for an archive of its "
                    "size; unpack it first",
                    limit=self.limit // 2**20,
                )
            )
        if self.members > MAX_MEMBERS:
            raise Unreadable(
                Message(
                    "it holds over {limit:,} files, the limit; unpack it first", limit=MAX_MEMBERS
                )
            )


def is_archive(file: File) -> bool:
    """Tell an archive by its first bytes. Office documents are zip files, but no archives."""
    with file.path.open("rb", buffering=0) as stream:
        start = stream.read(262)
    if start.startswith(_ZIP):
        marks = ("[Content_Types].xml", "xl/workbook.xml", "mimetypeapplication/")
        office = file.suffix in (".xlsx", ".xlsm", ".docx", ".ods", ".odt")
        return not office and not any(mark in file.head for mark in marks)
    return start.startswith(_GZIP) or (start[257:] == _TAR and b"\0" in start)


def unpack(archive: File, folder: Path, allowance: Allowance) -> File:
    """Unpack an archive into an empty folder. Return that, or the one file that gzip held."""
    current = ""
    try:
        with archive.path.open("rb") as stream:
            start = stream.read(4)
        if start.startswith(_GZIP):
            name = archive.path.stem if archive.suffix in (".gz", ".tgz") else archive.path.name
            with gzip.open(archive.path) as content:
                _copy(content, folder / name, allowance)
            return File(archive.name, folder / name)
        for current, member in (_zip_members if start == _ZIP else _tar_members)(archive.path):
            allowance.spend(members=1)
            _copy(member, folder / _inside(current), allowance)
    except _DAMAGE as error:
        if is_disk_full(error):
            raise
        position = current or Message("byte {size:,}", size=archive.path.stat().st_size)
        cause = getattr(error, "strerror", None) or error
        raise Unreadable(
            Message("the archive is damaged or breaks off ({cause})", cause=cause), position
        ) from error
    return File(archive.name, folder)


def _zip_members(path: Path) -> Iterator[tuple[str, IO[bytes]]]:
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            if stat.S_ISLNK(member.external_attr >> 16):
                raise Unreadable(Message("an archive may hold no links"), member.filename)
            if not member.filename.endswith(("/", "\\")):
                with archive.open(member) as content:
                    yield member.filename, content


def _tar_members(path: Path) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(path, "r:") as archive:
        for member in archive:
            if member.issym() or member.islnk():
                raise Unreadable(Message("an archive may hold no links"), member.name)
            if member.isfile() and (content := archive.extractfile(member)):
                yield member.name, content
        # tarfile takes a cut between two members for the end, which is a block of zeros.
        if path.stat().st_size < archive.offset + tarfile.BLOCKSIZE:
            raise EOFError(Message("it has no end mark"))


def _inside(name: str) -> PurePosixPath:
    path = PurePosixPath(name.replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or name[1:3] in (":/", ":\\"):
        raise Unreadable(Message("this member's name leads out of the archive"), name)
    return path


def _copy(content: IO[bytes] | gzip.GzipFile, target: Path, allowance: Allowance) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("xb") as stream:
        while block := content.read(2**20):
            allowance.spend(size=len(block))
            stream.write(block)
