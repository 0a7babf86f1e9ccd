"""Writing MARC: a record that came as MARC goes back as it came, but for what was changed."""

from collections.abc import Collection, Iterable
from functools import partial
from typing import Protocol

from keyco.errors import KeycoError
from keyco.formats import xml
from keyco.formats.marc import iso2709, marcxml, unimarc
from keyco.formats.marc.corrections import with_corrections
from keyco.formats.marc.edits import with_indexing, with_suggestions
from keyco.formats.marc.fields import UNIMARC, Edit, Marc
from keyco.formats.marc.new_records import new_record
from keyco.formats.marc.subjects import catalogued
from keyco.formats.outputs import Output, Target
from keyco.keyphrases import label_key
from keyco.messages import Message
from keyco.records import Source


class _Container(Protocol):
    def parse(self, data: bytes, *, strict: bool = True) -> Marc: ...
    def changed(self, data: bytes, edit: Edit) -> bytes: ...
    def serialised(self, marc: Marc) -> bytes: ...


def write(outputs: Iterable[Output], target: Target) -> None:
    records = target.rendered(outputs, partial(_rendered, target=target))
    if not target.format.endswith("-xml"):
        target.stream.writelines(records)
        return
    target.stream.write(xml.DECLARATION + f'<collection xmlns="{marcxml.NAMESPACE}">\n'.encode())
    target.stream.writelines(marcxml.in_namespace(record) + b"\n" for record in records)
    target.stream.write(b"</collection>\n")


def uncontrolled_keywords(source: Source | None) -> set[str]:
    """Return the label keys of a MARC record's keywords, for `Target.given_keywords`."""
    if source is None or "marc" not in source.format:
        return set()
    headings = catalogued(_container(source.format).parse(source.data, strict=False), ())
    return {label_key(each.keyphrase.label) for each in headings if each.subfield is not None}


def _rendered(output: Output, target: Target) -> bytes:
    source = output.record.source
    container = _container(target.format)
    if source is None or not source.format.startswith(target.format.removesuffix("-xml")):
        return _created(output, target)
    same_container = source.format == target.format
    # Text that keeps its bytes need not be readable.
    marc = _container(source.format).parse(source.data, strict=not same_container)
    given = target.given_keywords.get(output.record.id, ())
    edit = _edit(marc, output, target.replaced_schemes(source), given)
    edit = with_corrections(marc, edit, output.record, target.language)
    if not same_container:
        return container.serialised(marc.edited(edit))
    unchanged = edit == list(range(len(marc.fields)))
    return source.data if unchanged else container.changed(source.data, edit)


def _created(output: Output, target: Target) -> bytes:
    record, source = output.record, output.record.source
    if target.format.startswith(UNIMARC):
        raise KeycoError(Message("it did not come as UNIMARC, so it cannot go back as UNIMARC"))
    organisations: Collection[str] = ()
    if source is not None and source.format.startswith(UNIMARC):
        original = _container(source.format).parse(source.data, strict=False)
        organisations = unimarc.organisations(original)
    marc = new_record(record, record.language or target.language, organisations)
    data = _container(target.format).serialised(marc.edited(_edit(marc, output, ())))
    target.on_created(record.id)
    return data


def _container(format: str) -> _Container:
    return marcxml if format.endswith("-xml") else iso2709


def _edit(
    marc: Marc, output: Output, schemes: Collection[str], given: Collection[str] = ()
) -> Edit:
    record = output.record
    edit: Edit = list(range(len(marc.fields)))
    if output.indexed:
        read_as = record.source.read_as if record.source else {}
        edit = with_indexing(marc, output.chosen, schemes, read_as, given)
    if made := record.provenance:
        scored = zip(record.keyphrases, made.scores, strict=True)
        further = with_suggestions(marc.edited(edit), scored, made.made_on)
        edit = [edit[field] if isinstance(field, int) else field for field in further]
    return edit
