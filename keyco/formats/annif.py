"""Annif's corpus of short texts: on each line a text, a tab, and URIs in angle brackets."""

from collections.abc import Iterator

from keyco.errors import KeycoError
from keyco.formats.cleaning import as_uri
from keyco.formats.entries import ReadOptions, Refusal, at_line
from keyco.formats.files import File
from keyco.formats.plain_text import title_and_abstract
from keyco.formats.raw_records import RawRecord, Scheme
from keyco.messages import Message


def read(file: File, options: ReadOptions) -> Iterator[RawRecord | Refusal]:
    for number, line in enumerate(file.raw_lines(), 1):
        try:
            if line.strip():
                yield _raw_record(line, at_line(number))
        except KeycoError as error:
            yield file.refusal(at_line(number), error)


def _raw_record(line: str, position: str) -> RawRecord:
    text, tab, uris = line.partition("\t")
    if not tab:
        raise KeycoError(Message("it has no tab after its text"))
    if line.endswith((" ", "\t")):
        raise KeycoError(Message("the file breaks off in this line"))
    scheme = Scheme("uris", listed_uris(uris))
    return RawRecord(position, "", *title_and_abstract(text), schemes=[scheme])


def listed_uris(text: str) -> list[tuple[str, str]]:
    """Read URIs that white space separates."""
    uris = text.replace("><", "> <").split()
    for uri in uris:
        if not (uri.endswith(">") if uri.startswith("<") else as_uri(uri)):
            raise KeycoError(Message("{uri!r} is not a whole URI", uri=uri[:80]))
    return [("", uri) for uri in uris]
