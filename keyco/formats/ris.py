"""RIS, as reference managers and bibliographic databases export it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from keyco.formats.cleaning import given_abstract
from keyco.formats.entries import ReadOptions, Refusal, at_line
from keyco.formats.files import File
from keyco.formats.imprints import doi_link
from keyco.formats.mesh import headings
from keyco.formats.raw_records import RawRecord, Scheme, labelled
from keyco.messages import Message

_TAGGED = re.compile(r"(?:\s|\x1b\[[\d;]*m)*([A-Za-z][A-Za-z0-9])([ \t\xa0]{1,3})[-–—](?:\s(.*))?$")
_TITLES = ("TI", "T1", "CT")
_ABSTRACTS = ("AB", "N2")
_SOURCES = ("T2", "JF", "JO", "JA", "J2", "J1")
_WRAPPED = (*_TITLES, *_ABSTRACTS, "KW")
_COMMON = ("TY", "TI", "T1", *_ABSTRACTS, "KW", "AU", "A1", "ID", "DO", "AN", "LA", "PY", "UR")
_BOOKS = ("BOOK", "UNPB")
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
_DOI = re.compile(r"10\.\d+/\S+")
_ONE_HEADING = re.compile(r"[*/\d&]|--|\b(?:and|et|und)\b")
_MAX_KEYWORDS_PLUS = 10
_UNFINISHED = Message("the record breaks off before its ER line")


@dataclass(slots=True)
class _Reference:
    """The fields read since the last ER line: the lines of each tag, in the order of the tags."""

    position: str = ""
    fields: dict[str, list[str]] = field(default_factory=dict)
    tag: str = ""
    """That of the last line."""
    is_regular: bool = True
    """Whether its TY line has the two spaces that the specification asks for."""

    def first(self, *tags: str) -> str:
        """Return the first of these fields that has a text. A hyphen keeps its line break."""
        for tag in tags:
            if lines := self.fields.get(tag):
                return "".join(
                    line + ("\n" if line.endswith("-") else " ") for line in lines
                ).strip()
        return ""

    def lines(self, *tags: str) -> list[str]:
        return [line for tag in tags for line in self.fields.get(tag, ())]


def read(file: File, options: ReadOptions) -> Iterator[RawRecord | Refusal]:
    reference = _Reference()
    for number, line in file.lines():
        tag, value = _split(line, reference)
        if tag == "TY":
            if "TY" in reference.fields:
                yield file.refusal(reference.position, _UNFINISHED)
                reference = _Reference()
            reference.is_regular = line.startswith("TY  -")
        if tag == "ER":
            has_type = "TY" in reference.fields
            missing = Message("the record has no TY line")
            yield (
                _raw_record(reference, options.separator)
                if has_type
                else file.refusal(at_line(number), missing)
            )
            reference = _Reference()
        # What stands between records, such as Ovid's numbers and links, has no tag.
        elif tag := tag or reference.tag:
            reference.position = reference.position or at_line(number)
            reference.tag = tag
            lines = reference.fields.setdefault(tag, [])
            if value := value.strip():
                lines.append(value)
    if "TY" in reference.fields or reference.lines(*_WRAPPED):
        yield file.refusal(reference.position, _UNFINISHED)


def _split(line: str, reference: _Reference) -> tuple[str, str]:
    """Return a line's tag and its value. A line that goes on with the last field has no tag."""
    if line[2:6] == "  - " and line[:2].isalnum():
        return line[:2].upper(), line[6:]
    match = _TAGGED.match(line)
    if not match or not (match[1].isupper() or match[2] == "  " or not reference.is_regular):
        return "", line
    tag, value = match[1].upper(), match[3] or ""
    return ("", line) if value.strip() and _is_text(tag, value, reference) else (tag, value)


def _is_text(tag: str, value: str, reference: _Reference) -> bool:
    """Tell whether an irregular line only looks tagged, as `CT - scans` does in an abstract."""
    if reference.tag not in _WRAPPED or tag in ("TY", "KW"):
        return False  # Only long fields wrap, and no sentence goes on with these two.
    if reference.is_regular and tag not in _COMMON:
        return True  # A program that spaces its tags rightly did not write this as one.
    abstract_after_title = tag in _ABSTRACTS and reference.tag in _TITLES
    if reference.tag == "KW" or abstract_after_title:
        return False  # Keywords and titles have no full stop, so the test below can't tell.
    lines = reference.fields[reference.tag]
    in_mid_sentence = bool(lines) and lines[-1][-1] not in ".!?)]"
    # A field's value is more often one word, or a name such as `Roe, J.`
    is_prose = " " in value.strip() and "," not in value.split()[0]
    # It also starts with a capital, which only a regular record's abstract outweighs.
    in_abstract = reference.is_regular and reference.tag in _ABSTRACTS
    return in_mid_sentence and is_prose and (in_abstract or value.lstrip()[0].islower())


def _raw_record(reference: _Reference, separator: str) -> RawRecord:
    first = reference.first
    # In a chapter's record, BT is the title of the book around it.
    is_book = first("TY") in _BOOKS
    # A DOI has no space; Rayyan runs the tags that it does not know into the same line.
    doi = first("DO").partition(" ")[0]
    return RawRecord(
        reference.position,
        first("ID") or doi or first("AN"),
        first(*_TITLES) or (first("BT") if is_book else ""),
        given_abstract(first(*_ABSTRACTS)),
        first("LA"),
        [Scheme("KW", labelled(_keywords(reference, separator)))],
        metadata=_metadata(reference, doi, is_book=is_book),
    )


def _metadata(reference: _Reference, doi: str, *, is_book: bool) -> dict[str, list[str]]:
    lines = reference.lines
    host = lines(*_SOURCES) or ([] if is_book else lines("BT"))
    metadata = {
        "authors": lines("AU", "A1"),
        "source": host[:1] + lines("T3"),
        # Ovid gives the publisher's country in a second PB, and Web of Science the publisher in PU.
        "publisher": lines("PB", "PU")[:1],
        "year": _YEAR.findall(" ".join(lines("PY", "Y1", "DA")))[:1],
        "type": lines("TY")[:1],
        "link": [*map(doi_link, _DOI.findall(doi)), *lines("UR")],
        "translations": [reference.first("TT")] if "TT" in reference.fields else [],
    }
    return {name: values for name, values in metadata.items() if values}


def _keywords(reference: _Reference, separator: str) -> list[str]:
    """Return the keywords that people gave."""
    if _is_from_openalex(reference):
        return []
    written = [each for line in reference.lines("KW") for each in line.split(separator or ";")]
    if reference.first("AN").startswith("WOS:"):
        # Keywords Plus are computed. They follow the authors' keywords, in capitals.
        for _ in range(_MAX_KEYWORDS_PLUS):
            if written and written[-1] == written[-1].upper():
                written.pop()
    # A record that is indexed with `Leukemia, Myeloid, Acute` has other headings too.
    is_alone = len(written) == 1 and not separator
    if is_alone and written[0].count(",") > 1 and not _ONE_HEADING.search(written[0]):
        return written[0].split(",")
    return [heading for each in written for heading in headings(each)]


def _is_from_openalex(reference: _Reference) -> bool:
    """OpenAlex computes its keywords. Its export is known only by the order of its tags."""
    tags = " ".join(reference.fields)
    return tags.startswith("TY TI PY") and " UR DA AU" in tags and "DB" not in reference.fields
