"""TEI as Inist and HAL use it: the record is a document's first header, or each `biblFull`."""

from collections.abc import Iterator

from keyco.formats import xml
from keyco.formats.entries import ReadOptions
from keyco.formats.files import File
from keyco.formats.raw_records import RawRecord, Scheme
from keyco.formats.schemes import names_authors
from keyco.formats.tei.description import BibliographicDescription
from keyco.formats.tei.documents import documents
from keyco.formats.tei.metadata import metadata
from keyco.formats.tei.terms import is_class_code, is_inist, keyphrase_of
from keyco.formats.tei.write_back import write
from keyco.records import Source

__all__ = ["read", "write"]


def read(file: File, options: ReadOptions) -> Iterator[RawRecord]:
    for position, oai_identifier, document in documents(file):
        description = BibliographicDescription(document, options.language)
        yield RawRecord(
            position,
            description.identifier or oai_identifier,
            description.title,
            description.abstract,
            description.language,
            [_scheme(name, terms) for name, terms in description.terms.items()],
            Source("tei", xml.document(document)),
            metadata=metadata(description),
        )


def _scheme(name: str, terms: list[xml.Element]) -> Scheme:
    are_classes = is_class_code(terms[0], name)
    return Scheme(
        name,
        [keyphrase_of(term, name) for term in terms],
        on_request="@" in name or are_classes or names_authors(name),
        family="inist" if is_inist(name) and "@" not in name else "",
        keywords=not are_classes,
        classes=are_classes,
    )
