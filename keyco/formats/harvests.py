"""OAI-PMH and SRU replies, which give a long list of records one page at a time."""

import mmap
import re
from collections.abc import Collection

from keyco.formats.entries import Page
from keyco.formats.files import File

_REPLY = re.compile(r"<(?:\w+:)?(?:OAI-PMH|searchRetrieveResponse)[\s>]")
_HEADER = re.compile(rb"<(?:\w+:)?header(\s[^<>]*)?>\s*<(?:\w+:)?identifier")
_SRU_RECORD = re.compile(rb"<(?:\w+:)?recordData[\s>]")
_TOTAL = re.compile(rb"""completeListSize\s*=\s*["'](\d{1,15})""")
_SRU_TOTAL = re.compile(rb"numberOfRecords>\s*(\d{1,15})")
_NEXT = re.compile(rb"<(?:\w+:)?resumptionToken(?:\s[^<>]*)?(?<!/)>\s*[^\s<]")
_END_LENGTH = 2**14


def page_of(file: File) -> Page | None:
    """Return the page that a file is, whatever the format of its records, if it is a reply."""
    if not _REPLY.search(file.head, 0, _END_LENGTH):
        return None
    with (
        file.path.open("rb") as stream,
        mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as data,
    ):
        start, end = data[:_END_LENGTH], data[-_END_LENGTH:]
        if total := _SRU_TOTAL.search(start):
            return Page(file.name, len(_SRU_RECORD.findall(data)), 0, int(total[1]))
        headers = _HEADER.findall(data)
    deleted = sum(b"deleted" in attributes for attributes in headers)
    length = int(total[1]) if (total := _TOTAL.search(end)) else None
    return Page(file.name, len(headers), deleted, length, has_next=bool(_NEXT.search(end)))


def is_partial(pages: Collection[Page]) -> bool:
    """Tell whether some pages of their list are missing."""
    if total := max((page.total or 0 for page in pages), default=0):
        return sum(page.records for page in pages) < total
    return bool(pages) and all(page.has_next for page in pages)
