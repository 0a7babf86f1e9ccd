"""A domain's records and vocabulary, written to files."""

from collections.abc import Callable
from typing import IO

from indexer.models import (
    Domain,
    RecordStatus,
)
from indexer.services.records.reading import records_with_status, stored_records
from indexer.services.transfer.own_schemes import own_schemes
from indexer.services.vocabulary.skos import descriptions_of
from keyco.errors import KeycoError
from keyco.formats import Refusal, write_records, write_vocabulary
from keyco.formats.outputs import ignore
from keyco.messages import Message
from keyco.progress import Progress, silent


def export_records(
    domain: Domain,
    file: IO[bytes],
    format: str,
    *,
    filename: str = "",
    status: str = "",
    progress: Progress = silent,
    on_created: Callable[[str], object] = ignore,
) -> list[Refusal]:
    """Write the records, or those of one status. Return those that the format cannot hold.

    If it can hold none, that is an error, so that an empty file does not take another's place.
    """
    rows = records_with_status(domain, status)
    bare = rows.filter(status=RecordStatus.INDEXED, indexing=None)
    refusals = write_records(
        stored_records(domain, status, progress),
        file,
        format,
        filename=filename,
        language=domain.language,
        emptied=set(bare.values_list("identifier", flat=True)),
        schemes=own_schemes(domain),
        on_created=on_created,
    )
    if refusals and len(refusals) >= rows.count():
        raise KeycoError(Message("no record can be written: {refusal}", refusal=refusals[0]))
    return refusals


def export_vocabulary(
    domain: Domain, file: IO[bytes], format: str, *, filename: str = ""
) -> list[Refusal]:
    return write_vocabulary(descriptions_of(domain), file, format, filename=filename)
