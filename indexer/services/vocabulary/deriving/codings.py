"""A keyphrase's scheme, type and notation, from its records, its thesaurus and its managers."""

from dataclasses import replace
from typing import NamedTuple

from keyco.codings import from_text
from keyco.formats.schemes import scheme_code, scheme_of_uri
from keyco.keyphrases import Keyphrase, KeyphraseType

CODED = ("heading", "scheme", "type", "notation")


class ThesaurusName(NamedTuple):
    name: str = ""
    named: bool = False
    """A user gave it. Otherwise it is only a title or a host."""


def scheme_of(carried: Keyphrase, uri: str, thesaurus: ThesaurusName) -> str:
    """Return the scheme of a keyphrase that records code as `carried`.

    A concept is its thesaurus's, even where a heading of another scheme has its label. But records
    know better if they give its URI, or if nothing tells which scheme the thesaurus is.
    """
    certain = thesaurus.name if thesaurus.named else scheme_of_uri(uri)
    subfields = carried.marc_field.subfields if carried.marc_field else ()
    gives_uri = bool(uri) and any(value.strip().endswith(uri) for _, value in subfields)
    if carried.scheme and (gives_uri or not certain):
        return carried.scheme
    return certain or thesaurus.name


def coded(keyphrase: Keyphrase, heading: str, scheme: str, type: str, notation: str) -> Keyphrase:
    """Return the keyphrase with the `CODED` columns of its row."""
    if not (heading or scheme or type or notation):
        return keyphrase
    carried = from_text(heading)
    parts, field = carried.parts, carried.marc_field
    if scheme_code(carried.scheme) != scheme_code(scheme):
        # The roles of its parts still hold, but not another scheme's field and numbers.
        parts, field = tuple(part._replace(authority="") for part in parts), None
    return replace(
        keyphrase,
        scheme=scheme,
        type=KeyphraseType(type) if type else None,
        notation=notation,
        parts=parts,
        marc_field=field,
    )
