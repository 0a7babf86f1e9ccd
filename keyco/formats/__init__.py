"""Records and vocabularies, from files and to files. `registry` lists the formats."""

from keyco.formats.entries import (
    ROLES,
    Doubt,
    Entry,
    Place,
    ReadOptions,
    Refusal,
    Table,
)
from keyco.formats.folders import Paths, rereadable
from keyco.formats.reading import read, read_records
from keyco.formats.registry import RECORD_FORMATS, VOCABULARY_FORMATS, Format
from keyco.formats.vocabularies import ParsedVocabulary, read_vocabulary, write_vocabulary
from keyco.formats.writing import format_for, write_records, write_suggestions

__all__ = [
    "RECORD_FORMATS",
    "ROLES",
    "VOCABULARY_FORMATS",
    "Doubt",
    "Entry",
    "Format",
    "ParsedVocabulary",
    "Paths",
    "Place",
    "ReadOptions",
    "Refusal",
    "Table",
    "format_for",
    "read",
    "read_records",
    "read_vocabulary",
    "rereadable",
    "write_records",
    "write_suggestions",
    "write_vocabulary",
]
