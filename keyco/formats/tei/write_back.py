"""Giving TEI records back as they came, with their subjects brought up to date."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain, islice

from keyco.errors import KeycoError
from keyco.formats import xml
from keyco.formats.changes import compare
from keyco.formats.outputs import ARCHIVE_EXTENSIONS, Output, Target, file_name
from keyco.formats.schemes import UNSPECIFIED
from keyco.formats.tei.description import Description
from keyco.formats.xml import Element
from keyco.keyphrases import Keyphrase, label_key

_KEYCO = "urn:keyco"
_CORPUS = b"""<teiCorpus xmlns="http://www.tei-c.org/ns/1.0">
<teiHeader><fileDesc><titleStmt><title>Indexed records</title></titleStmt>\
<publicationStmt><p>Exported by keyco</p></publicationStmt>\
<sourceDesc><p>Each record describes its own source.</p></sourceDesc></fileDesc></teiHeader>
"""


def write(outputs: Iterable[Output], target: Target) -> None:
    """Write an archive with a file for each record, one document, or a corpus of them."""
    documents = target.rendered(outputs, partial(_updated, language=target.language))
    if target.filename.endswith(ARCHIVE_EXTENSIONS):
        with target.archive() as add:
            for identifier, document in documents:
                add(f"{file_name(identifier)}.xml", xml.document(document))
        return
    first = list(islice(documents, 2))
    if len(first) == 1:
        target.stream.write(xml.document(first[0][1]))
        return
    target.stream.write(xml.DECLARATION + _CORPUS)
    target.stream.writelines(xml.serialised(each) + b"\n" for _, each in chain(first, documents))
    target.stream.write(b"</teiCorpus>\n")


def _updated(output: Output, language: str) -> tuple[str, Element]:
    record = output.record
    if record.source is None or record.source.format != "tei":
        raise KeycoError("it did not come as TEI, so it cannot go back as TEI")
    document = xml.parse(record.source.data)
    description = Description(document, language)
    language = language or description.language
    if output.scores is not None:
        _suggest(description.holder, record.keyphrases, output.scores, language)
    elif output.indexed:
        _index(description, record.keyphrases, record.source.subjects or UNSPECIFIED, language)
    return record.id, document


def _index(
    description: Description, keyphrases: Sequence[Keyphrase], scheme: str, language: str
) -> None:
    terms = description.terms.get(scheme, [])
    kept, new = compare([description.subject(term) for term in terms], keyphrases)
    dropped = [term for term, keep in zip(terms, kept, strict=True) if not keep]
    last = terms[-1] if terms else None
    for keyphrase in new:
        if (renamed := _renamed(dropped, keyphrase)) is not None:
            renamed.text = xml.writable(keyphrase.label)
            dropped.remove(renamed)
        elif last is None:
            name, _, tag = scheme.partition("@")
            last = _term(_keywords(description.holder, name, tag or language), keyphrase)
        else:
            last = _beside(last, keyphrase)
    for term in dropped:
        _remove(term)


def _suggest(
    holder: Element, keyphrases: Sequence[Keyphrase], scores: Sequence[float], language: str
) -> None:
    for earlier in holder.findall(
        f"{{*}}profileDesc/{{*}}textClass/{{*}}keywords[@resp='{_KEYCO}']"
    ):
        xml.remove(earlier)
    if keyphrases:
        keywords = _keywords(holder, "keyco", language)
        keywords.set("resp", _KEYCO)
        for keyphrase, score in zip(keyphrases, scores, strict=True):
            term = _term(keywords, keyphrase)
            if 0 <= score <= 1:
                term.set("cert", f"{score:.4f}")


def _renamed(dropped: list[Element], keyphrase: Keyphrase) -> Element | None:
    """Find the plain term that has a former label of the keyphrase, and can keep its id."""
    former = set(map(label_key, keyphrase.synonyms))
    plain = (term for term in dropped if len(term) == 0 and "ref" not in term.attrib)
    return next((term for term in plain if label_key(xml.text(term)) in former), None)


def _keywords(holder: Element, scheme: str, language: str) -> Element:
    profile = holder.find("{*}profileDesc")
    if profile is None:
        before = list(holder.iterchildren("{*}fileDesc", "{*}encodingDesc"))
        profile = xml.add(holder, "profileDesc", before[-1] if before else None)
    text_class = profile.find("{*}textClass")
    if text_class is None:
        text_class = xml.add(profile, "textClass", profile.find("{*}langUsage"))
    others = text_class.findall("{*}keywords")
    keywords = xml.add(text_class, "keywords", others[-1] if others else None)
    if scheme != UNSPECIFIED:
        keywords.set("scheme", scheme)
    if language:
        keywords.set(xml.LANG, language)
    return keywords


def _beside(neighbour: Element, keyphrase: Keyphrase) -> Element:
    """Add a term after another, in the same kind of list and the same language."""
    item = next((n for n in (neighbour, *neighbour.iterancestors()) if xml.name(n) == "item"), None)
    anchor = neighbour if item is None else item
    parent = next(anchor.iterancestors())
    term = (
        _term(parent, keyphrase, anchor)
        if item is None
        else _term(xml.add(parent, "item", item), keyphrase)
    )
    if xml.language(term) != xml.language(neighbour):
        term.set(xml.LANG, xml.language(neighbour))
    return term


def _term(parent: Element, keyphrase: Keyphrase, after: Element | None = None) -> Element:
    term = xml.add(parent, "term", after)
    term.text = xml.writable(keyphrase.label)
    if keyphrase.uri:
        term.set("ref", xml.writable(keyphrase.uri))
    return term


def _remove(term: Element) -> None:
    """Remove a term, and the lists that TEI does not allow to stay empty."""
    parent = next(term.iterancestors())
    xml.remove(term)
    if xml.name(parent) in ("item", "list", "keywords") and parent.find("*") is None:
        _remove(parent)
