"""Where a thesaurus and a manager's decision disagree, and the ways out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet

from indexer.models import (
    Conflict,
    ConflictKind,
    DecisionKind,
    Domain,
    Indexing,
    KeyphraseStatus,
    StoredKeyphrase,
)
from indexer.services.db.locking import locked
from indexer.services.vocabulary.curating import merge
from indexer.services.vocabulary.decisions import decide, withdraw
from indexer.translation import translated
from keyco.messages import Message


@dataclass(frozen=True, slots=True)
class OpenConflict:
    conflict: Conflict
    sentence: str
    successors: Sequence[StoredKeyphrase]
    """Those among which a manager is to choose."""
    reversible: bool
    """A current concept was merged into a deprecated one, so the merge can go the other way."""
    deprecable: bool
    """Only the decision keeps a deprecated concept suggested."""


def conflicts_of(domain: Domain) -> QuerySet[Conflict]:
    """Return the open ones. A split concept needs no decision while no record carries it."""
    carried = Exists(Indexing.objects.filter(keyphrase=OuterRef("keyphrase")))
    conflicts = domain.conflicts.filter(~Q(kind=ConflictKind.SPLIT) | carried).order_by("pk")
    return conflicts.select_related("keyphrase", "decision__keyphrase", "decision__other")


def described(domain: Domain, conflicts: Iterable[Conflict]) -> list[OpenConflict]:
    conflicts = list(conflicts)
    keys = {key for each in conflicts for key in each.detail.split("\n")}
    by_key = {row.key: row for row in domain.keyphrases.filter(key__in=keys)}
    found = []
    for each in conflicts:
        decision = each.decision
        named = [by_key[key] for key in each.detail.split("\n") if key in by_key]
        source = decision.keyphrase if decision else each.keyphrase
        said = [each.detail] if each.kind == ConflictKind.LABEL else list(map(str, named))
        target = (decision and decision.other) or each.keyphrase
        over_target = each.kind == ConflictKind.TARGET
        merged = decision is not None and decision.kind == DecisionKind.MERGE
        found.append(
            OpenConflict(
                each,
                translated(conflict_sentence(each.kind, str(source), str(target), said)),
                named if each.kind == ConflictKind.SPLIT else [],
                reversible=over_target and merged and source.is_concept,
                deprecable=over_target and each.keyphrase.status != KeyphraseStatus.DEPRECATED,
            )
        )
    return found


def conflict_sentence(kind: str, label: str, target: str, said: Sequence[str]) -> str:
    """Word a conflict.

    `label` is the keyphrase that was decided on, `target` the label or the keyphrase that the
    manager chose for it, and `said` the labels that the thesaurus gives instead.
    """
    quoted = [Message("“{label}”", label=each) for each in said]
    values = {"label": label, "target": target, "said": quoted}
    sentences = {
        ConflictKind.LABEL: Message(
            "A manager chose the label “{target}”; the thesaurus now has {said}.", **values
        ),
        ConflictKind.DEPRECATED: Message(
            "A manager approved “{label}”; the thesaurus now deprecates or omits it.", **values
        ),
        ConflictKind.TARGET: Message(
            "A manager replaced “{label}” by “{target}”, which the thesaurus now deprecates "
            "or omits.",
            **values,
        ),
        ConflictKind.SUCCESSOR: Message(
            "A manager replaced “{label}” by “{target}”; the thesaurus now replaces it by {said}.",
            **values,
        ),
        ConflictKind.LISTED: Message(
            "A manager set “{label}” aside; the thesaurus now lists {said}.", **values
        ),
        ConflictKind.SPLIT: Message(
            "The thesaurus replaces “{label}” by several concepts: {said}.", **values
        ),
    }
    return sentences[ConflictKind(kind)]


def confirm(conflict: Conflict, *, by: str = "") -> None:
    """Let the decision stand, and list this conflict no more."""
    with locked(conflict.domain):
        if conflict.decision and _is_open(conflict):
            keyphrase = conflict.decision.keyphrase
            decide(keyphrase, DecisionKind.CONFIRMATION, by, text=conflict.cause)


def reverse_merge(conflict: Conflict, *, by: str = "") -> None:
    """Merge the deprecated concept into the one that had been merged into it."""
    with locked(conflict.domain):
        decision = conflict.decision
        if decision and decision.kind == DecisionKind.MERGE and _is_open(conflict):
            withdraw(decision, by=by)
            merge(conflict.keyphrase, decision.keyphrase, by=by)


def _is_open(conflict: Conflict) -> bool:
    return Conflict.objects.filter(pk=conflict.pk).exists()
