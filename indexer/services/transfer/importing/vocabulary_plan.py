"""What the files of a vocabulary import would change in a domain. Nothing is written here."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from indexer.services.transfer.importing.editions import Edition
from indexer.services.transfer.importing.entries import (
    APPROVED,
    EXCLUDED,
    PROPOSED,
    KeyphraseState,
    VocabularyState,
)
from indexer.services.vocabulary.matching import (
    FORMER_URI,
    PREFERRED,
    LabelMatch,
    match,
    rivals,
    sole_concept,
)
from keyco.keyphrases import Keyphrase, label_key


@dataclass(slots=True)
class VocabularyPlan:
    before: Mapping[str, KeyphraseState]
    after: dict[str, KeyphraseState]
    """Every entry. The withdrawn ones come first, and so are written first."""
    stated: list[str]
    withdrawn: list[str]
    revision: int
    """The domain's, when the plan was made."""
    matched: dict[str, str] = field(default_factory=dict)
    """For keyphrases with no URI, the concepts that they turn out to be."""
    unmatched: dict[str, str] = field(default_factory=dict)
    """For concepts whose label has become ambiguous, where the records that gave it go."""
    offers: int = 0


def plan_vocabulary(
    files: Sequence[Sequence[Keyphrase]], stored: VocabularyState, *, keep_missing: bool
) -> VocabularyPlan:
    edition = Edition(files, stored.entries)
    withdrawn = {} if keep_missing else {entry.key: entry for entry in edition.withdrawn()}
    stated = edition.stated()
    after = withdrawn | stored.entries | stated | withdrawn
    after |= {key: edition.tied(entry) for key, entry in after.items() if entry.loose_links}
    plan = VocabularyPlan(stored.entries, after, [*stated], [*withdrawn], stored.revision)
    _break_cycles(after)
    matches = _bearers(after.values())
    _unmatch(plan, stored, matches)
    _match(plan, stored, matches)
    return plan


def _bearers(entries: Iterable[KeyphraseState]) -> dict[str, list[LabelMatch]]:
    found = defaultdict(list)
    for entry in entries:
        concept = bool(entry.uri and entry.stated_label)
        for kind, text in [(PREFERRED, entry.label), *entry.labels]:
            if kind != FORMER_URI:
                each = LabelMatch(entry.key, kind, concept, entry.stated_deprecated)
                found[label_key(text)].append(each)
    return found


def _unmatch(
    plan: VocabularyPlan, stored: VocabularyState, matches: Mapping[str, Sequence[LabelMatch]]
) -> None:
    """Undo the matches that would not have been made had these files come first."""
    for key in sorted(stored.used_by_label):
        old, new = plan.before.get(key), plan.after.get(key)
        # A concept that is renamed keeps its records.
        if old and new and new.uri and (label := label_key(new.label)) == label_key(old.label):
            target = sole_concept(matches[label]) or match(label, matches[label])
            if target != key:
                plan.unmatched[key] = target
                status = EXCLUDED if new.status == EXCLUDED else APPROVED
                plan.after.setdefault(target, KeyphraseState(target, new.label, status=status))


def _match(
    plan: VocabularyPlan, stored: VocabularyState, matches: Mapping[str, Sequence[LabelMatch]]
) -> None:
    used = stored.used | set(plan.unmatched.values())
    for key, entry in [item for item in plan.after.items() if not item[1].uri]:
        if entry.id is None and key not in used:
            # A list may name what the domain knows as a concept, or under a new label.
            if match(key, [each for each in matches[key] if each.key != key]) != key:
                del plan.after[key]
        elif concept := sole_concept(matches[key]):
            plan.matched[key] = concept
            if plan.after[concept].id is None:
                plan.after[concept] = _adopted(plan.after.pop(key), plan.after[concept])
        elif key in used and rivals(key, matches[key]):
            plan.offers += 1


def _adopted(keyphrase: KeyphraseState, concept: KeyphraseState) -> KeyphraseState:
    """Make a new concept of a keyphrase's own row, which drafts and reviews refer to."""
    decided = keyphrase.status not in (APPROVED, PROPOSED) and not concept.stated_deprecated
    return concept._replace(
        id=keyphrase.id,
        labels=concept.labels | keyphrase.labels,
        links=concept.links | keyphrase.links,
        status=keyphrase.status if decided else concept.status,
        successor=keyphrase.successor if decided else concept.successor,
    )


def _break_cycles(entries: dict[str, KeyphraseState]) -> None:
    """Cut any chain of successors that leads back into itself."""
    visited: dict[str, str] = {}
    for start in sorted(key for key, entry in entries.items() if entry.successor):
        key = start
        while key in entries and key not in visited:
            visited[key] = start
            if visited.get(successor := entries[key].successor) == start:
                entries[key] = entries[key]._replace(successor="")
            key = successor
