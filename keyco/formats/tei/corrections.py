"""Bringing a TEI document's id, language, title and abstract into line with the record as it is."""

from keyco.formats import xml
from keyco.formats.changes import reading_language, same_text
from keyco.formats.multilingual import language_of
from keyco.formats.tei.description import OWN_ID_TYPE, BibliographicDescription
from keyco.formats.xml import Element
from keyco.records import Record
from keyco.text.languages import stated_language

_FOLLOWING = {
    "titleStmt": ("{*}editionStmt", "{*}publicationStmt", "{*}sourceDesc"),
    "publicationStmt": ("{*}seriesStmt", "{*}notesStmt", "{*}sourceDesc"),
}


def correct(
    document: Element, description: BibliographicDescription, record: Record, language: str
) -> None:
    """Change the document where it contradicts the record. `description` is in `language`."""

    def described(wanted: str) -> BibliographicDescription:
        return description if wanted == language else BibliographicDescription(document, wanted)

    def texts(wanted: str) -> tuple[str, str]:
        version = described(wanted)
        return version.title, version.abstract

    old = described(reading_language(record, language, texts))
    if old.identifier and not same_text(old.identifier, record.id):
        _correct_id(old.holder, xml.writable(record.id))
    if not same_text(old.title, record.title):
        _correct_title(old, xml.writable(record.title))
    if not same_text(old.abstract, record.abstract):
        _correct_abstract(document, old, record.abstract)
    if record.language and stated_language(old.language) not in ("", record.language):
        _correct_language(old, record.language)


def _correct_id(holder: Element, identifier: str) -> None:
    """The other ids are their agencies', and stay true."""
    statement = _child(_file_description(holder), "publicationStmt")
    idno = statement.find(f"{{*}}idno[@type='{OWN_ID_TYPE}']")
    idno = xml.add(statement, "idno") if idno is None else idno
    idno.set("type", OWN_ID_TYPE)
    idno.text = identifier


def _correct_title(old: BibliographicDescription, title: str) -> None:
    """A header repeats the title where it describes the source, so each copy is corrected."""
    found = [
        each
        for statement in _title_statements(old.holder)
        for each in _titled(statement, old.title)
    ]
    for main, subtitles in found:
        parts = title.rsplit(" : ", len(subtitles))
        for element, part in zip((main, *subtitles), parts, strict=False):
            _fill(element, part)
        for spare in subtitles[len(parts) - 1 :]:
            xml.remove(spare)
    if not found:
        statement = _child(_file_description(old.holder), "titleStmt")
        main = xml.add(statement, "title")
        statement.insert(0, main)
        main.text = title


def _title_statements(holder: Element) -> list[Element]:
    return [
        *_file_description(holder).iterfind("{*}titleStmt"),
        *holder.iterfind(".//{*}sourceDesc//{*}analytic"),
    ]


def _titled(statement: Element, title: str) -> list[tuple[Element, list[Element]]]:
    """Return each main title that, with its subtitles, reads as this one."""
    found = []
    titles = statement.findall("{*}title")
    for main in (each for each in titles if each.get("type") != "sub"):
        tags = (language_of(xml.language(main)), "")
        subtitles = [
            each
            for each in titles
            if each.get("type") == "sub"
            and xml.text(each)
            and language_of(xml.language(each)) in tags
        ]
        if " : ".join(map(xml.text, (main, *subtitles))) == title:
            found.append((main, subtitles))
    return found


def _correct_abstract(document: Element, old: BibliographicDescription, abstract: str) -> None:
    """A paragraph that is still there keeps its markup. Abstracts in other languages stay."""
    blocks = _paragraphs(document, old)
    lines = [xml.writable(line) for line in abstract.split("\n") if line.strip()]
    if not blocks and lines:
        holder = xml.add(_child(old.holder, "profileDesc"), "abstract")
        if old.language:
            holder.set(xml.LANG, old.language)
        blocks = [xml.add(holder, "p")]
    if len(lines) > len(blocks):
        lines[len(blocks) - 1 :] = [" ".join(lines[len(blocks) - 1 :])]
    for block, line in zip(blocks, lines, strict=False):
        _fill(block, line)
    for spare in blocks[len(lines) :]:
        parent = next(spare.iterancestors())
        emptied = xml.name(parent) == "abstract" and len(parent) == 1
        xml.remove(parent if emptied else spare)


def _paragraphs(document: Element, description: BibliographicDescription) -> list[Element]:
    # A paragraph has several lines if a word is broken in it.
    texts = ((block, xml.text(block)) for block in description.blocks(document))
    return [
        block for block, text in texts if text and f"\n{text}\n" in f"\n{description.abstract}\n"
    ]


def _correct_language(old: BibliographicDescription, code: str) -> None:
    """Only where the header names the language. A tag on a text also sorts its translations."""
    for stated in old.holder.findall("{*}profileDesc/{*}langUsage/{*}language")[:1]:
        if language_of(stated.get("ident") or xml.text(stated)) == old.language:
            stated.set("ident", code)
            stated.text = None


def _fill(element: Element, text: str) -> None:
    if not same_text(xml.text(element), text):
        del element[:]
        element.text = text


def _file_description(holder: Element) -> Element:
    """Return the parent of the statements of title and publication: in HAL, the record itself."""
    description = holder.find("{*}fileDesc")
    return holder if description is None else description


def _child(parent: Element, name: str) -> Element:
    """Find a part of a header, or add it where TEI wants it."""
    if (child := parent.find(f"{{*}}{name}")) is None:
        child = xml.add(parent, name)
        later = next(parent.iterchildren("{*}revisionDesc", *_FOLLOWING.get(name, ())), None)
        if later is not None:
            later.addprevious(child)
    return child
