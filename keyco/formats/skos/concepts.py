"""From SKOS statements to keyphrases in one language."""

import html
import re
from collections.abc import Iterator

from pyoxigraph import Literal, NamedNode, Quad

from keyco.formats.minted_uris import minted_label
from keyco.formats.multilingual import in_language, language_of
from keyco.formats.skos.terms import DCT, OWL, RDF, RDFS, SKOS, SKOS_XL
from keyco.formats.vocabularies import Concept
from keyco.keyphrases import Keyphrase, label_key

_LABELS = ("prefLabel", "altLabel", "hiddenLabel")
_PROPERTIES = {
    **{f"{SKOS}{name}": name for name in _LABELS},
    **{f"{SKOS_XL}{name}": f"xl:{name}" for name in (*_LABELS, "literalForm")},
    **{f"{SKOS}{name}": name for name in ("scopeNote", "definition", "notation")},
    **{f"{SKOS}{name}": name for name in ("broader", "narrower", "related")},
    **{f"{SKOS}{name}": "holds" for name in ("member", "memberList", "hasTopConcept")},
    f"{RDF}type": "type",
    f"{RDFS}label": "label",
    f"{RDF}value": "value",
    f"{OWL}deprecated": "deprecated",
    f"{DCT}isReplacedBy": "isReplacedBy",
    f"{DCT}replaces": "replaces",
}
_MARKUP = (f"{RDF}XMLLiteral", f"{RDF}HTML")
_INVERSES = {"narrower": "broader", "related": "related", "replaces": "replacedBy"}
_NOT_CONCEPTS = (
    "ConceptScheme",
    "Collection",
    "ThesaurusArray",
    "ConceptGroup",
    "Ontology",
    "Class",
    "Property",
)

Values = list[tuple[str, str]]
"""Each value after its language tag."""


class Graph:
    """The statements that matter to keyco, by subject and property."""

    def __init__(self) -> None:
        self._nodes: dict[str, dict[str, Values]] = {}

    def add(self, quad: Quad) -> None:
        if not (name := _PROPERTIES.get(quad.predicate.value)):
            return
        subject, value = _name(quad.subject), quad.object
        if isinstance(value, Literal):
            marked_up = value.datatype.value in _MARKUP
            text = _without_markup(value.value) if marked_up else value.value
            self._values(subject, name).append((value.language or "", text))
            return
        if name not in ("narrower", "replaces"):
            self._values(subject, name).append(("", _name(value)))
        if name in _INVERSES:
            self._values(_name(value), _INVERSES[name]).append(("", subject))

    def concepts(self, language: str) -> Iterator[Concept]:
        for subject, node in self._nodes.items():
            preferred = self._labels(node, "prefLabel")
            if _is_concept(node, labelled=bool(preferred)):
                tags = tuple({tag for tag, _ in preferred})
                yield Concept(f"concept {subject}", self._keyphrase(subject, language), tags)

    def _values(self, subject: str, name: str) -> Values:
        return self._nodes.setdefault(subject, {}).setdefault(name, [])

    def _labels(self, node: dict[str, Values], kind: str) -> Values:
        resources = (self._nodes.get(name, {}) for _, name in node.get(f"xl:{kind}", ()))
        return node.get(kind, []) + [v for r in resources for v in r.get("xl:literalForm", ())]

    def _keyphrase(self, subject: str, wanted: str) -> Keyphrase:
        node = self._nodes[subject]
        # Sorted, so that the language fallen back on does not depend on the order of statements.
        named = self._labels(node, "prefLabel") or node.get("label", [])
        preferred = sorted(named, key=lambda value: value[0])
        language, labels = in_language(preferred, wanted, "en")
        spoken = ("", wanted, language)
        others = [*preferred, *self._labels(node, "altLabel"), *self._labels(node, "hiddenLabel")]
        deprecated = any(v.strip().lower() in ("true", "1") for _, v in node.get("deprecated", ()))
        # Opentheso exports say of living concepts that they replace themselves.
        successors = self._keys(subject, "isReplacedBy")
        successors += self._keys(subject, "replacedBy") if deprecated else ()
        return Keyphrase(
            label=next(iter(labels), ""),
            uri=_uri(subject),
            synonyms=tuple(text for tag, text in others if language_of(tag) in spoken),
            note=self._note(node, spoken),
            notation=next((value for _, value in node.get("notation", ())), ""),
            broader=self._keys(subject, "broader"),
            related=self._keys(subject, "related"),
            deprecated=deprecated or bool(successors),
            successor=next(iter(successors), ""),
        )

    def _note(self, node: dict[str, Values], spoken: tuple[str, ...]) -> str:
        notes: Values = []
        for tag, text in (*node.get("scopeNote", ()), *node.get("definition", ())):
            # A note may be a resource of its own.
            notes += self._nodes[text].get("value", []) if text in self._nodes else [(tag, text)]
        texts = (_without_html(text) for tag, text in notes if language_of(tag) in spoken)
        return "\n".join(dict.fromkeys(texts))

    def _keys(self, subject: str, name: str) -> tuple[str, ...]:
        others = (other for _, other in self._nodes[subject].get(name, ()) if other != subject)
        keys = (_uri(other) or label_key(minted_label(other)) for other in others)
        return tuple(dict.fromkeys(filter(None, keys)))


def _is_concept(node: dict[str, Values], *, labelled: bool) -> bool:
    """A labelled resource of no known type counts: it may be of a thesaurus's own subclass."""
    types = [value for _, value in node.get("type", ())]
    if f"{SKOS}Concept" in types:
        return True
    return labelled and "holds" not in node and not any(t.endswith(_NOT_CONCEPTS) for t in types)


def _without_html(note: str) -> str:
    """Opentheso's editor saves notes as HTML paragraphs."""
    return _without_markup(note) if note.startswith("<p>") else note


def _without_markup(text: str) -> str:
    return html.unescape(re.sub(r"<[^<>]*>", "", re.sub(r"</p>|<br ?/?>", "\n", text))).strip()


def _name(term: object) -> str:
    return term.value if isinstance(term, NamedNode) else str(term)


def _uri(name: str) -> str:
    return "" if name.startswith("_:") or minted_label(name) else name
