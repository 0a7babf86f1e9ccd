"""TEI as Inist and HAL use it: the record is a document's first header, or each `biblFull`."""

from collections.abc import Iterator

from keyco.formats import xml
from keyco.formats.entries import ReadOptions
from keyco.formats.files import File
from keyco.formats.raw_records import RawRecord, Scheme
from keyco.formats.schemes import names_authors
from keyco.formats.tei.description import Description
from keyco.formats.tei.documents import documents
from keyco.formats.tei.write_back import write
from keyco.records import Source

__all__ = ["read", "write"]

_CLASS_CODES = ("cc", "ddc", "dewey", "udc", "jel", "haldomain")


def read(file: File, options: ReadOptions) -> Iterator[RawRecord]:
    for position, oai_identifier, document in documents(file):
        description = Description(document, options.language)
        schemes = [
            Scheme(
                name,
                [description.subject(term) for term in terms],
                on_request="@" in name or name.lower() in _CLASS_CODES or names_authors(name),
                family="inist" if name.startswith("inist-") and "@" not in name else "",
            )
            for name, terms in description.terms.items()
        ]
        yield RawRecord(
            position,
            description.identifier or oai_identifier,
            description.title,
            description.abstract,
            description.language,
            schemes,
            Source("tei", xml.document(document)),
        )
