"""Reading records, whatever their format."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from keyco.errors import KeycoError, is_disk_full
from keyco.formats.entries import ROLES, Entry, Page, Place, ReadOptions, Refusal, Unreadable
from keyco.formats.files import File
from keyco.formats.folders import Paths, found_files
from keyco.formats.harvests import page_of
from keyco.formats.raw_records import RawRecord
from keyco.formats.registry import RECORD_FORMATS, named, recognise
from keyco.formats.scheme_choice import matching, with_scheme
from keyco.messages import Message
from keyco.progress import Progress, silent
from keyco.records import Record

_PROGRESS_STEP = 100
_MOST_CHOICES = 20
"""How many schemes a message lists: the most used. A table may have thousands."""
_LONGEST_CHOICE = 100


def read(
    paths: Paths,
    options: ReadOptions | None = None,
    progress: Progress = silent,
) -> Iterator[Entry | Refusal]:
    """Stream the records of files, folders and archives. Progress is counted in bytes.

    A wrong option raises, and so does a `Doubt`. Whatever is wrong with a file is a refusal, and
    reading goes on.
    """
    options = options or ReadOptions()
    _check(options)
    with found_files(paths, _is_companion) as files:
        sizes = [file.path.stat().st_size if isinstance(file, File) else 0 for file in files]
        done, total = 0, sum(sizes)
        unmatched = _UnmatchedSubjects(options.subjects)
        earlier: Counter[str] = Counter()
        files.reverse()
        for size in sizes:
            file = files.pop()  # Each caches its head, so it must not outlive its turn.
            if isinstance(file, Refusal):
                yield file
                continue
            for count, item in enumerate(_entries(file, options, earlier), 1):
                unmatched.see(item)
                yield item
                if count % _PROGRESS_STEP == 0:
                    progress(done + file.bytes_read, total)
            done += size
            progress(done, total)
        unmatched.check()


def read_records(
    *paths: str | os.PathLike[str],
    format: str = "",
    language: str = "",
    subjects: str = "",
    columns: dict[str, str] | None = None,
    separator: str = "",
    header_row: int | None = None,
) -> Iterator[Record]:
    """Stream records as `read` does, but raise `KeycoError` at the first refusal."""
    options = ReadOptions(format, language, subjects, columns or {}, separator, header_row)
    for item in read(paths, options):
        if isinstance(item, Refusal):
            raise KeycoError(str(item))
        yield item.record


def _check(options: ReadOptions) -> None:
    if options.format:
        named(options.format, RECORD_FORMATS)
    if options.header_row is not None and options.header_row < 1:
        raise KeycoError(
            Message("there is no row {number}: the first row is 1", number=options.header_row)
        )
    for role in options.columns:
        if role not in ROLES:
            raise KeycoError(
                Message(
                    "a column cannot be mapped to {role!r}; choose from {choices}",
                    role=role,
                    choices=", ".join(ROLES),
                )
            )


def _is_companion(path: Path) -> bool:
    return any(f.module.is_companion(path) for f in RECORD_FORMATS.values() if f.has_companions)


def _entries(file: File, options: ReadOptions, earlier: Counter[str]) -> Iterator[Entry | Refusal]:
    try:
        if not file.head.strip() and file.path.stat().st_size < 2**16:
            raise Unreadable(Message("the file is empty"))
        name = options.format or recognise(file, RECORD_FORMATS).name
    except Unreadable as error:
        yield file.refusal(error.position, error)
        return
    page = page_of(file)
    for item, scheme in with_scheme(_raw_records(file, name, options), options, earlier):
        yield item if isinstance(item, Refusal) else _entry(item, scheme, file, name, options, page)


def _raw_records(file: File, name: str, options: ReadOptions) -> Iterator[RawRecord | Refusal]:
    found = False
    try:
        for item in RECORD_FORMATS[name].module.read(file, options):
            found = True
            yield item
    except Unreadable as error:
        yield file.refusal(error.position, error)
    except (OSError, UnicodeError) as error:
        if is_disk_full(error):
            raise
        yield file.refusal("", error)
    else:
        if not found:
            yield file.refusal(
                "",
                Message("read as {format}, it holds no record", format=RECORD_FORMATS[name].title),
            )


def _entry(
    raw: RawRecord, chosen: str, file: File, name: str, options: ReadOptions, page: Page | None
) -> Entry | Refusal:
    place = Place(raw.file or file.name, raw.position)
    scheme = matching(raw, chosen, picked=bool(options.subjects))
    try:
        record = raw.finish(scheme.subjects if scheme else (), scheme.name if scheme else chosen)
    except KeycoError as error:
        return Refusal(place, str(error))
    return Entry(
        record,
        place,
        raw.source.format if raw.source else name,
        scheme.name if scheme else "",
        tuple([each.name for each in raw.schemes if each.subjects]),
        raw.table,
        page,
    )


class _UnmatchedSubjects:
    """Notices a `subjects` option that no record answers to, which is most likely mistyped."""

    def __init__(self, wanted: str) -> None:
        self.wanted = wanted
        self.has_records = False
        self.offered: Counter[str] = Counter()

    def see(self, item: Entry | Refusal) -> None:
        if self.wanted and isinstance(item, Entry):
            self.has_records = True
            self.offered.update(item.schemes)
            if item.subjects:
                self.wanted = ""

    def check(self) -> None:
        if self.wanted and self.has_records:
            most_used = self.offered.most_common(_MOST_CHOICES)
            names = sorted(name[:_LONGEST_CHOICE] for name, _ in most_used)
            if len(self.offered) > _MOST_CHOICES:
                names.append("…")
            raise KeycoError(
                Message(
                    "no record has subjects in {wanted!r}; the files hold: {choices}",
                    wanted=self.wanted,
                    choices=", ".join(names) or Message("none"),
                )
            )
