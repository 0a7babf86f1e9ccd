"""The statements of a JSON-LD file. A remote context is never fetched."""

import json
from collections.abc import Iterator, Sequence

from pyoxigraph import Quad, RdfFormat, parse

from keyco.formats.entries import Unreadable, at_line
from keyco.formats.files import File
from keyco.formats.skos.triples import BASE
from keyco.messages import Message

MAX_DEPTH = 100
"""The parser's time grows with the square of the depth."""

_TOO_DEEP = Message("its objects are nested over {limit} deep, the limit", limit=MAX_DEPTH)


def json_ld(file: File) -> Iterator[Quad]:
    with file.open_text() as stream:
        text = stream.read()
    try:
        json.loads(text, object_pairs_hook=_checked)
        yield from parse(text, RdfFormat.JSON_LD, base_iri=BASE, lenient=True)
    except RecursionError as error:
        raise Unreadable(_TOO_DEEP) from error
    except (json.JSONDecodeError, SyntaxError) as error:
        cause = Message("the JSON-LD is malformed or breaks off ({cause})", cause=error.msg)
        raise Unreadable(cause, at_line(error.lineno or 1)) from error


def _checked(members: Sequence[tuple[str, object]]) -> tuple[int]:
    """Refuse an object that names a remote context or is too deep, and give its depth for it."""
    for key, value in members:
        if key in ("@context", "@import"):
            for context in value if isinstance(value, list) else [value]:
                if isinstance(context, str):
                    raise Unreadable(
                        Message(
                            "its context is in {context}, and keyco fetches nothing; put "
                            "the context in the file, or export the thesaurus as Turtle or "
                            "RDF/XML",
                            context=context[:200],
                        )
                    )
    depth = 1 + _depth([value for _, value in members])
    if depth > MAX_DEPTH:
        raise Unreadable(_TOO_DEEP)
    return (depth,)


def _depth(value: object) -> int:
    if isinstance(value, list):
        return max(map(_depth, value), default=0)
    return int(value[0]) if isinstance(value, tuple) else 0
