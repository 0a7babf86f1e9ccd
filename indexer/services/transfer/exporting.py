"""A domain's records and vocabulary, written to files."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import IO

from indexer.models import Domain
from indexer.services.records.contents import any_has_source
from indexer.services.records.reading import read_records
from indexer.services.transfer.own_schemes import own_schemes
from indexer.services.transfer.returned_sources import emptied_records, given_keywords
from indexer.services.vocabulary.skos import descriptions_of
from keyco.errors import KeycoError
from keyco.formats import RECORD_FORMATS, Refusal, write_records, write_vocabulary
from keyco.formats.outputs import ARCHIVE_EXTENSIONS
from keyco.messages import Message
from keyco.progress import Progress, silent
from keyco.records import Record


@dataclass(frozen=True, slots=True)
class ExportReport:
    written: list[str] = field(default_factory=list)
    """The ids of the records in the file."""
    refusals: list[Refusal] = field(default_factory=list)
    created: int = 0
    """How many are written as new MARC records, for want of the originals."""


def export_records(
    domain: Domain,
    records: Collection[int],
    file: IO[bytes],
    format: str,
    *,
    filename: str = "",
    progress: Progress = silent,
) -> ExportReport:
    """Write these records of the domain, in order of arrival.

    If the format can hold none, that is an error, so that an empty file does not take another's
    place.
    """
    read: list[str] = []
    created: list[str] = []

    def stream() -> Iterator[Record]:
        for record in read_records(records, progress):
            read.append(record.id)
            yield record

    refusals = write_records(
        stream(),
        file,
        format,
        filename=filename,
        language=domain.language,
        emptied=emptied_records(records),
        schemes=own_schemes(domain) if any_has_source(records) else None,
        given_keywords=given_keywords(records),
        on_created=created.append,
    )
    refused = {refusal.identifier for refusal in refusals}
    written = [identifier for identifier in read if identifier not in refused]
    if refusals and not written:
        raise KeycoError(Message("no record can be written: {refusal}", refusal=refusals[0]))
    return ExportReport(written, refusals, len(created))


def extension_for(format: str, filename: str) -> str:
    """Return the format's extension, packed as the file's name says."""
    name, own = filename.lower(), RECORD_FORMATS[format].extensions
    bare = name.removesuffix(".gz")
    plain = next(filter(bare.endswith, own), own[0])
    packed = plain if plain in ARCHIVE_EXTENSIONS else plain + name.removeprefix(bare)
    return next(filter(name.endswith, ARCHIVE_EXTENSIONS), packed)


def export_vocabulary(
    domain: Domain, file: IO[bytes], format: str, *, filename: str = ""
) -> list[Refusal]:
    return write_vocabulary(descriptions_of(domain), file, format, filename=filename)
