"""What a TEI header says of a record beside its text and its subjects."""

import re
from collections.abc import Iterator

from keyco.formats import xml
from keyco.formats.imprints import doi_link
from keyco.formats.tei.description import TYPOLOGIES, BibliographicDescription
from keyco.formats.xml import Element

_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
_TAGS = [f"{{*}}{name}" for name in ("author", "monogr", "series", "biblStruct", "classCode")]
_LINKS = ("haluri", "url", "uri", "doi")
# A record may also say when it went online, or when a thesis was defended.
_PUBLISHED = ("datePub", "published", None)


def metadata(description: BibliographicDescription) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name, value in _statements(description):
        # HAL repeats a paper's title where its proceedings have none.
        if value != description.title:
            found.setdefault(name, []).append(value)
    return found


def _statements(description: BibliographicDescription) -> Iterator[tuple[str, str]]:
    yield from (("translations", title) for _, title in description.titles)
    holder = description.holder
    if next(holder.iter(*_TAGS), None) is None:
        return
    typologies = [c for c in holder.iter("{*}classCode") if c.get("scheme") in TYPOLOGIES]
    yield from (("type", xml.text(each) or each.get("n", "")) for each in typologies)
    authors = [*holder.iterfind("{*}titleStmt/{*}author")]
    if (work := next(holder.iter("{*}biblStruct"), None)) is not None:
        if not typologies:
            yield "type", work.get("type", "")
        yield from _publication(work)
        # Without an `analytic`, the `monogr` is the work itself.
        part = next(work.iterchildren("{*}analytic", "{*}monogr"), work)
        authors = authors or [*part.iterchildren("{*}author")]
    for author in authors or holder.iterfind("{*}fileDesc/{*}titleStmt/{*}author"):
        yield "authors", _name(author)
    # Inist has the record's address among the journal's numbers.
    for idno in (*description.identifiers, *holder.iterfind(".//{*}monogr/{*}idno[@type='url']")):
        kind = idno.get("type", "").lower()
        if kind in _LINKS and (value := xml.text(idno)):
            yield "link", doi_link(value) if kind == "doi" else value


def _publication(work: Element) -> Iterator[tuple[str, str]]:
    dates: list[Element] = []
    for holder in work.iterchildren("{*}monogr", "{*}series"):
        is_host = xml.name(holder) == "series" or work.find("{*}analytic") is not None
        for part in holder.iter("{*}title", "{*}biblScope", "{*}publisher", "{*}date"):
            name, parent = xml.name(part), xml.name(next(part.iterancestors()))
            if name == "date":
                dates.append(part)
            elif name == "publisher":
                yield name, xml.text(part)
            elif part.get("unit") == "serie" or (
                name == "title"
                and part.get("type") in (None, "main")
                and (part.get("level") in ("j", "s") or parent == "meeting" or is_host)
            ):
                yield "source", xml.text(part)
    dates.sort(key=lambda date: date.get("type") not in _PUBLISHED)
    if year := _YEAR.search(" ".join(date.get("when") or xml.text(date) for date in dates)):
        yield "year", year[0]


def _name(author: Element) -> str:
    """Return `Surname, Forenames`, or else the name as it stands, without an affiliation."""
    name = next(author.iterchildren("{*}persName", "{*}name", "{*}orgName"), author)
    surname, forenames = (
        " ".join(map(xml.text, name.iterchildren(tag))) for tag in ("{*}surname", "{*}forename")
    )
    if surname:
        return f"{surname}, {forenames}" if forenames else surname
    return (author.text or "") if name is author else xml.text(name)
