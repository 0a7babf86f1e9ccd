"""The field that a keyphrase takes in a record: the one that it came in, or else one by roles."""

import re
from collections.abc import Sequence

from keyco.formats.changes import is_renamed
from keyco.formats.marc.dialects import DIALECTS, Dialect
from keyco.formats.marc.fields import readable
from keyco.formats.marc.headings import (
    Elements,
    aligned,
    parts_of,
    relabelled,
)
from keyco.formats.schemes import scheme_code, scheme_of_uri
from keyco.formats.xml import checked, writable
from keyco.keyphrases import (
    SUBDIVISION,
    Keyphrase,
    KeyphraseType,
    MarcField,
    Part,
    label_key,
    subdivided,
)

_DATES = re.compile(r"(.+?) (\(?\d{3,4}\??-[\d.?]*\)?)")


def subject_field(keyphrase: Keyphrase, dialect: Dialect) -> MarcField:
    """Code a keyphrase from what is known of it, whatever the record that it goes to."""
    field = _own_field(keyphrase)
    if field is None or field.dialect != dialect.NAME or not _has_type(field, keyphrase):
        field = _by_roles(keyphrase, field, dialect)
    for code, value in (*field.subfields, ("", field.indicators)):
        checked(code + value)
    return field


def scheme_name(field: MarcField) -> str:
    """Return the scheme that a field is read in: also `653` or `unspecified`, which are none."""
    dialect = DIALECTS.get(field.dialect)
    return scheme_code(dialect.scheme_name(field)) if dialect else ""


def label_as_coded(keyphrase: Keyphrase) -> str:
    return SUBDIVISION.join(part.text for part in keyphrase.parts)


def _own_field(keyphrase: Keyphrase) -> MarcField | None:
    """Return the field that it came in, under its present label, unless its scheme has changed."""
    field = keyphrase.marc_field
    dialect = field and DIALECTS.get(field.dialect)
    if field is None or dialect is None or field.tag not in (*dialect.TYPES, dialect.KEYWORDS):
        return None
    if len(field.indicators) != 2 or dialect.scheme_of(field) != scheme_code(keyphrase.scheme):
        return None
    label = writable(keyphrase.label)
    before = label_as_coded(keyphrase)
    if field.tag == dialect.KEYWORDS:
        if keyphrase.uri:
            return None
        before = readable(dict(field.subfields).get("a", ""))
    if not label or (label_key(before) == label_key(label) and not is_renamed(before, keyphrase)):
        return field
    if field.tag == dialect.KEYWORDS:
        return field._replace(subfields=(("a", label), *field.subfields[1:]))
    changed = relabelled(field.subfields, dialect.syntax(field.tag), keyphrase.parts, label)
    return field._replace(subfields=tuple(changed))


def _has_type(field: MarcField, keyphrase: Keyphrase) -> bool:
    return keyphrase.type in (None, DIALECTS[field.dialect].type_of(field))


def _by_roles(keyphrase: Keyphrase, field: MarcField | None, dialect: Dialect) -> MarcField:
    label, uri = writable(keyphrase.label), writable(keyphrase.uri)
    scheme = scheme_code(keyphrase.scheme) or scheme_of_uri(uri)
    if not (scheme or uri or keyphrase.parts):
        return dialect.keyword_field(label, keyphrase.type)
    heading = _from_field(keyphrase, field) or _from_parts(keyphrase, _parts(keyphrase, label))
    numbers = [*heading.authorities, *(part.authority for part in heading.parts)]
    if uri and not any(number.endswith(uri) for number in numbers):
        heading = heading._replace(authorities=[*heading.authorities, uri])
    return dialect.coded(heading, scheme)


def _from_field(keyphrase: Keyphrase, field: MarcField | None) -> Elements | None:
    if field is None:
        return None
    dialect = DIALECTS[field.dialect]
    syntax = dialect.syntax(field.tag)
    if not parts_of(field.subfields, syntax, KeyphraseType.TOPIC, punctuated=True):
        return None
    heading = dialect.elements(field)
    if _has_type(field, keyphrase):
        return heading
    return _from_parts(keyphrase, heading.parts)._replace(authorities=heading.authorities)


def _parts(keyphrase: Keyphrase, label: str) -> list[Part]:
    """Return the parts that spell the label. A subdivision that nobody coded is a topic."""
    texts = subdivided(label)
    old = keyphrase.parts or (Part(KeyphraseType.TOPIC, ""),)
    places = aligned([part.text for part in old], texts)
    # The numbers that came with a field of another scheme are that scheme's.
    foreign = keyphrase.marc_field is not None
    return [
        Part(KeyphraseType.TOPIC, text)
        if place is None
        else Part(old[place].role, text, "" if foreign else old[place].authority)
        for place, text in zip(places, texts, strict=True)
    ]


def _from_parts(keyphrase: Keyphrase, parts: Sequence[Part]) -> Elements:
    first, *subdivisions = parts
    type = keyphrase.type or first.role
    main = [("", first.text)]
    form = ""
    if type == KeyphraseType.PERSON:
        if dated := _DATES.fullmatch(first.text):
            main = [("", dated[1]), ("dates", dated[2])]
        form = "1" if ", " in main[0][1] else "0"
    elif type in (KeyphraseType.ORGANISATION, KeyphraseType.EVENT):
        form = "2"
    if form and subdivisions and subdivisions[0].role == KeyphraseType.WORK:
        main.append(("title", subdivisions.pop(0).text))
    return Elements(type, form, main, [first, *subdivisions], ())
