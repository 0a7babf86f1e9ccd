"""Excel workbooks: every visible sheet that has a header."""

import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from typing import BinaryIO

from openpyxl import Workbook, load_workbook
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._read_only import ReadOnlyWorksheet

from keyco.formats.archives import Allowance
from keyco.formats.entries import ReadOptions, Refusal, Unreadable
from keyco.formats.files import File
from keyco.formats.raw_records import RawRecord
from keyco.formats.tabular.records import read_sheet
from keyco.formats.tabular.rows import Row, Sheet
from keyco.messages import Message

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
    """Read the sheets. One of notes, with no header, is only refused if no other has records."""
    headless: list[Refusal] = []
    understood = False
    with opened(file) as (sheets, unread):
        for sheet in sheets:
            for item in read_sheet(sheet, file, options):
                if isinstance(item, Refusal) and item.table:
                    headless.append(item)
                    unread.append(sheet.name)
                    continue
                understood = True
                if item.table:
                    item.table.unread_sheets = unread
                yield item
    if headless and not understood:
        yield max(headless, key=lambda item: len(item.table.columns.found) if item.table else 0)


@contextmanager
def opened(file: File) -> Iterator[tuple[list[Sheet], list[str]]]:
    """Give a workbook's visible sheets, and the names of the hidden ones."""
    try:
        with file.open() as stream, closing(_workbook(file, stream)) as workbook:
            sheets = [each for each in workbook.worksheets if isinstance(each, ReadOnlyWorksheet)]
            yield (
                [
                    Sheet(_rows(each), each.title)
                    for each in sheets
                    if each.sheet_state == "visible"
                ],
                [each.title for each in sheets if each.sheet_state != "visible"],
            )
    except _DAMAGE as error:
        size = file.path.stat().st_size
        cause = Message("the workbook is damaged, breaks off or is not xlsx ({cause})", cause=error)
        raise Unreadable(cause, Message("byte {size:,}", size=size)) from error


def _workbook(file: File, stream: BinaryIO) -> Workbook:
    Allowance(file).spend(size=sum(part.file_size for part in zipfile.ZipFile(stream).infolist()))
    # openpyxl warns of styles and extensions that it leaves out, none of which is read here.
    with warnings.catch_warnings(action="ignore"):
        return load_workbook(stream, read_only=True, data_only=True)


def _rows(sheet: ReadOnlyWorksheet) -> Iterator[Row]:
    sheet.reset_dimensions()  # Many programs state a wrong size.
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        yield Row(number, [_text(value) for value in values])


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return "" if value is None else unescape(str(value))
