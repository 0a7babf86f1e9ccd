"""Bringing a MARC record's id, language, title and abstract into line with the record as it is."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from pymarc import Field, Indicators, Subfield

from keyco.formats.changes import reading_language, same_in_ascii, same_text
from keyco.formats.marc import marc21, unimarc
from keyco.formats.marc.dialects import DESCRIPTIVE_FIELDS
from keyco.formats.marc.fields import Edit, Marc, control_field, data_field, readable, with_fields
from keyco.formats.multilingual import describe, in_language
from keyco.formats.xml import writable
from keyco.records import Record
from keyco.text.languages import bibliographic_code, stated_language

_PUNCTUATION = " .,:;=/"
_CLOSING = re.compile(r" ?[/:;=,]$|(?<!\.)\.$")


class _Correction(NamedTuple):
    replaced: Mapping[int, Sequence[Field]]
    """The fields that take the place of each of some fields."""
    added: Sequence[Field] = ()


def with_corrections(marc: Marc, edit: Edit, record: Record, language: str) -> Edit:
    """Extend an edit of the subjects. A record that says what its source says gains nothing."""
    dialect = DESCRIPTIVE_FIELDS[marc.dialect]
    titles, abstracts = dialect.titles(marc), dialect.abstracts(marc)
    stated = dialect.language(marc)
    wanted = reading_language(
        record, language, lambda tag: describe(titles, abstracts, tag, stated)
    )
    title, abstract, found = describe(titles, abstracts, wanted, stated)
    corrections = []
    if (number := marc.control("001")).strip() and not same_text(number, record.id):
        corrections.append(_id(marc, number, writable(record.id)))
    if stated_language(found) not in ("", record.language) and record.language:
        corrections.append(_language(marc, stated, bibliographic_code(record.language)))
    if _differs(title, record.title):
        corrections.append(_title(marc, title, writable(record.title)))
    if _differs(abstract, record.abstract):
        tag = in_language(titles, wanted, stated)[0]
        summaries = in_language(abstracts, wanted, tag, stated)[1]
        corrections.append(_abstract(marc, summaries, writable(record.abstract)))
    if not corrections:
        return edit
    replaced = {place: fields for each in corrections for place, fields in each.replaced.items()}
    edit = [new for f in edit for new in (replaced.get(f, [f]) if isinstance(f, int) else [f])]
    return with_fields(marc, edit, (field for each in corrections for field in each.added))


def _differs(found: str, stored: str) -> bool:
    """Characters that keyco cannot read keep their bytes, whatever it once took them for."""
    return not (same_in_ascii if "\ufffd" in found else same_text)(found, stored)


def _places(marc: Marc, *tags: str) -> list[int]:
    return [place for place, field in enumerate(marc.fields) if field.tag in tags]


def _id(marc: Marc, old: str, new: str) -> _Correction:
    replaced = {_places(marc, "001")[0]: [control_field("001", new)]}
    return _Correction(replaced, [data_field("035", "  ", ("a", old))])


def _language(marc: Marc, old: str, new: str) -> _Correction:
    replaced = {}
    for place in _places(marc, *(["101"] if marc.is_unimarc else ["008", "041"])):
        field = marc.fields[place]
        if not field.control_field:
            subfields = [Subfield("a", new) if s == ("a", old) else s for s in field.subfields]
            replaced[place] = [Field(field.tag, field.indicators, subfields)]
        elif (data := field.data or "")[35:38] == old:
            replaced[place] = [control_field("008", data[:35] + new + data[38:])]
    return _Correction(replaced)


def _title(marc: Marc, old: str, new: str) -> _Correction:
    dialect = DESCRIPTIVE_FIELDS[marc.dialect]

    def titles(field: Field) -> list[str]:
        return [text for _, text in dialect.titles(Marc(marc.leader, [field]))]

    main, codes = ("200", "aehi") if marc.is_unimarc else ("245", "abknps")
    place = next((place for place, field in enumerate(marc.fields) if old in titles(field)), None)
    if place is None:
        added = data_field(main, "1 " if marc.is_unimarc else "00", ("a", new))
        return _Correction({}, [added] if new else [])
    field = marc.fields[place]
    if titles(field)[0] != old:  # A parallel title
        subfields = [
            Subfield("d", new)
            if code == "d" and readable(value).endswith(old)
            else Subfield(code, value)
            for code, value in field.subfields
        ]
        return _Correction({place: [Field(field.tag, field.indicators, subfields)]})
    corrected = _retitled(field, new, codes, in_parts=True)
    if titles(corrected)[0] != new:
        corrected = _retitled(field, new, codes, in_parts=False)
    return _Correction({place: [corrected] if corrected.subfields else []})


def _retitled(field: Field, title: str, codes: str, *, in_parts: bool) -> Field:
    """Put a title into the subfields with these codes, or the first. Each keeps its punctuation."""
    subfields = list(field.subfields)
    end = next((n for n, each in enumerate(subfields) if each.code == "d"), len(subfields))
    if not any(each.code in codes for each in subfields[:end]):
        subfields.insert(sum(each.code in "68" for each in subfields), Subfield("a", ""))
        end += 1
    old = {n: each for n, each in enumerate(subfields[:end]) if each.code in codes}
    parts = _parts(title, old) if in_parts else {min(old): title}
    for place, text in parts.items():
        is_last = place == max(parts)
        closing = _CLOSING.search(old[max(old) if is_last else place].value)
        text = text if is_last else text.rstrip(_PUNCTUATION)
        mark = closing[0] if closing and not text.endswith(closing[0]) else ""
        subfields[place] = Subfield(old[place].code, text + mark)
    kept = [each for n, each in enumerate(subfields) if n not in old or parts.get(n)]
    return Field(field.tag, _indicators(field, title), kept)


def _parts(title: str, old: Mapping[int, Subfield]) -> dict[int, str]:
    """Cut a title where its field's later subfields, such as the subtitle, now begin."""
    first, *later = old
    starts = {first: 0}
    for place in later:
        code, value = old[place]
        after = max(starts.values()) + 1
        start = title.find(f" {readable(value).strip(_PUNCTUATION)}", after)
        if start < 0 and code in "be" and (colon := title.find(": ", after)) >= 0:
            start = colon + 1
        if start >= 0:
            starts[place] = start
    spans = pairwise([*starts.values(), len(title)])
    return {place: title[a:b].strip() for place, (a, b) in zip(starts, spans, strict=True)}


