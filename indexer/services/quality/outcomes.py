"""What became of the suggestions for each record, over all its reviews."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from indexer.models import Domain, Review
from indexer.services.vocabulary.names import ids_by_key, redirected
from keyco.keyphrases import label_key

Identity = int | str
"""A keyphrase's id after any merge, or the `label_key` of a phrase that never was one."""


@dataclass(frozen=True, slots=True)
class ShownSuggestion:
    label: str
    verdict: str
    probability: float | None
    """None for a method whose scores are not probabilities, and in a correction."""


@dataclass(slots=True)
class Outcome:
    """A record's suggestions and keyphrases, other than those that it came with."""

    finished_at: datetime
    seconds: float = 0
    shown: dict[Identity, ShownSuggestion] = field(default_factory=dict)
    chosen: dict[Identity, bool] = field(default_factory=dict)
    """Whether each final keyphrase had been suggested."""


class Identities:
    """Tells which entries of some reviews are the same keyphrase."""

    def __init__(self, domain: Domain, reviews: Sequence[Review]) -> None:
        entries = [e for each in reviews for e in (*each.shown, *each.chosen, *each.previous)]
        self._by_id = redirected({entry["keyphrase"] for entry in entries} - {None})
        # Phrases, and the keyphrases that release 1's merges deleted, go by their labels.
        labels = {entry["label"] for entry in entries if entry["keyphrase"] not in self._by_id}
        ids = ids_by_key(domain, set(map(label_key, labels)))
        heads = redirected(ids.values())
        self._by_key = {key: heads[pk] for key, pk in ids.items()}

    def of(self, entries: Sequence[Mapping[str, Any]]) -> dict[Identity, Mapping[str, Any]]:
        return {self._identity(entry): entry for entry in entries}

    def _identity(self, entry: Mapping[str, Any]) -> Identity:
        if pk := self._by_id.get(entry["keyphrase"]):
            return pk
        key = label_key(entry["label"])
        return self._by_key.get(key, key)


def outcomes_of(domain: Domain, reviews: Sequence[Review]) -> list[Outcome]:
    """Return one outcome for each record, from its reviews, oldest first."""
    identities = Identities(domain, reviews)
    outcomes: list[Outcome] = []
    by_record: dict[int, Outcome] = {}
    for review in reviews:
        before = identities.of(review.previous)
        if before and before.keys() == identities.of(review.chosen).keys():
            continue
        if not before or review.record_id not in by_record:
            by_record[review.record_id] = Outcome(review.finished_at)
            outcomes.append(by_record[review.record_id])
        _add(by_record[review.record_id], review, identities)
    return outcomes


def _add(outcome: Outcome, review: Review, identities: Identities) -> None:
    """Count a review in its record's outcome. A correction overrides the earlier verdicts."""
    before, after = identities.of(review.previous), identities.of(review.chosen)
    shown = outcome.shown
    for identity, entry in identities.of(review.shown).items():
        if identity in shown:
            shown[identity] = replace(
                shown[identity], verdict=entry["verdict"] or shown[identity].verdict
            )
        elif identity not in before:
            # What is left once the right ones are taken says nothing about the probabilities.
            calibrated = entry.get("method", review.method) == "learned" and not before
            probability = entry["score"] if calibrated else None
            shown[identity] = ShownSuggestion(entry["label"], entry["verdict"], probability)
    for identity in shown.keys() & (before.keys() ^ after.keys()):
        if identity in after or shown[identity].verdict == "accepted":
            verdict = "accepted" if identity in after else ""
            shown[identity] = replace(shown[identity], verdict=verdict)
    outcome.chosen = {
        identity: outcome.chosen.get(identity, entry["suggested"] or identity in shown)
        for identity, entry in after.items()
        if identity in outcome.chosen or identity not in before
    }
    outcome.seconds += review.seconds
