"""Giving TEI records back as they came, with their subjects brought up to date."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain, islice

from keyco.errors import KeycoError
from keyco.formats import xml
from keyco.formats.outputs import ARCHIVE_EXTENSIONS, Output, Target, file_name
from keyco.formats.tei import keywords
from keyco.formats.tei.corrections import correct
from keyco.formats.tei.description import BibliographicDescription
from keyco.formats.tei.ids import UniqueIds
from keyco.formats.tei.indexing import SchemeAttributes, index
from keyco.formats.xml import Element
from keyco.keyphrases import Keyphrase
from keyco.messages import Message

_KEYCO = "urn:keyco"
_SUGGESTED = f"{{*}}profileDesc/{{*}}textClass/{{*}}keywords[@resp='{_KEYCO}']"
_CORPUS = b"""<teiCorpus xmlns="http://www.tei-c.org/ns/1.0">
<teiHeader><fileDesc><titleStmt><title>Indexed records</title></titleStmt>\
<publicationStmt><p>Exported by keyco</p></publicationStmt>\
<sourceDesc><p>Each record describes its own source.</p></sourceDesc></fileDesc></teiHeader>
"""


def write(outputs: Iterable[Output], target: Target) -> None:
    """Write an archive with a file for each record, one document, or a corpus of them."""
    updated = partial(_updated, target=target, attributes=SchemeAttributes())
    documents = target.rendered(outputs, updated)
    if target.filename.endswith(ARCHIVE_EXTENSIONS):
        with target.archive() as add:
            for identifier, document in documents:
                add(f"{file_name(identifier)}.xml", xml.document(UniqueIds().settle(document)))
        return
    ids = UniqueIds()
    settled = (ids.settle(document) for _, document in documents)
    first = list(islice(settled, 2))
    if len(first) == 1:
        target.stream.write(xml.document(first[0]))
        return
    target.stream.write(xml.DECLARATION + _CORPUS)
    target.stream.writelines(xml.serialised(each) + b"\n" for each in chain(first, settled))
    target.stream.write(b"</teiCorpus>\n")


def _updated(output: Output, target: Target, attributes: SchemeAttributes) -> tuple[str, Element]:
    record = output.record
    if record.source is None or record.source.format != "tei":
        raise KeycoError(Message("it did not come as TEI, so it cannot go back as TEI"))
    document = xml.parse(record.source.data)
    description = BibliographicDescription(document, target.language)
    correct(document, description, record, target.language)
    attributes.learn(description)
    language = target.language or description.language
    if record.provenance or output.indexed:
        for earlier in description.holder.findall(_SUGGESTED):
            xml.remove(earlier)
    if output.indexed:
        index(description, output.chosen, record.source, target, attributes)
    if record.provenance:
        _suggest(description.holder, record.keyphrases, record.provenance.scores, language)
    return record.id, document


def _suggest(
    holder: Element, keyphrases: Sequence[Keyphrase], scores: Sequence[float], language: str
) -> None:
    if keyphrases:
        suggested = keywords.new_keywords(holder, "keyco", language)
        suggested.set("resp", _KEYCO)
        for keyphrase, score in zip(keyphrases, scores, strict=True):
            term = xml.add(suggested, "term")
            keywords.fill(term, keyphrase)
            if 0 <= score <= 1:
                term.set("cert", f"{score:.4f}")
