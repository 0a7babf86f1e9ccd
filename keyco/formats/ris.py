"""RIS, as reference managers and bibliographic databases export it."""

import re
from collections.abc import Iterator

from rispy import RisParser  # type: ignore[import-untyped]

from keyco.formats.entries import ReadOptions, Refusal
from keyco.formats.files import File
from keyco.formats.raw_records import RawRecord, Scheme, given_abstract, labelled

_TAGGED = re.compile(r"\s*([A-Z][A-Z0-9])[ \t\xa0]{1,3}[-–—](?:\s(.*))?$")
_TAGS = ["TI", "T1", "CT", "BT", "AB", "N2", "KW", "ID", "DO", "AN", "LA"]
_PARSER = RisParser(
    mapping={tag: tag for tag in ("TY", *_TAGS)}, list_tags=_TAGS, skip_unknown_tags=True
)
_UNFINISHED = "the record breaks off before its ER line"


def read(file: File, options: ReadOptions) -> Iterator[RawRecord | Refusal]:
    # rispy reads a whole file at once and drops an unfinished record, so it gets one at a time.
    lines: list[str] = []
    position = ""
    for number, line in file.lines():
        tag, line = _regular(line)
        if tag == "TY":
            if lines:
                yield file.refusal(position, _UNFINISHED)
            lines, position = [line], f"line {number}"
        elif lines:
            lines.append(line)
        if tag == "ER":
            yield (
                _raw_record(lines, position)
                if lines
                else file.refusal(f"line {number}", "the record has no TY line")
            )
            lines = []
    if lines:
        yield file.refusal(position, _UNFINISHED)


def _regular(line: str) -> tuple[str, str]:
    """Return a line's tag, and the line spaced as the specification has it."""
    match = _TAGGED.match(line)
    return (match[1], f"{match[1]}  - {match[2] or ''}") if match else ("", line)


def _raw_record(lines: list[str], position: str) -> RawRecord:
    (fields,) = _PARSER.parse("\n".join(lines))

    def first(*tags: str) -> str:
        return next(filter(None, (" ".join(fields.get(tag, ())).strip() for tag in tags)), "")

    # In a chapter's record, BT is the title of the book around it.
    title = first("TI", "T1", "CT") or (first("BT") if fields["TY"] in ("BOOK", "UNPB") else "")
    labels = (label for line in fields.get("KW", ()) for label in line.split(";"))
    # MEDLINE, Embase and ERIC put a star before a record's major subjects.
    keywords = labelled(label.strip().removeprefix("*") for label in labels)
    # A DOI has no space; Rayyan runs the tags that it does not know into the same line.
    identifier = first("ID") or first("DO").partition(" ")[0] or first("AN")
    abstract = given_abstract(first("AB", "N2"))
    return RawRecord(position, identifier, title, abstract, first("LA"), [Scheme("KW", keywords)])
