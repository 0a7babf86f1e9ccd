"""CSV and TSV, with whichever separator the header shows."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import islice

from keyco.formats.entries import ReadOptions, Refusal
from keyco.formats.files import MAX_LINE_LENGTH, File
from keyco.formats.outputs import Output, Target
from keyco.formats.raw_records import RawRecord
from keyco.formats.tabular.cell_lists import joined
from keyco.formats.tabular.columns import HEADER_WITHIN, find_header, header_quality
from keyco.formats.tabular.formulas import guarded
from keyco.formats.tabular.rows import MACHINE_MADE, Row, read_rows

SEPARATORS = ",;\t|"

_HEADER = ("id", "title", "abstract", "language", MACHINE_MADE, "keyphrases", "uris")

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH))


def read(file: File, options: ReadOptions) -> Iterator[RawRecord | Refusal]:
    separator = max(SEPARATORS, key=lambda each: _quality(file, each, options))
    return read_rows(rows(file, separator), file, options)


def rows(file: File, separator: str) -> Iterator[Row]:
    """Yield a file's rows. One that cannot be parsed comes with its fault."""
    # Many programs write tab-separated text with no quoting, where a quote is just a quote.
    literal = separator == "\t" and _has_stray_quotes(file)
    return _parsed(file.raw_lines(newline=""), separator, literal=literal)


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
        "" if output.scores is None else "yes",
        joined(keyphrase.label or keyphrase.uri for keyphrase in record.keyphrases),
        joined(uris) if any(uris) else "",
    )


def _quality(file: File, separator: str, options: ReadOptions) -> tuple[int, int]:
    filled = (row for row in _parsed(file.raw_lines(newline=""), separator) if any(row.cells))
    columns = find_header([row.cells for row in islice(filled, HEADER_WITHIN)], options)[1]
    return header_quality(columns)


def _has_stray_quotes(file: File) -> bool:
    sample = islice(_parsed(file.raw_lines(newline=""), "\t"), 1000)
    return any(row.fault and not row.unended for row in sample) and file.head[:1] != '"'


def _parsed(lines: Iterable[str], separator: str, *, literal: bool = False) -> Iterator[Row]:
    first = last = ""

    def remembered() -> Iterator[str]:
        nonlocal first, last
        for line in lines:
            first, last = first or line, line
            yield line.lstrip("\ufeff").rstrip("\x1a")

    reader = csv.reader(
        remembered(),
        delimiter=separator,
        quoting=csv.QUOTE_NONE if literal else csv.QUOTE_MINIMAL,
        strict=True,
        skipinitialspace=True,
    )
    while True:
        start, cells, fault = reader.line_num + 1, [], ""
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            fault = f"a quote is misplaced or left open, up to line {reader.line_num} ({error})"
        unended = not last.endswith(("\n", "\r"))
        # Where every cell is quoted, even an empty last one has its quotes.
        if unended and first.rstrip().endswith('"') and last.endswith(f'"{separator}'):
            cells = cells[:-1]
        yield Row(f"line {start}", cells, fault, unended)
