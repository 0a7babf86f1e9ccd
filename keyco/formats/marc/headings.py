"""A subject field's parts, whichever its dialect: reading them, and changing their text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pymarc import Field

from keyco.formats.marc.fields import CLOSING, readable
from keyco.keyphrases import Keyphrase, KeyphraseType, MarcField, Part, label_key, subdivided

Subfields = Sequence[tuple[str, str]]

# A subordinate unit, a part of a work or a title: it is whatever follows an unchanged name.
_UNITS = "bipt"


class Heading(NamedTuple):
    """A subject, and where the record has it."""

    place: int
    scheme: str
    """As `--subjects` names it. A tag stands for the scheme of a local or uncontrolled field."""
    keyphrase: Keyphrase
    subfield: int | None = None
    """Its subfield's place, in a field that lists several keywords."""


@dataclass(frozen=True, slots=True)
class Syntax:
    """What the subfields of a dialect's subject fields mean."""

    subdivisions: Mapping[str, KeyphraseType]
    authority: str
    """The code of an authority number."""
    authority_first: bool
    """Whether that stands before the part that it names, or after."""
    passed_over: str
    """The letters whose subfields are no part of the label."""
    surname_first: bool = False
    """Whether $b holds the forenames, which follow a comma in the label."""

    def is_text(self, code: str) -> bool:
        return code.islower() and code not in self.passed_over

    def subdivision_code(self, role: KeyphraseType) -> str:
        return next((code for code, each in self.subdivisions.items() if each == role), "x")


class Layout(NamedTuple):
    """A field's subfields: those before the heading, those of each part, and those after."""

    before: Subfields
    parts: Sequence[Subfields]
    after: Subfields


class Elements(NamedTuple):
    """A heading in terms that both dialects can express."""

    type: KeyphraseType
    name_form: str
    """The digit for a forename, a surname or a family; or an inverted, place or direct name."""
    main: Sequence[tuple[str, str]]
    """The pieces of the main part, each after what it is: `name`, `dates`, `title` and so on."""
    parts: Sequence[Part]
    authorities: Sequence[str]
    """The numbers of the whole heading."""


def layout(subfields: Subfields, syntax: Syntax) -> Layout:
    texts = [
        n for n, (code, value) in enumerate(subfields) if syntax.is_text(code) and value.strip()
    ]
    if not texts:
        return Layout((), (), subfields)
    starts = [n for n in texts if n == texts[0] or subfields[n][0] in syntax.subdivisions]
    end = texts[-1] + 1
    if syntax.authority_first:
        starts = [n - (n > 0 and subfields[n - 1][0] == syntax.authority) for n in starts]
    elif any(code == syntax.authority for code, _ in subfields[: starts[-1]]):
        # Where an earlier part has its number, the next is the last part's, not the heading's.
        while end < len(subfields) and subfields[end][0] == syntax.authority:
            end += 1
    parts = [subfields[start:stop] for start, stop in zip(starts, [*starts[1:], end], strict=True)]
    return Layout(subfields[: starts[0]], parts, subfields[end:])


def parts_of(
    subfields: Subfields, syntax: Syntax, type: KeyphraseType, *, punctuated: bool = False
) -> tuple[Part, ...]:
    """Read the parts. If `punctuated`, the heading's closing mark is left off."""
    laid_out = layout(subfields, syntax)
    parts = []
    for group in laid_out.parts:
        # The number of a heading without subdivisions is that of its only part.
        numbered = subfields if len(laid_out.parts) == 1 else group
        role, text = type, ""
        for code, value in group:
            if syntax.is_text(code) and (value := readable(value)):
                role = syntax.subdivisions.get(code, role)
                before = f"{text.rstrip(',')}," if code == "b" and syntax.surname_first else text
                text = f"{before} {value}" if text else value
        if punctuated and group is laid_out.parts[-1]:
            text = CLOSING.sub("", text)
        if text:
            parts.append(Part(role, text, next(authorities(numbered, syntax), "")))
    return tuple(parts)


def authorities(subfields: Subfields, syntax: Syntax) -> Iterator[str]:
    return (value.strip() for code, value in subfields if code == syntax.authority)


