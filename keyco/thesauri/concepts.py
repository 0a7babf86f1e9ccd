"""What a description's statements mean: a concept's labels, note and links, in one language."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from keyco.keyphrases import MAX_LABEL_LENGTH, Keyphrase, Translation, composed, label_key, tidy
from keyco.thesauri import statements as skos
from keyco.thesauri.minted_uris import minted_label
from keyco.thesauri.statements import NAMESPACES, Description, Statement, Statements, language_of

LINKS = (skos.BROADER, skos.NARROWER, skos.RELATED, skos.REPLACED_BY, skos.REPLACES, skos.MEMBER)

_SKOS_XL = {
    kind.replace("skos:", "skosxl:"): kind for kind in (skos.PREFERRED, skos.SYNONYM, skos.HIDDEN)
}
MAY_BE_RESOURCES = (*_SKOS_XL, skos.SCOPE_NOTE, skos.DEFINITION)
"""The predicates whose value can be a resource that holds the text."""

_MARKED_UP = tuple(f"^{NAMESPACES['rdf']}{name}" for name in ("XMLLiteral", "HTML"))
_HTML = re.compile(r"^<p>|</(p|span|div|a|b|i|em|strong|sup|sub)>|</?br ?/?>|&#?\w+;")
_TAG = re.compile(r"<[A-Za-z/!?][^<>]*>")
_OF_COLLECTIONS = (skos.MEMBER, "skos:memberList")
_OF_CONTAINERS = (*_OF_COLLECTIONS, "skos:hasTopConcept")
_NOT_CONCEPTS = (
    *("ConceptScheme", "Collection", "ThesaurusArray", "ConceptGroup"),
    *("Ontology", "Class", "Property"),
)


class Text(NamedTuple):
    """A literal, or the one that a SKOS-XL label or a note's resource holds."""

    predicate: str
    tag: str
    text: str


class Concept(NamedTuple):
    """A thesaurus's entry, by its own statements alone."""

    label: str
    synonyms: tuple[str, ...]
    hidden_labels: tuple[str, ...]
    note: str
    notation: str
    deprecated: bool
    translations: tuple[Translation, ...]


def text_of(statement: Statement) -> Text | None:
    predicate, value, tag, nested = statement
    if tag:
        return Text(predicate, tag, _without_markup(value) if tag in _MARKED_UP else value)
    for _, holds, text, text_tag in nested if predicate in MAY_BE_RESOURCES else ():
        if holds in ("skosxl:literalForm", "rdf:value"):
            return text_of(Statement(_SKOS_XL.get(predicate, predicate), text, text_tag))
    return None


def texts_of(statements: Statements) -> defaultdict[str, list[Text]]:
    """Return the texts by predicate. A concept with no preferred label takes its `rdfs:label`."""
    found = defaultdict(list)
    for text in filter(None, map(text_of, statements)):
        if text.text.strip():
            found[text.predicate].append(text)
    found[skos.PREFERRED] = found[skos.PREFERRED] or found["rdfs:label"]
    return found


def is_concept(statements: Statements) -> bool:
    """A labelled resource of no known type counts: it may be of a thesaurus's own subclass."""
    types = [each.value for each in statements if each.predicate == skos.TYPE]
    if skos.CONCEPT in types:
        return True
    predicates = {_SKOS_XL.get(each.predicate, each.predicate) for each in statements}
    container = predicates.intersection(_OF_CONTAINERS) or any(
        name.endswith(_NOT_CONCEPTS) for name in types
    )
    return skos.PREFERRED in predicates and not container


def is_collection(statements: Statements) -> bool:
    has_members = any(each.predicate in _OF_COLLECTIONS for each in statements)
    return has_members and not is_concept(statements)


def concept_of(description: Description, language: str) -> Concept:
    """Take the texts in `language`, and in that of the label if the concept has none in it."""
    texts = texts_of(description.statements)
    preferred = min(texts[skos.PREFERRED], key=lambda t: _rank(t.tag, language), default=None)
    spoken = ("", language, language_of(preferred.tag) if preferred else "")

    def values(*predicates: str) -> list[str]:
        return [
            each.text.replace("\0", " ")
            for predicate in predicates
            for each in texts.get(predicate, ())
            if each is not preferred and language_of(each.tag) in spoken
        ]

    label = tidy(preferred.text.replace("\0", " ")) if preferred else ""
    synonyms = _other_labels(values(skos.PREFERRED, skos.SYNONYM), [label])
    notes = (plain_note(note) for note in values(skos.SCOPE_NOTE, skos.DEFINITION))
    return Concept(
        label,
        synonyms,
        _other_labels(values(skos.HIDDEN), [label, *synonyms]),
        note="\n".join(dict.fromkeys(notes)),
        notation=next((tidy(each.text.replace("\0", " ")) for each in texts[skos.NOTATION]), ""),
        deprecated=is_deprecated(description),
        translations=tuple(_translations(texts, language or spoken[-1])),
    )


