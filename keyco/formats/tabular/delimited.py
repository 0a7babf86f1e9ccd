"""CSV and TSV, with whichever delimiter the header shows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from keyco.formats.entries import ReadOptions, Refusal
from keyco.formats.files import MAX_LINE_LENGTH, File
from keyco.formats.outputs import Output, Target
from keyco.formats.raw_records import RawRecord
from keyco.formats.tabular.cell_lists import joined
from keyco.formats.tabular.columns import MACHINE_MADE
from keyco.formats.tabular.formulas import guarded
from keyco.formats.tabular.headers import HEADER_WITHIN, known_names
from keyco.formats.tabular.records import read_sheet
from keyco.formats.tabular.rows import Row, Sheet
from keyco.messages import Message

DELIMITERS = ",;\t|"

_HEADER = ("id", "title", "abstract", "language", MACHINE_MADE, "keyphrases", "uris")

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH))


def read(file: File, options: ReadOptions) -> Iterator[RawRecord | Refusal]:
    delimiter = max(DELIMITERS, key=lambda each: _fit(file, each, options))
    return read_sheet(Sheet(rows(file, delimiter), delimiter=delimiter), file, options)


def rows(file: File, delimiter: str) -> Iterator[Row]:
    """Yield a file's rows. One that cannot be parsed comes with its fault."""
    # Many programs write tab-separated text with no quoting, where a quote is just a quote.
    literal = delimiter == "\t" and _has_stray_quotes(file)
    width = 0
    for row, lines in _parsed(file.raw_lines(newline=""), delimiter, literal=literal):
        if row.lines > 1 and (row.fault or _are_whole_rows(lines, delimiter, width)):
            yield from _swallowed(lines, row.number, delimiter, width)
        else:
            width = len(row.cells) or width
            yield row


def write(outputs: Iterable[Output], target: Target) -> None:
    # Excel needs the byte-order mark to read UTF-8.
    text = io.TextIOWrapper(target.stream, "utf-8-sig", newline="")
    separator = "\t" if target.format == "tsv" else ","
    writer = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL)
    writer.writerow(_HEADER)
    writer.writerows(map(guarded, _cells(output, target.language)) for output in outputs)
    text.detach()


def _cells(output: Output, language: str) -> tuple[str, ...]:
    record = output.record
    uris = [keyphrase.uri for keyphrase in record.keyphrases]
    return (
        record.id,
        record.title,
        record.abstract,
        record.language or language,
        "yes" if record.provenance else "",
        joined(keyphrase.label or keyphrase.uri for keyphrase in record.keyphrases),
        joined(uris) if any(uris) else "",
    )


def _fit(file: File, delimiter: str, options: ReadOptions) -> tuple[int, int]:
    """Rate a delimiter by the known names in a header, then by the rows of one same width."""
    if delimiter != "," and delimiter not in file.head:
        return 0, 0
    parsed = (row for row, _ in _parsed(file.raw_lines(newline=""), delimiter))
    below = (row for row in parsed if row.number >= (options.header_row or 0) and not row.is_empty)
    first = list(islice(below, HEADER_WITHIN))
    widths = Counter(len(row.cells) for row in first)
    regular = max((count * min(width - 1, 3) for width, count in widths.items()), default=0)
    heads = first[:1] if options.header_row else first
    known = max((known_names(row, options) for row in heads if len(row.cells) > 1), default=0)
    if not known and first and known_names(first[0], options):
        return 1, 0  # A table of one column
    return known, regular


def _has_stray_quotes(file: File) -> bool:
    sample = islice(_parsed(file.raw_lines(newline=""), "\t"), 1000)
    return file.head[:1] != '"' and any(row.fault and not row.unended for row, _ in sample)


def _are_whole_rows(lines: Sequence[str], delimiter: str, width: int) -> bool:
    """Tell whether two stray quotes have made one cell of lines that each have a row's cells."""
    between_cells = re.compile(rf"{re.escape(delimiter)}(?! )")
    return (
        width > 1
        and sum(line.count('"') for line in lines) == 2
        and all(len(between_cells.findall(line)) == width - 1 for line in lines)
    )


def _swallowed(lines: Sequence[str], first: int, delimiter: str, width: int) -> Iterator[Row]:
    """Refuse the line that leaves a quote open, and read each that it ran over by itself."""
    count, last = len(lines) - 1, first + len(lines) - 1
    fault = (
        Message(
            "a quote is left open, and swallowed {count} rows, up to line {last}; each was "
            "read again by itself",
            count=count,
            last=last,
        )
        if count > 1
        else Message(
            "a quote is left open, and swallowed line {last}, which was read again by itself",
            last=last,
        )
    )
    yield Row(first, [], fault)
    for number, line in enumerate(lines[1:], first + 1):
        for row, _ in _parsed([line], delimiter):
            row.number = number
            if not row.is_empty and (row.fault or len(row.cells) != width):
                row.fault = Message(
                    "it is no whole row, and follows the quote left open on line {first}",
                    first=first,
                )
            yield row


def _parsed(
    lines: Iterable[str], delimiter: str, *, literal: bool = False
) -> Iterator[tuple[Row, list[str]]]:
    """Yield each row with the lines that it was parsed from."""
    taken: list[str] = []

    def remembered() -> Iterator[str]:
        for line in lines:
            taken.append(line.lstrip("\ufeff").rstrip("\x1a"))
            yield taken[-1]

    reader = csv.reader(
        remembered(),
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if literal else csv.QUOTE_MINIMAL,
        strict=True,
        skipinitialspace=True,
    )
    all_quoted = None
    while True:
        start = reader.line_num + 1
        taken = []
        cells, fault = [], ""
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            fault = Message("a quote is misplaced or left open ({cause})", cause=error)
        last = taken[-1]
        unended = not last.endswith(("\n", "\r"))
        quoted = last.endswith(('"', '"\n', '"\r\n', '"\r'))
        all_quoted = quoted if all_quoted is None else all_quoted
        # Where every cell is quoted, even an empty last one has its quotes.
        if unended and all_quoted and last.endswith(f'"{delimiter}'):
            cells = cells[:-1]
        yield Row(start, cells, fault, unended, quoted, len(taken)), taken
