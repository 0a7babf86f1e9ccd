"""What the descriptive fields of MARC 21 mean."""

from collections.abc import Container, Iterator

from pymarc import Field

from keyco.formats.imprints import NOT_AUTHORS, doi_link, year_in
from keyco.formats.marc.fields import CLOSING, KINDS, Marc, imprint_names, readable
from keyco.formats.multilingual import Versions

_ABSTRACT_BYTES = 9000
"""The most that keyco writes in one field 520."""
UNTITLED = "[Untitled]"
CLASSIFICATIONS = {"050": "lcc", "060": "nlm", "080": "udc", "082": "ddc", "083": "ddc"}

_KINDS = KINDS | {"m": "computer file", "t": "manuscript"}
_NAME_TAGS = ("100", "110", "111", "700", "710", "711", "720")


def titles(marc: Marc) -> Versions:
    return [
        (field.get("y") or "" if field.tag == "242" else "", _title(marc, field))
        for tag in ("245", "242")
        for field in marc.tagged(tag)
    ]


def abstracts(marc: Marc) -> Versions:
    """Join the summaries, which may be the pieces of one that was too long for a field."""
    text = ""
    for field in marc.tagged("520"):
        if field.indicator1 != "4":  # Content advice
            piece = readable(" ".join(field.get_subfields("a", "b")))
            cut_in_a_word = " " not in piece and len(piece.encode()) > _ABSTRACT_BYTES - 4
            text += piece if cut_in_a_word else f"{piece} "
    return [("", text.strip())]


def abstract_pieces(text: str) -> Iterator[str]:
    """Cut an abstract into pieces that each fit into a field. `abstracts` joins them."""
    while text:
        piece = text[:_ABSTRACT_BYTES].encode()[:_ABSTRACT_BYTES].decode(errors="ignore")
        if piece != text:
            piece = piece.rpartition(" ")[0] or piece
        yield piece
        text = text[len(piece) :].lstrip()


def language(marc: Marc) -> str:
    coded = marc.control("008")[35:38].strip(" |")
    return marc.first("041", "a")[:3] if coded in ("", "mul", "und") else coded


def metadata(marc: Marc, generated: Container[int]) -> Iterator[tuple[str, str]]:
    """Yield each name and value, but for those of the fields at the places in `generated`."""
    year = year_in(marc.control("008")[7:11])
    kind = marc.kind(_KINDS)
    for place, field in enumerate(marc.fields):
        if place in generated or field.control_field:
            continue
        tag = field.tag
        if tag in _NAME_TAGS:
            if _is_author(field):
                codes = ("a", "b") if tag.endswith("10") else ("a",)
                yield "authors", _bare(" ".join(field.get_subfields(*codes)))
        elif tag == "260" or (tag == "264" and field.indicator2 == "1"):
            for name, code in ("place", "a"), ("publisher", "b"):
                yield from ((name, value) for value in imprint_names(field.get_subfields(code)))
            year = year or year_in(field.get("c") or "")
        elif tag in ("440", "490", "773", "830"):
            yield "source", _bare(field.get("t" if tag == "773" else "a") or "")
        elif tag in CLASSIFICATIONS or tag == "084":
            scheme = CLASSIFICATIONS.get(tag) or field.get("2")
            for value in field.get_subfields("a"):
                # In a Dewey number, a slash only shows where it may be cut short.
                code = value.replace("/", "").replace("'", "") if scheme == "ddc" else value
                yield "classes", f"{scheme}: {code}" if scheme else code
        elif tag == "246" and field.indicator2 == "1":
            yield "translations", _title(marc, field)
        elif tag == "502":
            kind = "thesis"
        elif tag == "856" and field.indicator2 != "2":  # Else it leads to something related.
            yield from (("link", value) for value in field.get_subfields("u"))
        elif tag == "024" and field.get("2") == "doi" and (doi := field.get("a")):
            yield "link", doi_link(doi)
    # A leader must name some type, so that of a record that keyco made says nothing.
    yield from (("year", year), ("type", "" if marc.is_by_keyco else kind))


def _is_author(field: Field) -> bool:
    roles = field.get_subfields("4", "e")
    is_work = field.get("t") is not None
    return not is_work and not (roles and all(NOT_AUTHORS.match(role) for role in roles))


def _bare(value: str) -> str:
    return CLOSING.sub("", readable(value))


def _title(marc: Marc, field: Field) -> str:
    title = ""
    for code, value in field.subfields:
        if code in "abknps" and value.strip():
            bare = title and not title.endswith(tuple(":;=.,/"))
            title += (" :" if code == "b" else ".") if bare else ""
            title += f" {readable(value)}"
    title = title.strip()
    if not marc.is_punctuated:
        return title
    if not marc.is_by_keyco:
        return CLOSING.sub("", title)
    title = title.removesuffix(".") if field.tag == "245" else title
    return "" if title == UNTITLED else title
