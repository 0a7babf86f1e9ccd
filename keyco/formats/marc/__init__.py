"""MARC: two dialects (`marc21`, `unimarc`), each in two containers (`iso2709`, `marcxml`)."""

from collections import defaultdict
from collections.abc import Iterator

from keyco.errors import KeycoError
from keyco.formats.entries import ReadOptions, Refusal
from keyco.formats.files import File
from keyco.formats.marc import iso2709, marcxml
from keyco.formats.marc.dialects import DESCRIPTIVE_FIELDS, DIALECTS
from keyco.formats.marc.fields import Marc, Unparsed
from keyco.formats.marc.subjects import schemes
from keyco.formats.marc.write_back import write
from keyco.formats.multilingual import describe
from keyco.formats.raw_records import RawRecord
from keyco.records import Source

__all__ = ["read", "write"]


def read(file: File, options: ReadOptions) -> Iterator[RawRecord | Refusal]:
    container = marcxml if file.head.lstrip().startswith("<") else iso2709
    for item in container.split(file):
        if isinstance(item, Refusal):
            yield item
            continue
        try:
            marc = item.parse()
        except KeycoError as error:
            yield file.refusal(item.position, error)
            continue
        if marc.leader[5:6] != "d":  # Deleted
            format = f"{marc.dialect}-xml" if container is marcxml else marc.dialect
            yield _raw_record(marc, item, format, options.language)


def _raw_record(marc: Marc, unparsed: Unparsed, format: str, wanted: str) -> RawRecord:
    dialect = DESCRIPTIVE_FIELDS[marc.dialect]
    titles = dialect.titles(marc)
    title, abstract, language = describe(
        titles, dialect.abstracts(marc), wanted, dialect.language(marc)
    )
    generated = DIALECTS[marc.dialect].machine_made(marc)
    metadata = defaultdict(list)
    for name, value in dialect.metadata(marc, generated):
        metadata[name].append(value)
    every_title = (*(text for _, text in titles), *metadata["translations"])
    metadata["translations"] = [text for text in every_title if text != title]
    return RawRecord(
        unparsed.position,
        marc.control("001") or unparsed.oai_identifier,
        title,
        abstract,
        language,
        schemes(marc, generated),
        Source(format, unparsed.data),
        metadata=metadata,
    )
