"""MARC: two dialects (`marc21`, `unimarc`), each in two containers (`iso2709`, `marcxml`)."""

from collections.abc import Iterator

from keyco.errors import KeycoError
from keyco.formats.entries import ReadOptions, Refusal
from keyco.formats.files import File
from keyco.formats.marc import iso2709, marc21, marcxml, unimarc
from keyco.formats.marc.fields import Marc
from keyco.formats.marc.write_back import write
from keyco.formats.multilingual import describe
from keyco.formats.raw_records import RawRecord, Scheme, Subject
from keyco.formats.schemes import names_a_machine, names_authors
from keyco.records import Source

__all__ = ["read", "write"]

_SCHEME_LANGUAGES = {
    **dict.fromkeys(("lcsh", "lcshac", "mesh", "nal", "cash", "fast", "lc"), "en"),
    **dict.fromkeys(("rameau", "ram", "rvm", "fmesh"), "fr"),
    **dict.fromkeys(("gnd", "swd", "689"), "de"),
    "yso/fin": "fi",
    "yso/swe": "sv",
    "yso/eng": "en",
}


def read(file: File, options: ReadOptions) -> Iterator[RawRecord | Refusal]:
    container = marcxml if file.head.lstrip().startswith("<") else iso2709
    for position, oai_identifier, data in container.split(file):
        try:
            marc = container.parse(data)
        except KeycoError as error:
            yield file.refusal(position, error)
            continue
        if marc.leader[5:6] != "d":  # Deleted
            name = unimarc.NAME if marc.is_unimarc else marc21.NAME
            source = Source(f"{name}-xml" if container is marcxml else name, data)
            yield _raw_record(marc, position, oai_identifier, source, options.language)


def _raw_record(
    marc: Marc, position: str, oai_identifier: str, source: Source, wanted: str
) -> RawRecord:
    dialect = unimarc if marc.is_unimarc else marc21
    text = describe(dialect.titles(marc), dialect.abstracts(marc), wanted, dialect.language(marc))
    subjects: dict[str, list[Subject]] = {}
    for heading in dialect.headings(marc):
        subjects.setdefault(heading.scheme, []).append((heading.label, heading.uri))
    schemes = [
        Scheme(name, listed, names_authors(name), _SCHEME_LANGUAGES.get(name, ""))
        for name, listed in subjects.items()
        if not names_a_machine(name)
    ]
    return RawRecord(position, marc.control("001") or oai_identifier, *text, schemes, source)
