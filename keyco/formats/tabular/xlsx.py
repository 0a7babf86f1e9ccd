"""Excel workbooks: every visible sheet that has a header."""

import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from typing import BinaryIO

from openpyxl import Workbook, load_workbook
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._read_only import ReadOnlyWorksheet

from keyco.formats.archives import Allowance
from keyco.formats.entries import ReadOptions, Refusal, Unreadable
from keyco.formats.files import File
from keyco.formats.raw_records import RawRecord
from keyco.formats.tabular.rows import Row, read_rows

# openpyxl lets through whatever its zip and XML parsers raise.
_DAMAGE = (
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    SyntaxError,
    TypeError,
    ValueError,
    zipfile.BadZipFile,
    zlib.error,
)


def read(file: File, options: ReadOptions) -> Iterator[RawRecord | Refusal]:
    try:
        with file.open() as stream, closing(_workbook(file, stream)) as workbook:
            yield from _sheets(workbook, file, options)
    except _DAMAGE as error:
        size = file.path.stat().st_size
        cause = f"the workbook is damaged, breaks off or is not xlsx ({error})"
        raise Unreadable(cause, f"byte {size:,}") from error


def _workbook(file: File, stream: BinaryIO) -> Workbook:
    Allowance(file).spend(size=sum(part.file_size for part in zipfile.ZipFile(stream).infolist()))
    # openpyxl warns of styles and extensions that it leaves out, none of which is read here.
    with warnings.catch_warnings(action="ignore"):
        return load_workbook(stream, read_only=True, data_only=True)


def _sheets(workbook: Workbook, file: File, options: ReadOptions) -> Iterator[RawRecord | Refusal]:
    """Read the sheets. One of notes, with no header, is only reported if no other has records."""
    headless: list[Refusal] = []
    understood = False
    for sheet in workbook.worksheets:
        if isinstance(sheet, ReadOnlyWorksheet) and sheet.sheet_state == "visible":
            for item in read_rows(_rows(sheet), file, options):
                if isinstance(item, Refusal) and item.columns:
                    headless.append(item)
                else:
                    understood = True
                    yield item
    if headless and not understood:
        yield max(headless, key=lambda item: len(item.columns.found) if item.columns else 0)


def _rows(sheet: ReadOnlyWorksheet) -> Iterator[Row]:
    sheet.reset_dimensions()  # Many programs state a wrong size.
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        yield Row(f"sheet {sheet.title}, row {number}", [_text(value) for value in values])


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return "" if value is None else unescape(str(value))
