"""MARC: two dialects (`marc21`, `unimarc`), each in two containers (`iso2709`, `marcxml`)."""

from collections import defaultdict
from collections.abc import Iterator

from keyco.errors import KeycoError
from keyco.formats.entries import ReadOptions, Refusal
from keyco.formats.files import File
from keyco.formats.marc import iso2709, marc21, marcxml, unimarc
from keyco.formats.marc.coding import DIALECTS
from keyco.formats.marc.fields import Marc
from keyco.formats.marc.subjects import schemes
from keyco.formats.marc.write_back import write
from keyco.formats.multilingual import describe
from keyco.formats.raw_records import RawRecord
from keyco.records import Source

__all__ = ["read", "write"]


def read(file: File, options: ReadOptions) -> Iterator[RawRecord | Refusal]:
    container = marcxml if file.head.lstrip().startswith("<") else iso2709
    for position, data, parse, oai_identifier in container.split(file):
        try:
            marc = parse()
        except KeycoError as error:
            yield file.refusal(position, error)
            continue
        if marc.leader[5:6] != "d":  # Deleted
            source = Source(f"{marc.dialect}-xml" if container is marcxml else marc.dialect, data)
            yield _raw_record(marc, position, oai_identifier, source, options.language)


def _raw_record(
    marc: Marc, position: str, oai_identifier: str, source: Source, wanted: str
) -> RawRecord:
    dialect = unimarc if marc.is_unimarc else marc21
    titles = dialect.titles(marc)
    text = describe(titles, dialect.abstracts(marc), wanted, dialect.language(marc))
    generated = DIALECTS[marc.dialect].machine_made(marc)
    metadata = defaultdict(list)
    for name, value in dialect.metadata(marc, generated):
        metadata[name].append(value)
    others = (*(title for _, title in titles), *metadata["translations"])
    metadata["translations"] = [title for title in others if title != text[0]]
    identifier = marc.control("001") or oai_identifier
    return RawRecord(
        position, identifier, *text, schemes(marc, generated), source, metadata=metadata
    )