def _indicators(field: Field, title: str) -> Indicators:
    """MARC 21's second indicator counts a leading article, which the title may have lost."""
    count = field.indicator2 if field.tag in ("242", "245") else ""
    article = (field.get("a") or "")[: int(count)] if count.isdecimal() else ""
    kept = title.lower().startswith(article.lower())
    return Indicators(field.indicator1, field.indicator2 if kept else "0")


def _abstract(marc: Marc, summaries: Sequence[str], new: str) -> _Correction:
    """Replace the summaries that the abstract was read from. Those in other languages stay."""
    if marc.is_unimarc:
        fields = zip(_places(marc, "330"), unimarc.abstracts(marc), strict=True)
        places = [place for place, (_, text) in fields if text in summaries]
        first = marc.fields[places[0]] if places else data_field("330", "  ")
    else:
        places = [place for place in _places(marc, "520") if marc.fields[place].indicator1 != "4"]
        first = marc.fields[places[0]] if places else data_field("520", "3 ")
    links = [each for each in first.subfields if each.code in "68"]
    others = [each for each in first.subfields if each.code not in "68ab"]
    written = [
        Field(first.tag, first.indicators, [*(() if n else links), Subfield("a", piece), *others])
        for n, piece in enumerate(marc21.abstract_pieces(new))
    ]
    if not places:
        return _Correction({}, written)
    return _Correction({place: written if place == places[0] else [] for place in places})
