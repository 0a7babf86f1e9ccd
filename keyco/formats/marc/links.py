"""Fields that belong together: a heading, its form in another script, and its provenance."""

import re
from collections.abc import Callable, Collection

from pymarc import Field

from keyco.formats.marc.fields import Marc
from keyco.formats.schemes import names_a_machine

Changes = dict[int, Field | None]
"""By its place, what takes a field's place. None removes it."""

_PROVENANCE = "883"
_LINK = re.compile(r"\s*([0-9]{1,9})(?:\.[0-9]+)?(?:\\(.))?")


def says_machine_made(provenance: Field) -> bool:
    """A blank first indicator says nothing, but the name of the process may."""
    method = provenance.indicator1
    return method in ("0", "1") or (method != "2" and names_a_machine(provenance.get("a") or ""))


def described(marc: Marc, wanted: Callable[[Field], bool]) -> set[int]:
    """Return the places of the MARC 21 fields that the wanted fields 883 are about."""
    links = {link for field in marc.tagged(_PROVENANCE) if wanted(field) for link in _links(field)}
    if not links:
        return set()
    fields = enumerate(marc.fields)
    return {place for place, field in fields if field.tag != _PROVENANCE and links & _links(field)}


def highest_number(marc: Marc) -> int:
    return max((number for field in marc.fields for number, _ in _links(field)), default=0)


def without_provenance(marc: Marc, field: Field) -> Field:
    """Return a field that no longer says that a program made it."""
    machines = (each for each in marc.tagged(_PROVENANCE) if says_machine_made(each))
    return _unlinked(field, {link for each in machines for link in _links(each)})


def with_linked_fields(marc: Marc, changes: Changes, kept: Collection[int]) -> Changes:
    """Also remove the other-script forms and the provenance of the fields that the changes remove.

    The headings at `kept` stay regardless.
    """
    gone = {_script_link(marc, marc.fields[place]) for place in changes if changes[place] is None}
    gone.discard("")
    changes = changes | {
        place: None
        for place, field in enumerate(marc.fields)
        if (field.tag == "880" or (marc.is_unimarc and place not in kept))
        and _script_link(marc, field) in gone
    }
    if marc.is_unimarc:
        return changes
    remaining = (changes.get(place, field) for place, field in enumerate(marc.fields))
    in_use = {k for f in remaining if f is not None and f.tag != _PROVENANCE for k in _links(f)}
    unused = {link for place in changes for link in _links(marc.fields[place])} - in_use
    for place, field in enumerate(marc.fields):
        if field.tag == _PROVENANCE and unused & _links(field):
            changes[place] = _unlinked(field, unused) if _links(field) - unused else None
    return changes


def _script_link(marc: Marc, field: Field) -> str:
    """Return what a field shares with its forms in other scripts, from its $6."""
    link = "" if field.control_field else (field.get("6") or "").strip()
    if marc.is_unimarc:
        return f"{field.tag}{link[:3]}" if link.startswith("a") else ""
    found = re.match(r"(\d{3})-0*([1-9]\d*)", link)  # Occurrence 00 is linked to nothing.
    return f"{found[1] if field.tag == '880' else field.tag}-{found[2]}" if found else ""


def _links(field: Field) -> set[tuple[int, str]]:
    return {_link(field, value) for value in field.get_subfields("8")} - {(0, "")}


def _link(field: Field, value: str) -> tuple[int, str]:
    """Return a $8's number and type. Holdings number their own links, which have no type."""
    if not (found := _LINK.match(value)):
        return 0, ""
    is_holdings = "841" <= field.tag <= "878"
    return int(found[1]), found[2] or ("holdings" if is_holdings else "p")


def _unlinked(field: Field, links: Collection[tuple[int, str]]) -> Field:
    rest = [s for s in field.subfields if s.code != "8" or _link(field, s.value) not in links]
    return Field(field.tag, field.indicators, rest)
