"""Giving a TEI record its keyphrases, in the place of its terms in the domain's schemes."""

from collections.abc import Sequence
from dataclasses import replace

from keyco.formats import xml
from keyco.formats.changes import compare, is_renamed
from keyco.formats.outputs import Target
from keyco.formats.schemes import UNSPECIFIED, scheme_code
from keyco.formats.tei import keywords
from keyco.formats.tei.description import BibliographicDescription
from keyco.formats.tei.ids import ID
from keyco.formats.tei.terms import (
    UNCONTROLLED,
    is_classification,
    is_inist,
    keyphrase_of,
    label_of,
    thesaurus_of,
)
from keyco.formats.xml import Element
from keyco.keyphrases import Keyphrase, label_key
from keyco.records import Source


class SchemeAttributes:
    """How an export's records write each scheme: `#lcsh` as TEI has it, or `mesh` as HAL does."""

    def __init__(self) -> None:
        self._written: dict[str, str] = {}

    def learn(self, description: BibliographicDescription) -> None:
        for each in description.holder.iter("{*}keywords"):
            if written := each.get("scheme"):
                self._written[scheme_code(written.lstrip("#"))] = written

    def of(self, scheme: str) -> str:
        is_bare = is_inist(scheme) or is_classification(scheme) or not thesaurus_of(scheme)
        default = scheme if is_bare or scheme == "mesh" or ":" in scheme else f"#{scheme}"
        return self._written.get(scheme_code(scheme), default)


def index(
    description: BibliographicDescription,
    keyphrases: Sequence[Keyphrase],
    source: Source,
    target: Target,
    attributes: SchemeAttributes,
) -> None:
    schemes = _own_schemes(description, source, target)
    own = [(s, term) for s in schemes for term in description.terms.get(s, ())]
    old = [keyphrase_of(term, scheme) for scheme, term in own]
    kept, new = compare(old, keyphrases)
    dropped = []
    for (_, term), was, keep in zip(own, old, kept, strict=True):
        renamed = next(
            (k for k in keyphrases if _is_renamed_term(k, was, is_kept=keep, new=new)), None
        )
        if renamed is not None:
            keywords.relabel(term, renamed.label)
            new = [each for each in new if each is not renamed]
        elif not keep:
            dropped.append(term)
    for scheme in schemes:
        dropped += _translations(description, scheme, dropped)
    lists = {scheme: list(terms) for scheme, terms in description.terms.items()}
    for keyphrase in new:
        scheme = _scheme_for(keyphrase, schemes, lists)
        neighbours = lists.setdefault(scheme, [])
        foreign = [] if scheme in schemes else [keyphrase_of(each, scheme) for each in neighbours]
        if any(compare(foreign, [keyphrase])[0]):
            continue
        term = (
            keywords.beside(neighbours[-1])
            if neighbours
            else _first_term(description, scheme, target.language, attributes)
        )
        keywords.fill(term, keyphrase)
        keywords.code(term, keyphrase, scheme, description.terms.get(scheme, ()))
        neighbours.append(term)
    for term in dropped:
        keywords.remove(term)


def _first_term(
    description: BibliographicDescription, scheme: str, language: str, attributes: SchemeAttributes
) -> Element:
    name, _, tag = scheme.partition("@")
    if name.lower() == "haldomain":
        return keywords.new_class_code(description.holder, "halDomain")
    language = tag or language or description.language
    return xml.add(keywords.new_keywords(description.holder, attributes.of(name), language), "term")


def _own_schemes(
    description: BibliographicDescription, source: Source, target: Target
) -> list[str]:
    """Return the groups of terms that give way, which the record need not have yet."""
    read = source.subjects or UNSPECIFIED
    name = read.partition("@")[0]
    codes = target.replaced_schemes(replace(source, subjects=name))
    if scheme_code(name) in codes or (is_inist(name) and any(map(is_inist, codes))):
        return [read]
    return [scheme for scheme in description.terms if scheme_code(scheme) in codes]


def _is_renamed_term(
    keyphrase: Keyphrase, old: Keyphrase, *, is_kept: bool, new: list[Keyphrase]
) -> bool:
    """Tell whether a keyphrase is an old term under a new label, so that the term keeps its id."""
    if not (keyphrase.synonyms and is_renamed(old.label, keyphrase)):
        return False
    if old.uri:
        return old.uri == keyphrase.uri
    return label_key(old.label) == label_key(keyphrase.label) if is_kept else keyphrase in new


def _scheme_for(keyphrase: Keyphrase, own: list[str], lists: dict[str, list[Element]]) -> str:
    """Return the group that a new term joins: its scheme's, or for a free term the domain's."""
    code = scheme_code(keyphrase.scheme)
    for scheme in (*own, *(each for each in lists if "@" not in each)):
        if code and thesaurus_of(scheme) == code:
            return scheme
    # Inist's one list holds all of a record's indexing, whatever the thesaurus is called here.
    if own and (not code or is_inist(own[0])):
        return own[0]
    return code or UNSPECIFIED


def _translations(
    description: BibliographicDescription, scheme: str, dropped: list[Element]
) -> list[Element]:
    """Return the terms in the scheme's other languages that only dropped terms stand for."""
    terms = description.terms.get(scheme, [])
    gone = set(dropped)
    if gone.isdisjoint(terms):
        return []
    name = scheme.partition("@")[0]
    lost: list[Element] = []
    for other, translated in description.terms.items():
        if other == scheme or other.partition("@")[0] != name:
            continue
        if is_inist(name) and gone.issuperset(terms):
            lost += translated
            continue
        pairs = _linked(terms, translated) or _alike(terms, translated, in_order=is_inist(name))
        still_meant = {each for term, each in pairs if term not in gone}
        lost += dict.fromkeys(each for _, each in pairs if each not in still_meant)
    return lost


def _linked(terms: list[Element], translated: list[Element]) -> list[tuple[Element, Element]]:
    """Pair the terms of two lists where one's `corresp` points to the other."""
    return [*_pointing(terms, translated), *((a, b) for b, a in _pointing(translated, terms))]


def _alike(
    terms: list[Element], translated: list[Element], *, in_order: bool
) -> list[tuple[Element, Element]]:
    """Pair the terms of two lists without links: by their order if it can tell, else by label."""
    controlled = [term for term in terms if term.get("type") != UNCONTROLLED]
    for listed in (terms, controlled):
        if in_order and len(listed) == len(translated):
            return list(zip(listed, translated, strict=True))
    by_label = {label_key(label_of(each)): each for each in translated}
    keys = ((term, label_key(label_of(term))) for term in terms)
    return [(term, by_label[key]) for term, key in keys if key in by_label]


def _pointing(sources: list[Element], targets: list[Element]) -> list[tuple[Element, Element]]:
    # Inist repeats a term with its id.
    by_id: dict[str, list[Element]] = {}
    for each in targets:
        by_id.setdefault(f"#{each.get(ID)}", []).append(each)
    pointers = ((each, each.get("corresp", "").split()) for each in sources)
    return [(each, found) for each, ids in pointers for i in ids for found in by_id.get(i, ())]
