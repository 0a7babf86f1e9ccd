"""Writing MARC: a record that came as MARC goes back as it came, but for its subjects."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Protocol

from pymarc import Field

from keyco.formats import xml
from keyco.formats.changes import compare
from keyco.formats.marc import iso2709, marc21, marcxml, unimarc
from keyco.formats.marc.fields import Edit, Heading, Marc
from keyco.formats.outputs import Output, Target
from keyco.formats.schemes import UNSPECIFIED


class _Container(Protocol):
    def parse(self, data: bytes) -> Marc: ...
    def changed(self, data: bytes, edit: Edit) -> bytes: ...
    def serialised(self, marc: Marc) -> bytes: ...


def write(outputs: Iterable[Output], target: Target) -> None:
    records = target.rendered(outputs, partial(_rendered, target=target))
    if not target.format.endswith("-xml"):
        target.stream.writelines(records)
        return
    target.stream.write(xml.DECLARATION + f'<collection xmlns="{marcxml.NAMESPACE}">\n'.encode())
    target.stream.writelines(record + b"\n" for record in records)
    target.stream.write(b"</collection>\n")


def _rendered(output: Output, target: Target) -> bytes:
    record, source = output.record, output.record.source
    dialect = unimarc if target.format.startswith(unimarc.NAME) else marc21
    container = _container(target.format)
    if source is None or not source.format.startswith(dialect.NAME):
        marc = dialect.new_record(record, record.language or target.language)
        return container.serialised(marc.edited(_edit(marc, output, UNSPECIFIED)))
    marc = _container(source.format).parse(source.data)
    edit = _edit(marc, output, source.subjects or UNSPECIFIED)
    if source.format != target.format:
        return container.serialised(marc.edited(edit))
    unchanged = edit == list(range(len(marc.fields)))
    return source.data if unchanged else container.changed(source.data, edit)


def _container(format: str) -> _Container:
    return marcxml if format.endswith("-xml") else iso2709


def _edit(marc: Marc, output: Output, scheme: str) -> Edit:
    dialect = unimarc if marc.is_unimarc else marc21
    keyphrases = output.record.keyphrases
    edit: Edit = list(range(len(marc.fields)))
    new: Iterable[Field] = ()
    if output.scores is not None:
        earlier = dialect.earlier_suggestions(marc)
        edit = [place for place in range(len(marc.fields)) if place not in earlier]
        scored = list(zip(keyphrases, output.scores, strict=True))
        new = dialect.suggestions(marc.edited(edit), scored)
    elif output.indexed:
        headings = [h for h in dialect.headings(marc) if h.scheme == scheme and (h.label or h.uri)]
        kept, added = compare([(h.label, h.uri) for h in headings], keyphrases)
        edit = _without(marc, [h for h, keep in zip(headings, kept, strict=True) if not keep])
        new = (dialect.subject_field(keyphrase, scheme) for keyphrase in added)
    tags = [field.tag for field in marc.edited(edit).fields]
    for field in new:
        place = _place(tags, field.tag)
        edit.insert(place, field)
        tags.insert(place, field.tag)
    return edit


def _without(marc: Marc, dropped: Sequence[Heading]) -> Edit:
    parts: dict[int, set[int | None]] = {}
    for heading in dropped:
        parts.setdefault(heading.place, set()).add(heading.part)
    edit: Edit = []
    for place, field in enumerate(marc.fields):
        if place not in parts:
            edit.append(place)
        elif None not in parts[place]:
            rest = [each for part, each in enumerate(field.subfields) if part not in parts[place]]
            if any(subfield.code == "a" for subfield in rest):
                edit.append(Field(field.tag, field.indicators, rest))
    return edit


def _place(tags: Sequence[str], new: str) -> int:
    """Place a field after the last of the nearest tag below, since not all records are sorted."""
    below = [(tag, place) for place, tag in enumerate(tags, 1) if tag <= new]
    return max(below, default=("", len(tags)))[1]
