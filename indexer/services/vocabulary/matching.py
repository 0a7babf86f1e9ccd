"""Which keyphrase a label or a URI stands for.

Keyphrases are named by their keys here, so that a dry run can reason about ones not yet stored.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from indexer.models import Domain, Label, LabelKind
from indexer.services.db.bulk import batches
from keyco.keyphrases import label_key

PREFERRED, SYNONYM, FORMER, FORMER_URI = LabelKind.values


class Name(NamedTuple):
    """A keyphrase as a record or a person gives it."""

    label: str
    uri: str

    @property
    def key(self) -> str:
        return self.uri or label_key(self.label)


class LabelMatch(NamedTuple):
    """A keyphrase that has a given label."""

    key: str
    kind: str
    concept: bool
    """A thesaurus gave it, with a URI."""
    retired: bool
    """The thesaurus deprecates it."""


def sole_concept(matches: Iterable[LabelMatch]) -> str:
    """Return the only concept that prefers the label, if there is one. Current ones come first."""
    concepts = [each for each in matches if each.concept and each.kind == PREFERRED]
    return _only([each for each in concepts if not each.retired] or concepts)


def match(key: str, matches: Sequence[LabelMatch]) -> str:
    """Return the keyphrase that a label or a URI stands for: `key` itself, if no other."""
    if not matches or any(each.key == key for each in matches):
        return key
    former = [each for each in matches if each.kind in (FORMER, FORMER_URI)]
    return sole_concept(matches) or _only(former) or key


def rivals(key: str, matches: Iterable[LabelMatch]) -> bool:
    """Tell whether a keyphrase with no URI shares its label with another, and might be it."""
    return any(each.key != key and each.kind in (PREFERRED, SYNONYM) for each in matches)


def _only(matches: Collection[LabelMatch]) -> str:
    keys = {each.key for each in matches}
    return keys.pop() if len(keys) == 1 else ""


def label_matches(domain: Domain, keys: Iterable[str]) -> defaultdict[str, list[LabelMatch]]:
    """Look up labels, by their keys, and former URIs."""
    found = defaultdict(list)
    for batch in batches(keys):
        rows = Label.objects.filter(domain_id=domain.pk, key__in=batch).values_list(
            "key",
            "kind",
            "keyphrase__key",
            "keyphrase__uri",
            "keyphrase__stated_label",
            "keyphrase__stated_deprecated",
        )
        for key, kind, each, uri, stated, retired in rows:
            found[key].append(LabelMatch(each, kind, bool(uri and stated), retired))
    return found