def keywords(
    place: int, field: Field, dialect: str, type: KeyphraseType | None
) -> Iterator[Heading]:
    """Read a field of uncontrolled keywords. Each is a field of its own on another record."""
    indicators = field.indicator1 + field.indicator2
    others = tuple((code, value) for code, value in field.subfields if code not in "a68")
    for number, (code, value) in enumerate(field.subfields):
        if code == "a":
            alone = MarcField(dialect, field.tag, indicators, (("a", value), *others))
            keyphrase = Keyphrase(readable(value), type=type, marc_field=alone)
            yield Heading(place, field.tag, keyphrase, number)


def aligned(old: Sequence[str], new: Sequence[str]) -> list[int | None]:
    """Return, for each part of a new label, the place of the old part that it continues.

    The main part stays the main part. A subdivision is known by its text or, where as many were
    changed as are new, by their order.
    """
    unchanged = {label_key(text): place for place, text in enumerate(old) if place}
    found = [0, *(unchanged.pop(label_key(text), None) for text in new[1:])]
    changed = [place for place in range(len(old)) if place not in found]
    if len(changed) != found.count(None):
        return found
    return [changed.pop(0) if place is None else place for place in found]


def relabelled(subfields: Subfields, syntax: Syntax, old: Sequence[Part], label: str) -> Subfields:
    """Return the subfields, which were read as `old`, with another label and all else the same."""
    before, groups, after = layout(subfields, syntax)
    texts = subdivided(label)
    if not old or len(old) != len(groups):
        return [*before, ("a", texts[0]), *(("x", text) for text in texts[1:]), *after]
    places = aligned([part.text for part in old], texts)
    last = next(value for code, value in reversed(groups[-1]) if syntax.is_text(code))
    if last.endswith(".") and not old[-1].text.endswith(".") and texts[-1][-1] not in ".)?!-":
        texts[-1] += "."
    middle = [
        subfield
        for place, text in zip(places, texts, strict=True)
        for subfield in (
            [("x", text)] if place is None else _with_text(groups[place], syntax, text)
        )
    ]
    return [*before, *middle, *after]


def _with_text(group: Subfields, syntax: Syntax, text: str) -> Iterator[tuple[str, str]]:
    """Spread a part's new text over its subfields: dates that it still holds stay dates."""
    first, *others = (n for n, (code, _) in enumerate(group) if syntax.is_text(code))
    values: dict[int, str] = {}
    for place in reversed(others):
        code, value = group[place]
        cut = _start_of(value, text, forenames=code == "b" and syntax.surname_first)
        if not cut and code in _UNITS:
            kept = " ".join(readable(each) for key, each in group[:place] if syntax.is_text(key))
            cut = len(kept) + 1 if text.startswith(f"{kept} ") else 0
        if cut:
            text, values[place] = text[:cut].rstrip(), text[cut:]
            if not any(each.rstrip().endswith(",") for _, each in group[:place]):
                text = text.rstrip(",")
    values[first] = text
    for place, (code, value) in enumerate(group):
        if place in values or not syntax.is_text(code):
            yield code, values.get(place, value)


def _start_of(old: str, text: str, *, forenames: bool) -> int:
    """Find where a subfield's text, or what took its place, starts in the text. Else return 0."""
    bare = readable(old).rstrip(" .,:;")
    if forenames:
        pattern = r"(?<=, )\S"
    elif re.match(r"\(?\d{3,4}\b", bare):
        pattern = r"(?<= )\(?\d{3,4}\b"
    else:
        pattern = rf"(?<= ){re.escape(bare)}(?!\w)"
    return found.start() if bare and (found := re.search(pattern, text)) else 0


def named_pieces(
    group: Subfields, syntax: Syntax, names: Mapping[str, str]
) -> list[tuple[str, str]]:
    """Say what each subfield of a main part is. One without a name has an empty one."""
    return [(names.get(code, ""), readable(value)) for code, value in group if syntax.is_text(code)]


def coded_pieces(
    pieces: Sequence[tuple[str, str]], names: Mapping[str, str]
) -> list[tuple[str, str]]:
    """Code a main part. A piece that has no subfield, or none left, joins the one before."""
    codes = {name: code for code, name in names.items()}
    subfields = [("a", pieces[0][1])]
    for name, text in pieces[1:]:
        code = codes.get(name, "a")
        if name in codes and (name == "unit" or code not in dict(subfields)):
            subfields.append((code, text))
        else:
            subfields[-1] = (subfields[-1][0], f"{subfields[-1][1]} {text}")
    return subfields
