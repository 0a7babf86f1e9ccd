"""Revising a vocabulary's entries by what the files of an import state."""

import hashlib
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from indexer.services.transfer.importing.entries import (
    APPROVED,
    BROADER,
    DEPRECATED,
    NONE,
    PROPOSED,
    RELATED,
    SUCCESSOR,
    KeyphraseState,
    Pairs,
)
from indexer.services.vocabulary.matching import FORMER, FORMER_URI, SYNONYM
from keyco.keyphrases import Keyphrase, label_key


class Edition:
    """The files of one import, set against the entries that a domain holds."""

    def __init__(
        self, files: Sequence[Sequence[Keyphrase]], entries: Mapping[str, KeyphraseState]
    ) -> None:
        self._files = files
        self._entries = entries
        self._merged = {
            text: entry.key
            for entry in entries.values()
            for kind, text in entry.labels
            if kind == FORMER_URI
        }
        self.concepts = {concept.key: concept for file in files for concept in file}
        # A list of labels, read after the full thesaurus, says nothing about notes or synonyms.
        self._details = {
            detail
            for detail in ("synonyms", "note", "notation", "broader", "related")
            if any(getattr(concept, detail) for concept in self.concepts.values())
        }

    def withdrawn(self) -> list[KeyphraseState]:
        """Deprecate the concepts of an earlier file that its new edition leaves out."""
        replaced = self._replaced()
        return [
            entry._replace(status=DEPRECATED, stated_deprecated=True)
            for key, entry in self._entries.items()
            if entry.edition in replaced
            and key not in self.concepts
            and not entry.stated_deprecated
        ]

    def stated(self) -> dict[str, KeyphraseState]:
        """Return the entries that the files list, as they should be afterwards."""
        revised = {}
        for file in self._files:
            mark = self._mark(file)
            for concept in file:
                if (key := concept.key) not in self._merged:
                    entry = self._entries.get(key) or KeyphraseState(key, uri=concept.uri)
                    edition = entry.edition or (mark if concept.uri else "")
                    revised[key] = self._revise(entry, concept, edition)
        for uri, key in self._merged.items():
            if uri in self.concepts and key in revised:
                revised[key] = self._with_merged(revised[key], self.concepts[uri])
        return revised

    def tied(self, entry: KeyphraseState) -> KeyphraseState:
        """Tie an entry's loose links to the concepts that are known by now."""
        links, loose = set(entry.links), set()
        for kind, uri in entry.loose_links:
            if not (key := self._key_of(uri)):
                loose.add((kind, uri))
            elif kind == SUCCESSOR:
                # A manager may have named another successor meanwhile.
                followed = _with_successor(entry, key)
                entry = followed._replace(successor=entry.successor or followed.successor)
            elif key != entry.key:
                links.add((kind, key))
        return entry._replace(links=frozenset(links) or NONE, loose_links=frozenset(loose) or NONE)

    def _with_merged(self, entry: KeyphraseState, concept: Keyphrase) -> KeyphraseState:
        """Add the details of a concept that a manager has merged into this one."""
        held = {label_key(entry.label), *(label_key(text) for _, text in entry.labels)}
        synonyms = tuple(text for text in concept.synonyms if label_key(text) not in held)
        return self._with_details_of(entry, replace(concept, synonyms=synonyms))

    def _editions(self, concepts: Collection[Keyphrase]) -> Counter[str]:
        entries = (self._entries.get(concept.uri) for concept in concepts)
        return Counter(entry.edition for entry in entries if entry and entry.edition)

    def _predecessor(self, file: Sequence[Keyphrase]) -> str:
        """Return the mark of the earlier file that half or more of these concepts are from."""
        shared = self._editions(file).most_common(1)
        return shared[0][0] if shared and 2 * shared[0][1] >= len(file) else ""

    def _replaced(self) -> set[str]:
        sizes = Counter(
            entry.edition
            for entry in self._entries.values()
            if entry.key in self.concepts or not entry.stated_deprecated
        )
        restated = self._editions(self.concepts.values())
        marks = filter(None, map(self._predecessor, self._files))
        return {mark for mark in marks if 2 * restated[mark] >= sizes[mark]}

    def _mark(self, file: Sequence[Keyphrase]) -> str:
        uris = "\n".join(sorted(concept.uri for concept in file))
        return self._predecessor(file) or hashlib.blake2b(uris.encode(), digest_size=8).hexdigest()

    def _revise(self, entry: KeyphraseState, concept: Keyphrase, edition: str) -> KeyphraseState:
        # A concept with no label is only mentioned here, and described in some other file.
        details = self._details if concept.label else set()
        labels = _without(entry.labels, {SYNONYM} if "synonyms" in details else ())
        entry = entry._replace(
            edition=edition,
            listed=True,
            note=concept.note if "note" in details else entry.note,
            notation=concept.notation if "notation" in details else entry.notation,
            labels=labels,
            links=_without(entry.links, details),
            loose_links=_without(entry.loose_links, details),
        )
        entry = self._with_details_of(_with_label(entry, concept.label), concept)
        return self._with_status(entry, concept) if concept.label or concept.deprecated else entry

    def _with_details_of(self, entry: KeyphraseState, concept: Keyphrase) -> KeyphraseState:
        if not (concept.synonyms or concept.broader or concept.related):
            return entry
        stated = [(BROADER, uri) for uri in concept.broader]
        stated += [(RELATED, uri) for uri in concept.related]
        return entry._replace(
            labels=entry.labels | {(SYNONYM, text) for text in concept.synonyms},
            loose_links=entry.loose_links.union(stated),
        )

    def _with_status(self, entry: KeyphraseState, concept: Keyphrase) -> KeyphraseState:
        if concept.deprecated != entry.stated_deprecated:
            entry = entry._replace(stated_deprecated=concept.deprecated)
            if concept.deprecated:
                entry = entry._replace(status=DEPRECATED)
            elif entry.status == DEPRECATED:
                entry = entry._replace(status=APPROVED, successor="")
        if entry.status == PROPOSED:
            entry = entry._replace(status=APPROVED)
        uri = concept.successor if concept.deprecated else ""
        successor, loose = self._key_of(uri), _without(entry.loose_links, {SUCCESSOR})
        if uri and not successor:
            loose |= {(SUCCESSOR, uri)}
        if loose != entry.loose_links:
            entry = entry._replace(loose_links=loose)
        return _with_successor(entry, successor)

    def _key_of(self, uri: str) -> str:
        """A URI that only records have brought does not count: they may come before or after."""
        if uri in self._merged:
            return self._merged[uri]
        entry = self._entries.get(uri)
        return uri if uri in self.concepts or (entry and entry.stated) else ""


def _with_successor(entry: KeyphraseState, key: str) -> KeyphraseState:
    if key == entry.stated_successor:
        return entry
    follows = entry.status == DEPRECATED and key != entry.key
    return entry._replace(stated_successor=key, successor=key if follows else "")


def _without(pairs: Pairs, kinds: Collection[str]) -> Pairs:
    return frozenset(pair for pair in pairs if pair[0] not in kinds) if pairs else NONE


def _with_label(entry: KeyphraseState, label: str) -> KeyphraseState:
    if not label or label == entry.stated_label:
        return entry
    labels = entry.labels
    if entry.label and (key := label_key(label)) != label_key(entry.label):
        labels = frozenset(p for p in labels if p[0] != FORMER or label_key(p[1]) != key)
        if entry.stated_label or entry.renamed:
            labels |= {(FORMER, entry.label)}
    return entry._replace(label=label, stated_label=label, renamed=False, labels=labels)
