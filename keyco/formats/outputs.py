"""What every writer is given: the records, and the file that they go to."""

import hashlib
import io
import re
import tarfile
import time
import zipfile
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import IO, TypeVar
from urllib.parse import quote

from keyco.errors import KeycoError
from keyco.formats.entries import Place, Refusal
from keyco.formats.schemes import UNSPECIFIED, scheme_code
from keyco.keyphrases import Keyphrase
from keyco.messages import Message
from keyco.records import Record, Source

T = TypeVar("T")

TAR_EXTENSIONS = (".tar.gz", ".tgz")
ARCHIVE_EXTENSIONS = (".zip", *TAR_EXTENSIONS)

_UNFIT_FOR_A_NAME = re.compile(r'[\x00-\x1f/\\]|^[.~"]')


def ignore(identifier: str) -> None:
    """Take no note of a record."""


@dataclass(frozen=True, slots=True)
class Output:
    """A record to write."""

    record: Record
    indexed: bool = False
    """Whether its source's subjects give way to `chosen`. A pending record's stay."""

    @property
    def chosen(self) -> tuple[Keyphrase, ...]:
        """The keyphrases that people gave it."""
        return () if self.record.provenance else self.record.keyphrases


@dataclass(frozen=True, slots=True)
class Target:
    """The file being written, and what has been refused so far."""

    stream: IO[bytes]
    format: str
    filename: str
    language: str
    schemes: Collection[str] | None = None
    """The domain's own, if they are known. A record never loses a subject of another scheme."""
    on_created: Callable[[str], object] = ignore
    """Is told the id of each catalogue record that is written anew, for want of the original."""
    given_keywords: Mapping[str, Collection[str]] = field(default_factory=dict)
    """By record id: the keys of uncontrolled keywords that an earlier export gave its source."""
    refusals: list[Refusal] = field(default_factory=list)

    def replaced_schemes(self, source: Source) -> set[str]:
        """Return the schemes whose subjects give way to an indexed record's keyphrases.

        That is the one that the source was read in. If the domain does not index in that one, as
        when the record was imported as pending, it is those that the domain does index in.
        """
        read = {scheme_code(source.subjects or UNSPECIFIED)}
        own = read if self.schemes is None else set(map(scheme_code, self.schemes))
        return read if read <= own else own

    def rendered(self, outputs: Iterable[Output], render: Callable[[Output], T]) -> Iterator[T]:
        """Render each record whole before any of it is written, and refuse those that fail."""
        for output in outputs:
            try:
                yield render(output)
            except KeycoError as error:
                place = Place("", Message("record {id}", id=output.record.id))
                self.refusals.append(Refusal(place, str(error), identifier=output.record.id))

    @contextmanager
    def archive(self) -> Iterator[Callable[[str, bytes], object]]:
        """Write a zip file, or a tar file if the name says so, through `add(name, content)`."""
        if not self.filename.endswith(TAR_EXTENSIONS):
            with zipfile.ZipFile(self.stream, "w", zipfile.ZIP_DEFLATED) as zipped:
                yield zipped.writestr
            return
        with tarfile.open(fileobj=self.stream, mode="w|gz") as tar:

            def add(name: str, content: bytes) -> None:
                member = tarfile.TarInfo(name)
                member.size, member.mtime = len(content), int(time.time())
                tar.addfile(member, io.BytesIO(content))

            yield add


def file_name(identifier: str) -> str:
    """Return an id as a file's name. One that cannot be a name as it stands is percent-encoded."""
    if not _UNFIT_FOR_A_NAME.search(identifier) and len(identifier.encode()) <= 240:
        return identifier
    digest = hashlib.blake2b(identifier.encode(), digest_size=4).hexdigest()
    return f"{quote(identifier, safe='').lstrip('.')[:200]}-{digest}"
