"""Writing records and suggestions, whatever the format."""

import gzip
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from typing import IO, cast

from keyco.errors import KeycoError
from keyco.formats.entries import Refusal
from keyco.formats.outputs import ARCHIVE_EXTENSIONS, Output, Target, ignore
from keyco.formats.registry import RECORD_FORMATS, Format, named
from keyco.keyphrases import Keyphrase
from keyco.messages import Message
from keyco.records import Provenance, Record
from keyco.suggestions import Ranking
from keyco.text.identification import identify_language


def format_for(
    filename: str, format: str = "", formats: Mapping[str, Format] = RECORD_FORMATS
) -> str:
    """Return the format to write: the one asked for, or else the one that the extension means."""
    writable = {name: each for name, each in formats.items() if each.writable}
    lowered = filename.lower()
    archive = lowered.endswith(ARCHIVE_EXTENSIONS)
    if format:
        if archive and not named(format, writable).fills_archives:
            raise KeycoError(
                Message(
                    "{filename}: {format} is one file, not an archive",
                    filename=filename,
                    format=format,
                )
            )
        return named(format, writable).name
    bare = lowered if archive else lowered.removesuffix(".gz")
    fitting = [name for name, each in writable.items() if bare.endswith(each.extensions)]
    if len(fitting) != 1:
        choices = ", ".join(fitting or writable)
        raise KeycoError(
            Message(
                "{filename}: the name does not tell the format; give --format: {choices}",
                filename=filename,
                choices=choices,
            )
        )
    return fitting[0]


def write_records(
    records: Iterable[Record],
    file: IO[bytes],
    format: str,
    *,
    filename: str = "",
    language: str = "",
    emptied: Container[str] = (),
    schemes: Collection[str] | None = None,
    given_keywords: Mapping[str, Collection[str]] | None = None,
    on_created: Callable[[str], object] = ignore,
) -> list[Refusal]:
    """Write records, and return those that the format cannot hold.

    `filename` only says how to pack them (`.gz`, `.zip`, `.tar.gz`). `language` is the domain's.
    A record's `source` goes back as it came, apart from the subjects that were read from it.
    One without keyphrases is pending and keeps those too, unless its id is in `emptied`. So does
    one with a `provenance`, whose keyphrases are added and marked as machine-made.
    `schemes`, `given_keywords` and `on_created` are as in `Target`.
    """
    outputs = (
        Output(r, indexed=r.id in emptied or bool(r.keyphrases and not r.provenance))
        for r in records
    )
    target = Target(file, format, filename, language, schemes, on_created, given_keywords or {})
    return _write(outputs, target)


def write_suggestions(
    annotated: Iterable[tuple[Record, Ranking]],
    file: IO[bytes],
    format: str,
    *,
    filename: str = "",
    language: str = "",
    on_created: Callable[[str], object] = ignore,
) -> list[Refusal]:
    """Write records with their suggestions as subjects, marked as machine-made if possible."""
    outputs = (_suggested(*pair) for pair in annotated)
    return _write(outputs, Target(file, format, filename, language, on_created=on_created))


@contextmanager
def compressed(file: IO[bytes], filename: str) -> Iterator[IO[bytes]]:
    """Give the stream to write to: through gzip if the name ends in `.gz` and is no archive's."""
    filename = filename.lower()
    if filename.endswith(".gz") and not filename.endswith(ARCHIVE_EXTENSIONS):
        with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as stream:
            yield cast(IO[bytes], stream)
    else:
        yield file


def _suggested(record: Record, ranking: Ranking) -> Output:
    keyphrases = tuple(
        replace(each.keyphrase or Keyphrase(), label=each.label) for each in ranking.suggestions
    )
    provenance = Provenance(date.today(), tuple(each.score for each in ranking.suggestions))
    language = record.language or identify_language(record.text)
    return Output(replace(record, keyphrases=keyphrases, language=language, provenance=provenance))


def _write(outputs: Iterable[Output], target: Target) -> list[Refusal]:
    module = RECORD_FORMATS[format_for(target.filename, target.format)].module
    with compressed(target.stream, target.filename) as stream:
        module.write(outputs, replace(target, stream=stream, filename=target.filename.lower()))
    return target.refusals
