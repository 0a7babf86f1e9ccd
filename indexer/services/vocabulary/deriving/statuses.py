"""Each keyphrase's status and successors, and where a thesaurus and a decision disagree."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from indexer.models import ConflictKind, DecisionKind, KeyphraseStatus
from indexer.services.vocabulary.deriving.layers import Decided, Layers, latest
from indexer.services.vocabulary.deriving.redirects import Group, Redirects

STATUS_BY_DECISION: Mapping[str, str] = {
    DecisionKind.ADDITION: KeyphraseStatus.APPROVED,
    DecisionKind.APPROVAL: KeyphraseStatus.APPROVED,
    DecisionKind.REJECTION: KeyphraseStatus.REJECTED,
    DecisionKind.EXCLUSION: KeyphraseStatus.EXCLUDED,
    DecisionKind.DEPRECATION: KeyphraseStatus.DEPRECATED,
}
_TARGET = f"{ConflictKind.TARGET}:"


class Disagreement(NamedTuple):
    decision: Decided | None
    kind: str
    detail: str = ""
    matters: bool = True

    @property
    def cause(self) -> str:
        return f"{self.kind}:{self.detail}"


class Statuses:
    def __init__(
        self, layers: Mapping[str, Layers], redirects: Redirects, groups: Mapping[str, Group]
    ) -> None:
        self._layers, self._redirects, self._groups = layers, redirects, groups
        self._decided = {key: self._status_decision(group) for key, group in groups.items()}
        self._relying: defaultdict[str, list[Decided]] = defaultdict(list)
        """The merges into each keyphrase, and the deprecations for it."""
        for decision in (*redirects.merges.values(), *self._decided.values()):
            if decision and decision.other:
                self._relying[redirects.matched(decision.other)].append(decision)

    def of(self, group: Group) -> tuple[str, list[str]]:
        """Return the status, and the successors. A manager has the last word."""
        head = group.head
        if decision := self._decided[head.key]:
            successors = [self._redirects.head(decision.other)] if decision.other else []
            return STATUS_BY_DECISION[decision.kind], successors
        if head.is_deprecated and not self._is_kept(group):
            return KeyphraseStatus.DEPRECATED, self._stated_successors(head)
        proposed = head.proposed and not any(row.stated for row in group.members)
        return KeyphraseStatus.PROPOSED if proposed else KeyphraseStatus.APPROVED, []

    def is_vouched_for(self, group: Group) -> bool:
        """Whether a thesaurus lists it, or a manager has approved it or made it a successor."""
        kinds = DecisionKind.ADDITION, DecisionKind.APPROVAL
        return any(
            row.stated
            or latest(row.decisions, *kinds)
            or latest(self._relying.get(row.key, ()), DecisionKind.DEPRECATION)
            for row in group.members
        )

    def disagreements(self, group: Group) -> Iterator[Disagreement]:
        head, decision = group.head, self._decided[group.head.key]
        renamed = latest(group.decisions, DecisionKind.RENAME)
        if renamed and head.stated_label not in ("", renamed.text):
            yield Disagreement(renamed, ConflictKind.LABEL, head.stated_label)
        if decision and decision.kind == DecisionKind.REJECTION and head.stated:
            yield Disagreement(decision, ConflictKind.LISTED, head.key)
        if head.is_deprecated:
            yield from self._over_deprecation(group, decision)
        if decision and decision.other:
            yield from self._over_successors(decision, head)
        for row in group.members:
            if merge := self._redirects.merges.get(row.key):
                yield from self._over_successors(merge, row)
                for concept in self._redirects.concepts_labelled(row.key):
                    if self._redirects.head(concept.key) != head.key and not concept.deprecated:
                        yield Disagreement(merge, ConflictKind.LISTED, concept.key)

    def is_conflict(self, disagreement: Disagreement) -> bool:
        """It is none if it was there when the manager decided, or if they have confirmed that."""
        if (decision := disagreement.decision) is None:
            return True
        decisions = self._layers[decision.key].decisions
        later = (each for each in decisions if each.id > decision.id)
        confirmed = {each.text for each in later if each.kind == DecisionKind.CONFIRMATION}
        return disagreement.matters and disagreement.cause not in decision.known | confirmed

    def _over_deprecation(self, group: Group, decision: Decided | None) -> Iterator[Disagreement]:
        status, successors = self.of(group)
        if decision and status == KeyphraseStatus.APPROVED:
            yield Disagreement(decision, ConflictKind.DEPRECATED)
        if len(successors) > 1:
            yield Disagreement(None, ConflictKind.SPLIT, "\n".join(successors))
        for each in self._relying.get(group.head.key, ()):
            source = self._layers[each.key]
            current = source.stated is not None and not source.is_deprecated
            matters = not decision and (current or status != KeyphraseStatus.DEPRECATED)
            yield Disagreement(each, ConflictKind.TARGET, matters=matters)

    def _over_successors(self, decision: Decided, row: Layers) -> Iterator[Disagreement]:
        successors = self._stated_successors(row) if row.is_deprecated else []
        if successors and self._redirects.head(decision.other) not in successors:
            yield Disagreement(decision, ConflictKind.SUCCESSOR, "\n".join(successors))

    def _status_decision(self, group: Group) -> Decided | None:
        """A deprecation for what has since been merged with the keyphrase itself is void."""
        valid = (d for d in group.decisions if self._redirects.head(d.other) != group.head.key)
        return latest(valid, *STATUS_BY_DECISION)

    def _stated_successors(self, row: Layers) -> list[str]:
        """A sole successor that no file has listed yet counts once one does."""
        head = self._redirects.head
        successors = {head(key) for key in row.successors} - {head(row.key)}
        waiting = len(successors) == 1 and not any(
            self._layers[key].stated or head(key) != key for key in row.successors
        )
        return [] if waiting else sorted(successors)

    def _is_kept(self, group: Group) -> bool:
        """Whether a concept outlives its deprecation, since another subject now goes by its label.

        It need not if a current successor can take over, or if the manager knew of it.
        """
        head, find = group.head, self._redirects.head
        if {find(key) for key in head.successors} == {head.key}:
            return True
        relying = [each for each in self._relying.get(head.key, ()) if _TARGET not in each.known]
        rows = (row for each in relying for row in self._groups[find(each.key)].members)
        subjects = (row for row in rows if self._redirects.matched(row.key) == row.key)
        if all(row.is_deprecated for row in subjects):
            return False
        successors = self._stated_successors(head)
        return len(successors) != 1 or not self._is_current(self._groups[successors[0]])

    def _is_current(self, group: Group) -> bool:
        if decision := self._decided[group.head.key]:
            return STATUS_BY_DECISION[decision.kind] == KeyphraseStatus.APPROVED
        return not group.head.is_deprecated