def is_deprecated(description: Description) -> bool:
    """Whether it says so, or names what replaces it."""
    flags = [text_of(each) for each in description.statements if each.predicate == skos.DEPRECATED]
    return any(each and each.text.strip().lower() in ("true", "1") for each in flags) or any(
        predicate == skos.REPLACED_BY for predicate, _ in links_of(description)
    )


def links_of(description: Description) -> Iterator[tuple[str, str]]:
    """Yield each predicate of `LINKS` with the subject that it leads to.

    Opentheso's exports say of living concepts that they replace themselves, which is no link.
    """
    for predicate, value, tag, _ in description.statements:
        if predicate in LINKS and not (tag or value[:2] == "_:" or value == description.subject):
            yield predicate, value


def members_of(description: Description) -> set[str]:
    """Return the subjects in a collection, ordered or not."""
    lists = (each.nested for each in description.statements if each.predicate == "skos:memberList")
    listed = {value for nested in lists for _, holds, value, _ in nested if holds == "rdf:first"}
    return listed | {
        value for predicate, value in links_of(description) if predicate == skos.MEMBER
    }


def key_of(subject: str) -> str:
    """Return the key of the keyphrase that a subject is: its URI, or else that of its label."""
    return label_key(minted_label(subject)) or subject


def keyphrases_of(descriptions: Mapping[str, Description], language: str) -> list[Keyphrase]:
    """Return the concepts among descriptions by key, with the links that either end states."""
    links: defaultdict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    inverses = {skos.NARROWER: skos.BROADER, skos.RELATED: skos.RELATED}
    for key, description in descriptions.items():
        for predicate, subject in links_of(description):
            other = subject if subject in descriptions else key_of(subject)
            links[key, predicate][other] = None
            if predicate in inverses or predicate == skos.REPLACES:
                links[other, inverses.get(predicate, skos.REPLACED_BY)][key] = None
    keyphrases = []
    for key, description in descriptions.items():
        if is_concept(description.statements):
            concept = concept_of(description, language)
            successors = list(links[key, skos.REPLACED_BY]) if concept.deprecated else []
            keyphrase = Keyphrase(
                concept.label,
                key if key == description.subject else "",
                concept.synonyms + concept.hidden_labels,
                concept.note,
                concept.notation,
                broader=tuple(links[key, skos.BROADER]),
                related=tuple(links[key, skos.RELATED]),
                deprecated=concept.deprecated,
                successor=successors[0] if len(successors) == 1 else "",
                translations=concept.translations,
            )
            keyphrases.append(keyphrase)
    return keyphrases


def _translations(texts: Mapping[str, list[Text]], language: str) -> Iterator[Translation]:
    """Yield the labels of each other language, of which at most one is preferred."""
    labels = defaultdict(list)
    for predicate in skos.PREFERRED, skos.SYNONYM, skos.HIDDEN:
        for each in texts.get(predicate, ()):
            if (code := language_of(each.tag)) not in ("", language):
                order = predicate != skos.PREFERRED, _rank(each.tag, code)
                labels[code].append((*order, each.text.replace("\0", " ")))
    for code, found in sorted(labels.items()):
        found.sort()
        for at, text in enumerate(_other_labels([text for *_, text in found], [])):
            yield Translation(code, text, preferred=at == 0 and not found[0][0])


@lru_cache(maxsize=1024)
def _rank(tag: str, wanted: str) -> tuple[int, bool, str]:
    """Prefer the wanted language, then none, then English; and `fr` or `fr-FR` to `fr-CA`."""
    language = language_of(tag)
    order = [wanted, "", "en"] if wanted else ["en", ""]
    regional = tag.lower().partition("-")[2] not in ("", language)
    return order.index(language) if language in order else len(order), regional, tag


def _other_labels(labels: list[str], taken: Iterable[str]) -> tuple[str, ...]:
    if not labels:
        return ()
    distinct = dict.fromkeys(map(label_key, taken), "")
    for label in labels:
        distinct.setdefault(label_key(label), tidy(label))
    return tuple(label for label in distinct.values() if 0 < len(label) <= MAX_LABEL_LENGTH)


def plain_note(note: str) -> str:
    """Opentheso's editor saves notes as HTML, and its exports escape some entities twice."""
    return composed((html.unescape(_without_markup(note)) if _HTML.search(note) else note).strip())


def _without_markup(text: str) -> str:
    return html.unescape(_TAG.sub("", re.sub(r"</p>|</?br ?/?>", "\n", text))).strip()
