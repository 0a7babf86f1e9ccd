"""A vocabulary as a plain list: one label on each line."""

from collections.abc import Iterator

from keyco.errors import KeycoError
from keyco.formats.entries import ReadOptions, Refusal, at_line
from keyco.formats.files import File
from keyco.formats.tabular.formulas import unguarded
from keyco.formats.tabular.names import plain
from keyco.formats.vocabularies import VocabularyEntry, listed
from keyco.messages import Message

_HEADINGS = (
    "label labels preflabel libelle libelles keyphrase keyphrases keyword keywords motcle motscles"
    " term terms terme termes descripteur descripteurs descriptors"
)


def read(file: File, options: ReadOptions) -> Iterator[VocabularyEntry | Refusal]:
    from_spreadsheet = file.suffix in (".csv", ".tsv")
    for count, (number, line) in enumerate(file.lines()):
        label = _unquoted(line.strip())
        if "\t" in label:
            yield file.refusal(
                at_line(number), Message("it has several columns; a list has only labels")
            )
        elif label.startswith("# ") or (from_spreadsheet and not count and is_heading(label)):
            continue
        elif label:
            try:
                yield listed(at_line(number), "", [(options.language, unguarded(label))])
            except KeycoError as error:
                yield file.refusal(at_line(number), error)


def is_heading(name: str) -> bool:
    """Tell whether this is what a spreadsheet's column of labels would be called."""
    return plain(name) in _HEADINGS.split()


def _unquoted(label: str) -> str:
    inner = label[1:-1]
    quoted = len(label) > 1 and label[0] == label[-1] == '"' and '"' not in inner.replace('""', "")
    return inner.replace('""', '"') if quoted else label
