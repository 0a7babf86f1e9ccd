"""What changes in a record when it is indexed or given suggestions: subjects, and nothing else."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date

from pymarc import Field, Subfield

from keyco.formats.changes import compare, renamed_from
from keyco.formats.marc import links
from keyco.formats.marc.coding import label_as_coded, scheme_name, subject_field
from keyco.formats.marc.dialects import DIALECTS
from keyco.formats.marc.fields import Edit, Marc, data_field, with_fields
from keyco.formats.marc.headings import Heading, relabelled
from keyco.formats.marc.links import Changes
from keyco.formats.marc.subjects import catalogued
from keyco.formats.raw_records import keyed_subject
from keyco.formats.schemes import scheme_code
from keyco.formats.xml import writable
from keyco.keyphrases import Keyphrase, label_key, tidy


def with_suggestions(marc: Marc, scored: Iterable[tuple[Keyphrase, float]], made_on: date) -> Edit:
    """Put suggestions in the place of keyco's earlier ones, but none that the record has."""
    dialect = DIALECTS[marc.dialect]
    edit = _applied(marc, dict.fromkeys(dialect.earlier_suggestions(marc)))
    rest = marc.edited(edit)
    present = _Headings(dialect.headings(rest))
    fields = [(subject_field(k, dialect), score) for k, score in scored if not present.find(k)]
    return with_fields(marc, edit, dialect.suggested(rest, fields, made_on))


def with_indexing(
    marc: Marc,
    keyphrases: Sequence[Keyphrase],
    schemes: Collection[str],
    read_as: Mapping[str, str],
    given: Collection[str] = (),
) -> Edit:
    """Give the record the keyphrases, in the place of its headings in those schemes.

    They also replace the uncontrolled keywords that keyco had `given` it, named by their keys.
    """
    dialect = DIALECTS[marc.dialect]
    generated = dialect.machine_made(marc)
    own = [
        each
        for each in catalogued(marc, generated)
        if _is_in(each, schemes)
        or (each.subfield is not None and label_key(each.keyphrase.label) in given)
    ]
    own = list(_as_read(own, read_as))
    labels, new = _new_labels(own, keyphrases)
    changes = _rewritten(marc, labels)
    if keyphrases and not (changes or new):
        return list(range(len(marc.fields)))
    # A review settles keyco's suggestions: those that it accepted are written as a person's.
    changes |= dict.fromkeys(dialect.earlier_suggestions(marc))
    others = _Headings(each for each in dialect.headings(marc) if each.place not in changes)
    fields = []
    for keyphrase in new:
        found = others.find(keyphrase)
        if found is None or (found.place in generated and found.subfield is not None):
            field = subject_field(keyphrase, dialect)
            fields.append(data_field(field.tag, field.indicators, *field.subfields))
        elif found.place in generated:
            changes[found.place] = links.without_provenance(marc, marc.fields[found.place])
    return with_fields(marc, _applied(marc, changes, {each.place for each in own}), fields)


class _Headings:
    """Finds a keyphrase among headings: by its URI, or by its label in its own scheme."""

    def __init__(self, headings: Iterable[Heading]) -> None:
        self._by_key: dict[tuple[str, str], Heading] = {}
        for heading in headings:
            each = heading.keyphrase
            self._by_key[each.scheme, label_key(each.label)] = heading
            if each.uri:
                self._by_key["uri", each.uri] = heading

    def find(self, keyphrase: Keyphrase) -> Heading | None:
        if found := self._by_key.get(("uri", keyphrase.uri)):
            return found
        found = self._by_key.get((scheme_code(keyphrase.scheme), label_key(keyphrase.label)))
        is_homonym = found and found.keyphrase.uri and keyphrase.uri
        return found if keyphrase.label and not is_homonym else None


def _is_in(heading: Heading, schemes: Collection[str]) -> bool:
    field = heading.keyphrase.marc_field
    return scheme_code(heading.scheme) in schemes or (
        field is not None and scheme_name(field) in schemes
    )


def _as_read(headings: Iterable[Heading], read_as: Mapping[str, str]) -> Iterator[Heading]:
    """Give headings the labels under which they were imported, and skip those that were not.

    No indexer saw such a heading, so none has dropped it.
    """
    for heading in headings:
        label = read_as.get(tidy(heading.keyphrase.label))
        if label is None:
            yield heading
        elif label:
            yield heading._replace(keyphrase=replace(heading.keyphrase, label=label))


def _new_labels(
    headings: Sequence[Heading], keyphrases: Sequence[Keyphrase]
) -> tuple[dict[Heading, str], list[Keyphrase]]:
    """Return the headings that are renamed, or dropped (no label); and the new keyphrases."""
    kept, new = compare([heading.keyphrase for heading in headings], keyphrases)
    labels: dict[Heading, str] = {}
    keyed = [keyed_subject(heading.keyphrase) for heading in headings]
    renamings = renamed_from([old.label for _, old in keyed], keyphrases)
    placed = set()
    for heading, keep, (key, _), candidates in zip(headings, kept, keyed, renamings, strict=True):
        same = (
            each
            for each in candidates
            if each.key == key or (not keep and _was_heading(heading, each))
        )
        renamed = next(same, None)
        if renamed is not None:
            labels[heading] = writable(renamed.label)
            placed.add(renamed)
        elif not keep:
            labels[heading] = ""
    return labels, [each for each in new if each not in placed]


def _was_heading(heading: Heading, keyphrase: Keyphrase) -> bool:
    """Tell a keyphrase that was this heading from one that this heading was merged into."""
    old = heading.keyphrase
    if heading.subfield is not None:
        return not (keyphrase.scheme or keyphrase.uri or keyphrase.parts)
    same_text = label_key(label_as_coded(keyphrase)) == label_key(old.label)
    return same_text and old.scheme == scheme_code(keyphrase.scheme) and not old.uri


def _rewritten(marc: Marc, labels: dict[Heading, str]) -> Changes:
    changes: Changes = {}
    keywords: dict[int, dict[int, str]] = {}
    for heading, label in labels.items():
        field = marc.fields[heading.place]
        if heading.subfield is not None:
            keywords.setdefault(heading.place, {})[heading.subfield] = label
        elif label:
            syntax = DIALECTS[marc.dialect].syntax(field.tag)
            subfields = relabelled(field.subfields, syntax, heading.keyphrase.parts, label)
            changes[heading.place] = data_field(
                field.tag, field.indicator1 + field.indicator2, *subfields
            )
        else:
            changes[heading.place] = None
    for place, values in keywords.items():
        field = marc.fields[place]
        rest = [
            Subfield(code, values.get(number, value))
            for number, (code, value) in enumerate(field.subfields)
            if values.get(number) != ""
        ]
        changes[place] = Field(field.tag, field.indicators, rest) if "a" in dict(rest) else None
    return changes


def _applied(marc: Marc, changes: Changes, kept: Collection[int] = ()) -> Edit:
    if changes:
        changes = links.with_linked_fields(marc, changes, kept)
    fields = (changes.get(place, place) for place in range(len(marc.fields)))
    return [field for field in fields if field is not None]
