"""A text file as a record. In Annif's full-text corpora, `.tsv` or `.key` holds its subjects."""

from collections.abc import Iterator
from pathlib import Path

from keyco.formats.cleaning import as_uri, is_uri
from keyco.formats.entries import ReadOptions
from keyco.formats.files import File
from keyco.formats.raw_records import RawRecord, Scheme, Subject

MAX_TITLE_LENGTH = 1000

_SUBJECT_FILES = (".tsv", ".key")


def recognises(file: File) -> bool:
    return file.suffix == ".txt" and _subject_file(file) is not None


def is_companion(path: Path) -> bool:
    return path.suffix in _SUBJECT_FILES and path.with_suffix(".txt").is_file()


def read(file: File, options: ReadOptions) -> Iterator[RawRecord]:
    schemes = []
    if companion := _subject_file(file):
        subjects = [_subject(line) for _, line in companion.lines()]
        schemes = [Scheme(companion.suffix.lstrip("."), subjects)]
    yield RawRecord("", file.path.stem, *title_and_abstract(file.text()), schemes=schemes)


def title_and_abstract(text: str) -> tuple[str, str]:
    """Take the first line as the title, unless it is the only one and too long for that."""
    title, _, abstract = text.strip().partition("\n")
    untitled = len(title) > MAX_TITLE_LENGTH and not abstract
    return ("", title) if untitled else (title.strip(), abstract.strip())


def _subject_file(file: File) -> File | None:
    paths = (file.path.with_suffix(suffix) for suffix in _SUBJECT_FILES)
    return next((file.beside(path) for path in paths if path.is_file()), None)


def _subject(line: str) -> Subject:
    first, second, *_ = f"{line}\t".split("\t")
    bracketed = first.startswith("<") and is_uri(first.strip("<> "))
    return (second, first) if bracketed or as_uri(first) else (first, "")
