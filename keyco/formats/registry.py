"""The formats. Each is a module, imported only when a file needs it.

A module of records has `read(file, options)`, which yields drafts and refusals; one of
vocabularies yields concepts and refusals. Either may have `write`, and `is_companion(path)`
where a record is spread over several files.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

from keyco.errors import KeycoError
from keyco.formats.entries import Unreadable
from keyco.formats.files import File


@dataclass(frozen=True, slots=True)
class Format:
    """A file format, and how to tell it."""

    name: str
    title: str
    module_name: str
    signature: str = ""
    """A pattern that the beginning of such a file matches."""
    extensions: tuple[str, ...] = ()
    """What a file is taken by when it matches no signature. The first is the usual one."""
    writable: bool = False
    has_companions: bool = False

    @property
    def module(self) -> ModuleType:
        return import_module(f"keyco.formats.{self.module_name}")


def _xml(element: str) -> str:
    return rf"\s*(?=<)(?s:.*?)<(\w+:)?({element})[\s>/]"


def _header(separator: str) -> str:
    """Match a first line in which a title or abstract column stands beside another."""
    name = r'"?(title|titre|abstract|r.{1,2}sum.{1,2})"?'
    cell = r"[^\r\n,;\t.]{0,60}"
    return rf"(?i)({cell}{separator})+{name}({separator}|\r|\n)|{name}{separator}\S"


def _by_name(*formats: Format) -> Mapping[str, Format]:
    return {each.name: each for each in formats}


_MARC_XML = _xml("leader|controlfield|datafield")
_ISO_2709 = r"\s*\d{5}[^\n]{7}\d{5}[^\n]{7}\d{12}"
_ANNIF_TSV = r"(\s*+[^\t\n]++\t *\r?\n)*+\s*+[^\t\n]++\t(<\w+:[^\s>]+>|https?://\S+\s)"
_DUBLIN_CORE = r"(?!(?s:.*)skos/core#)\s*<(?s:.*?)(purl\.org/dc/|OAI-PMH)"

RECORD_FORMATS = _by_name(
    Format("jsonl", "JSON Lines", "jsonl", r'\s*(\[\s*)?\{\s*"', (".jsonl", ".ndjson"), True),
    Format("tei", "TEI", "tei", _xml("TEI|teiCorpus"), (".xml", ".tei"), True),
    Format("mods", "MODS", "mods", _xml("mods|modsCollection")),
    Format("marc21-xml", "MARC 21 XML", "marc", _MARC_XML, (".xml", ".marcxml"), True),
    Format("unimarc-xml", "UNIMARC XML", "marc", _MARC_XML, (".xml",), True),
    Format("dc", "Dublin Core", "dublin_core", _DUBLIN_CORE),
    Format("marc21", "MARC 21 (ISO 2709)", "marc", _ISO_2709, (".mrc", ".marc", ".iso"), True),
    Format("unimarc", "UNIMARC (ISO 2709)", "marc", _ISO_2709, (".mrc", ".iso", ".uni"), True),
    Format("ris", "RIS", "ris", r"([^\r\n]*+[\r\n]){0,20}?\s*TY\s{1,3}[-–]", (".ris",)),
    Format("annif-tsv", "Annif TSV", "annif", _ANNIF_TSV),
    Format("csv", "CSV", "delimited", _header("[,;]"), (".csv",), True),
    Format("tsv", "TSV", "delimited", _header(r"\t"), (".tsv", ".tab"), True),
    Format("xlsx", "Excel", "xlsx", r"PK\x03\x04(?s:.*?)xl/", (".xlsx", ".xlsm")),
    Format("deft", "DEFT layout", "deft", "", (".zip", ".tar.gz", ".tgz"), True, True),
    Format("inspec", "Inspec", "inspec", "", (".abstr",), has_companions=True),
    Format("text", "Plain text", "plain_text", "", (".txt",), has_companions=True),
)

_TURTLE = r"(\s*+#.*+\n)*+\s*+((?i:@?prefix\s+[\w.-]*:\s*|@?base\s+)<|<\S+> +(a|<\S+>) )"

VOCABULARY_FORMATS = _by_name(
    Format("skos-rdfxml", "SKOS (RDF/XML)", "skos", _xml("RDF"), (".rdf", ".xml", ".skos"), True),
    Format("skos-turtle", "SKOS (Turtle)", "skos", _TURTLE, (".ttl", ".nt"), True),
    Format("annif-tsv", "Annif TSV", "annif_vocabulary", r"\s*<\w+:[^\s>]+>\t", (".tsv",)),
    Format("annif-csv", "Annif CSV", "annif_vocabulary", r"(?i)\W*uri\W.*\blabel_", (".csv",)),
    Format("list", "List of labels", "label_list", "", (".txt", ".lst", ".list", "")),
)


def named(name: str, formats: Mapping[str, Format]) -> Format:
    if name not in formats:
        raise KeycoError(f"unknown format {name!r}; choose from {', '.join(formats)}")
    return formats[name]


def recognise(file: File, formats: Mapping[str, Format]) -> Format:
    """Tell a file's format by its content, or else by its name."""
    for each in formats.values():
        if each.has_companions and each.module.recognises(file):
            return each
    if signed := _signed(file, formats):
        return signed
    others = VOCABULARY_FORMATS if formats is RECORD_FORMATS else RECORD_FORMATS
    if signed := _signed(file, others):
        content = "records" if others is RECORD_FORMATS else "a vocabulary"
        raise Unreadable(f"it holds {content} in {signed.title}; import it as such")
    if file.is_text and file.suffix != ".xml":
        for each in formats.values():
            if file.suffix in each.extensions:
                return each
    raise Unreadable(
        f"it breaks off, or is in none of these formats: {', '.join(formats)}", "line 1"
    )


def _signed(file: File, formats: Mapping[str, Format]) -> Format | None:
    signed = (each for each in formats.values() if each.signature)
    return next((each for each in signed if re.match(each.signature, file.head)), None)
