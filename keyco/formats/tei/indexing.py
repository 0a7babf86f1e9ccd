"""Giving a TEI record its keyphrases, in the place of its terms in the domain's schemes."""

from collections.abc import Container, Sequence
from dataclasses import replace

from keyco.formats import xml
from keyco.formats.changes import KeyphraseSet, compare, renamed_from
from keyco.formats.outputs import Target
from keyco.formats.raw_records import keyed_subject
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
    renamings = renamed_from([each.label for each in old], keyphrases)
    unplaced = set(new)
    dropped = []
    for (_, term), was, keep, candidates in zip(own, old, kept, renamings, strict=True):
        same = (k for k in candidates if _was_term(k, was, is_kept=keep, unplaced=unplaced))
        if (renamed := next(same, None)) is not None:
            keywords.relabel(term, renamed.label)
            unplaced.discard(renamed)
        elif not keep:
            dropped.append(term)
    for scheme in schemes:
        dropped += _translations(description, scheme, dropped)
    new = [each for each in new if each in unplaced]
    _add_terms(description, new, schemes, target.language, attributes)
    for term in dropped:
        keywords.remove(term)


def _add_terms(
    description: BibliographicDescription,
    keyphrases: Sequence[Keyphrase],
    own: list[str],
    language: str,
    attributes: SchemeAttributes,
) -> None:
    """Add a term for each keyphrase, unless it joins a list that is not `own` and has it."""
    lists = {scheme: list(terms) for scheme, terms in description.terms.items()}
    types = {s: dict.fromkeys(each.get("type", "") for each in lists[s]) for s in lists}
    present: dict[str, KeyphraseSet] = {}
    for keyphrase in keyphrases:
        scheme = _scheme_for(keyphrase, own, lists)
        neighbours = lists.setdefault(scheme, [])
        if scheme not in own:
            if scheme not in present:
                present[scheme] = KeyphraseSet(_as_read(each, scheme) for each in neighbours)
            if keyphrase in present[scheme]:
                continue
        term = (
            keywords.beside(neighbours[-1])
            if neighbours
            else _first_term(description, scheme, language, attributes)
        )
        keywords.fill(term, keyphrase)
        keywords.code(term, keyphrase, scheme, types.get(scheme, ()))
        neighbours.append(term)
        if scheme in present:
            present[scheme].add(_as_read(term, scheme))


def _as_read(term: Element, scheme: str) -> Keyphrase:
    return keyed_subject(keyphrase_of(term, scheme))[1]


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


def _was_term(
    keyphrase: Keyphrase, old: Keyphrase, *, is_kept: bool, unplaced: Container[Keyphrase]
) -> bool:
    """Tell a keyphrase that was this term, which keeps its id, from one that it was merged into."""
    if old.uri:
        return old.uri == keyphrase.uri
    return label_key(old.label) == label_key(keyphrase.label) if is_kept else keyphrase in unplaced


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
