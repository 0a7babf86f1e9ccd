"""Which keyphrases are one: a label and its concept, and what a manager has merged."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from indexer.models import DecisionKind
from indexer.services.vocabulary.deriving.layers import Decided, Layers, latest
from keyco.keyphrases import label_key
from keyco.matching import LabelMatch, match_label
from keyco.succession import last_successors


@dataclass(slots=True)
class Group:
    """The keyphrases that everyone sees as one, which is `head`."""

    head: Layers
    members: list[Layers]
    """The head too."""
    decisions: list[Decided]
    """Those on the head, and those made on its label before a thesaurus listed that; in order."""


class Redirects:
    def __init__(self, layers: Mapping[str, Layers]) -> None:
        self._layers = layers
        self.merges = {
            key: merge
            for key, row in layers.items()
            if (merge := latest(row.decisions, DecisionKind.MERGE))
        }
        self._merged_into = last_successors({key: m.other for key, m in self.merges.items()})
        self._claims: defaultdict[str, list[LabelMatch]] = defaultdict(list)
        for row in layers.values():
            for claim in self._claims_of(row):
                self._claims[label_key(claim.label)].append(claim)
        self.matches = {key: found for key, row in layers.items() if (found := self._matches(row))}
        """For a label, its concept by each spelling that decides, and under "" by any other."""
        self._heads = self._followed()

    def head(self, key: str) -> str:
        return self._heads.get(key, key)

    def matched(self, key: str) -> str:
        """Return the concept that a label stands for, or else the key itself."""
        return self.matches.get(key, {}).get("", key)

    def concepts_labelled(self, key: str) -> list[LabelMatch]:
        return [each for each in self._claims.get(key, ()) if not each.former]

    def groups(self) -> dict[str, Group]:
        groups = {
            key: Group(row, [], []) for key, row in self._layers.items() if key not in self._heads
        }
        for key, row in self._layers.items():
            group = groups[self.head(key)]
            group.members.append(row)
            if row is group.head or (self.matched(key) == group.head.key and group.head.stated):
                group.decisions = sorted(group.decisions + row.decisions)
        return groups

    def _claims_of(self, row: Layers) -> Iterator[LabelMatch]:
        """A concept claims its labels. Any other keyphrase does so only through a decision."""
        renamed = latest(row.decisions, DecisionKind.RENAME)
        concept = bool(row.stated_label) and not row.is_label
        if concept or renamed or (row.uri and row.key in self.merges):
            current = (row.stated_label, renamed and renamed.text) if concept else ()
            for label in row.labels():
                yield LabelMatch(row.key, label, label not in current, row.is_deprecated)

    def _matches(self, row: Layers) -> dict[str, str]:
        """Return the concepts that a row without a URI stands for, as in `matches`."""
        if row.uri or latest(row.decisions, DecisionKind.MERGE, DecisionKind.NO_MERGE):
            return {}
        if not row.is_label:
            # A list tells it from another by case alone, so only the very same label is it.
            claims = self.concepts_labelled(label_key(label := row.stated_label))
            exact = [c for c in claims if c.label == label and self._layers[c.key].uri]
            return {"": concept} if (concept := self._match(label, exact)) else {}
        if renamed := latest(row.decisions, DecisionKind.RENAME):
            for label in (renamed.text, row.stated_label or row.key):
                claims = self._claims.get(label_key(label), [])
                concepts = [each for each in claims if not self._layers[each.key].is_label]
                if concept := self._match(label, concepts):
                    return {"": concept}
            return {}
        claims = self._claims.get(row.key, [])
        usual = self._match(row.stated_label, claims)
        found = {each.label: self._match(each.label, claims) for each in claims}
        return {label: key for label, key in found.items() if key not in ("", usual)} | (
            {"": usual} if usual else {}
        )

    def _match(self, spelling: str, claims: list[LabelMatch]) -> str:
        """Homonyms that a manager has merged are one concept."""
        merged = [each._replace(key=self._merged_into.get(each.key, each.key)) for each in claims]
        return match_label(spelling, claims) or match_label(spelling, merged)

    def _followed(self) -> dict[str, str]:
        """Follow matches and merges. A circle ends at the target of its latest merge."""
        steps = {key: self.matched(key) for key in self.matches}
        steps |= {key: merge.other for key, merge in self.merges.items()}
        steps = {key: step for key, step in steps.items() if step != key}
        while len(heads := last_successors(steps)) < len(steps):
            path = [min(steps.keys() - heads.keys())]
            while steps[path[-1]] not in path:
                path.append(steps[path[-1]])
            circle = path[path.index(steps[path[-1]]) :]
            merges = [self.merges[key] for key in circle if key in self.merges]
            end = max(merges).other if merges else min(circle)
            del steps[end]
            self.matches.pop(end, None)
        return heads
