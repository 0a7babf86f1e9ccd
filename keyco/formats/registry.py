"""The formats. Each is a module, imported only when a file needs it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar

from keyco.errors import KeycoError
from keyco.formats.entries import ReadOptions, Refusal, Unreadable, at_line
from keyco.formats.files import File
from keyco.formats.outputs import Output, Target
from keyco.formats.raw_records import RawRecord
from keyco.messages import Message
from keyco.thesauri.statements import Description

if TYPE_CHECKING:
    from keyco.formats.vocabularies import VocabularyEntry


class RecordModule(Protocol):
    """It needs `write` only if it is `writable`, and the last two only if it `has_companions`."""

    def read(self, file: File, options: ReadOptions) -> Iterator[RawRecord | Refusal]: ...
    def write(self, outputs: Iterable[Output], target: Target) -> None: ...
    def recognises(self, file: File) -> bool:
        """Tell whether this is the file that reading starts from."""

    def is_companion(self, path: Path) -> bool:
        """Tell whether this is one of the others."""


class VocabularyModule(Protocol):
    """It needs `write` only if it is `writable`."""

    def read(self, file: File, options: ReadOptions) -> Iterator["VocabularyEntry | Refusal"]: ...
    def write(self, descriptions: Iterable[Description], target: Target) -> None: ...


@dataclass(frozen=True)
class Format:
    """A file format, and how to tell it."""

    name: str
    title: str
    module_name: str
    signature: str = ""
    """A pattern that the beginning of such a file matches."""
    extensions: tuple[str, ...] = ()
    """What a file is taken by when it matches no signature. The first is the usual one."""
    _: KW_ONLY
    writable: bool = False
    fills_archives: bool = False
    """It can be written as an archive, with a file for each record."""


@dataclass(frozen=True, kw_only=True)
class RecordFormat(Format):
    has_companions: bool = False
    """It spreads a record over several files."""

    @cached_property
    def module(self) -> RecordModule:
        return import_module(f"keyco.formats.{self.module_name}")


class VocabularyFormat(Format):
    @cached_property
    def module(self) -> VocabularyModule:
        return import_module(f"keyco.formats.{self.module_name}")


F = TypeVar("F", bound=Format)


def _xml(element: str) -> str:
    return rf"\s*(?=<)(?s:.*?)(<|&lt;)([\w.-]+:)?({element})[\s>/&]"


def _header(separator: str) -> str:
    """Match a first line in which a title or abstract column stands beside another."""
    name = r'"?(dc\.)?(title|titre|titel|display_name|abstract|r.{1,2}sum.{1,2})(\[\w*\])?"?'
    cell = r"(?>(?:[^\r\n,;\t.]|\.\w){0,60})"
    return rf"(?i:({cell}{separator})+{name}({separator}|\r|\n)|{name}{separator}\S)"


def _by_name(*formats: F) -> Mapping[str, F]:
    return {each.name: each for each in formats}


_MARC_XML = _xml("leader|controlfield|datafield")
_ISO_2709 = r"\s*\d{5}[^\n]{7}\d{5}[^\n]{7}\w{3}\d{9}"
# Excel's "Unicode text" is a .txt file, where a title may come first. PT is Web of Science's.
_TSV = r"([^\r\n]*+(\r\n?+|\n)){0,5}?(" + _header(r"\t") + r"|PT\t(\w\w\t)*TI\t)"
_ANNIF_TSV = r"(?>(\s*+[^\t\n]++\t *\r?\n)*)\s*+[^\t\n]++\t(<\w+:[^\s>]+>|https?://\S+\s)"
_WORKBOOK = r"PK\x03\x04(?s:.*?)xl/"
_SKOS_IN_JSON = r'(?s:[\s\[{]++"@(context|id|graph|type)".*?(skos/core#|prefLabel))'
_RDF_JSON = r'\s*\{\s*"[^"\s]+:[^"\s]+"\s*:\s*\{\s*"https?:[^"\s]+"\s*:\s*\[\s*\{'
_JSON_LINES = rf'(?!{_SKOS_IN_JSON}|{_RDF_JSON})\s*(\[\s*)?\{{\s*"'
# A thesaurus describes itself in Dublin Core too.
_DUBLIN_CORE = r"(?s)\s*<(.*?OAI-PMH|(?!.*prefLabel).*?purl\.org/dc/)"

RECORD_FORMATS = _by_name(
    RecordFormat("jsonl", "JSON Lines", "jsonl", _JSON_LINES, (".jsonl", ".ndjson"), writable=True),
    RecordFormat(
        "tei",
        "TEI",
        "tei",
        _xml("TEI|teiCorpus"),
        (".xml", ".tei"),
        writable=True,
        fills_archives=True,
    ),
    RecordFormat("mods", "MODS", "mods", _xml("mods|modsCollection")),
    RecordFormat(
        "marc21-xml", "MARC 21 XML", "marc", _MARC_XML, (".xml", ".marcxml"), writable=True
    ),
    RecordFormat("unimarc-xml", "UNIMARC XML", "marc", _MARC_XML, (".xml",), writable=True),
    RecordFormat("dc", "Dublin Core", "dublin_core", _DUBLIN_CORE),
    RecordFormat(
        "marc21", "MARC 21 (ISO 2709)", "marc", _ISO_2709, (".mrc", ".marc", ".iso"), writable=True
    ),
    RecordFormat(
        "unimarc", "UNIMARC (ISO 2709)", "marc", _ISO_2709, (".mrc", ".iso", ".uni"), writable=True
    ),
    RecordFormat("ris", "RIS", "ris", r"([^\r\n]*+[\r\n]){0,20}?\s*TY\s{1,3}[-–]", (".ris",)),
    RecordFormat("annif-tsv", "Annif TSV", "annif", _ANNIF_TSV),
    RecordFormat("csv", "CSV", "tabular.delimited", _header("[,;]"), (".csv",), writable=True),
    RecordFormat("tsv", "TSV", "tabular.delimited", _TSV, (".tsv", ".tab"), writable=True),
    RecordFormat("xlsx", "Excel", "tabular.xlsx", _WORKBOOK, (".xlsx", ".xlsm")),
    RecordFormat(
        "deft",
        Message("DEFT layout"),
        "deft",
        "",
        (".zip", ".tar.gz", ".tgz"),
        writable=True,
        has_companions=True,
        fills_archives=True,
    ),
    RecordFormat("inspec", "Inspec", "inspec", "", (".abstr",), has_companions=True),
    RecordFormat("text", Message("Plain text"), "plain_text", "", (".txt",), has_companions=True),
)

_TURTLE = r"(?>(\s*+#.*+\n)*)\s*+((?i:@?prefix\s+[\w.-]*:\s*|@?base\s+)<|<\S+> +(a|<\S+>) )"
# A line near the top in which that column stands beside another, or has a prefix or a language.
_SKOS_HEADER = (
    r"(?i)([^\r\n]*+(\r\n?+|\n)){0,60}?(?![ \t])(?=[^\r\n]*[,;\t|:@])([^,;\t|\r\n]{0,80}+[,;\t|])*?"
    r'[ "]*+(skos[:_ .]?|<?http\S+#)?pref[_ ]?label'
    r'([^\w\s,;|][^\s,;|]*|[_ ][\w()\[\]@-]{2,8})?[ "]*[,;\t|\r\n]'
)

VOCABULARY_FORMATS = _by_name(
    VocabularyFormat(
        "skos-rdfxml",
        "SKOS (RDF/XML)",
        "skos",
        _xml("RDF|Concept"),
        (".rdf", ".xml", ".skos"),
        writable=True,
    ),
    VocabularyFormat(
        "skos-turtle", "SKOS (Turtle)", "skos", _TURTLE, (".ttl", ".nt"), writable=True
    ),
    VocabularyFormat(
        "skos-jsonld",
        "SKOS (JSON-LD)",
        "skos",
        r'(?s)\s*[\[{].*?"@(context|id|graph)"\s*:',
        (".jsonld", ".json"),
    ),
    VocabularyFormat(
        "annif-tsv", "Annif TSV", "annif_vocabulary", r"\s*<\w+:[^\s>]+>\t", (".tsv",)
    ),
    VocabularyFormat(
        "annif-csv", "Annif CSV", "annif_vocabulary", r"(?i)\W*uri\W.*\blabel_", (".csv",)
    ),
    VocabularyFormat("skos-csv", "SKOS (CSV)", "skos.tables", _SKOS_HEADER, (".csv",)),
    VocabularyFormat("skos-xlsx", "SKOS (Excel)", "skos.tables", _WORKBOOK, (".xlsx", ".xlsm")),
    VocabularyFormat(
        "list", Message("List of labels"), "label_list", "", (".txt", ".lst", ".list", "")
    ),
)

# UTF-32, or UTF-16 without its byte-order mark.
_WIDE_CHARACTERS = re.compile(r"[\0\ufffd]{0,7}([\t-~]\0{1,3}){8}")
# Dumps that would otherwise pass for one plain text, by how they start.
_FOREIGN = {
    "MEDLINE": r"PMID- \d",
    Message("Web of Science's plain text"): r"FN .*\s+VR \d",
    "BibTeX": r"@\w+\{[^\s,]*,\s*\w+ *=",
    Message("EndNote's tagged format"): r"%0 .*\s+%\w ",
    Message("MarcEdit's mnemonic format"): r"=(LDR|000)  ",
}


def named(name: str, formats: Mapping[str, F]) -> F:
    if name not in formats:
        raise KeycoError(
            Message(
                "unknown format {name!r}; choose from {choices}",
                name=name,
                choices=", ".join(formats),
            )
        )
    return formats[name]


def recognise(file: File, formats: Mapping[str, Format]) -> Format:
    """Tell a file's format by its content, or else by its name."""
    for each in formats.values():
        if isinstance(each, RecordFormat) and each.has_companions and each.module.recognises(file):
            return each
    if signed := _signed(file, formats):
        return signed
    others = VOCABULARY_FORMATS if formats is RECORD_FORMATS else RECORD_FORMATS
    if signed := _signed(file, others):
        if others is RECORD_FORMATS:
            raise Unreadable(
                Message("it holds records in {format}; import it as such", format=signed.title)
            )
        raise Unreadable(
            Message("it holds a vocabulary in {format}; import it as such", format=signed.title)
        )
    _refuse_foreign(file)
    if file.is_text and file.suffix != ".xml":
        for each in formats.values():
            if file.suffix in each.extensions:
                return each
    raise Unreadable(
        Message(
            "it breaks off, or is in none of these formats: {choices}", choices=", ".join(formats)
        ),
        at_line(1),
    )


def _refuse_foreign(file: File) -> None:
    if file.suffix in (".xls", ".ods"):
        raise Unreadable(
            Message(
                "keyco does not read {suffix} workbooks; save it as xlsx or CSV", suffix=file.suffix
            )
        )
    if re.match(_RDF_JSON, file.head):
        raise Unreadable(
            Message("keyco does not read RDF/JSON; export it as JSON-LD, Turtle or RDF/XML")
        )
    if _WIDE_CHARACTERS.match(file.head):
        raise Unreadable(Message("it is not in UTF-8, UTF-16 or Windows-1252; save it as UTF-8"))
    for title, signature in _FOREIGN.items():
        if re.match(signature, file.head.lstrip()):
            raise Unreadable(
                Message("keyco does not read {title}; export it as RIS, CSV or MARC", title=title)
            )


def _signed(file: File, formats: Mapping[str, Format]) -> Format | None:
    signed = (each for each in formats.values() if each.signature)
    return next((each for each in signed if re.match(each.signature, file.head)), None)
