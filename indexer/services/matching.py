"""Which keyphrase a label or a URI stands for.

Keyphrases are named by their keys here, so that a dry run can reason about ones not yet stored.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from indexer.models import Domain, Label
from indexer.services.bulk import batches
from keyco.keyphrases import label_key

PREFERRED, SYNONYM, FORMER, FORMER_URI = Label.Kind.values


class Name(NamedTuple):
    """A keyphrase as a record or a person gives it."""

    label: str
    uri: str

    @property
    def key(self) -> str:
        return self.uri or label_key(self.label)


class Bearer(NamedTuple):
    """A keyphrase that has a given label."""

    key: str
    kind: str
    concept: bool
    """A thesaurus gave it, with a URI."""
    retired: bool
    """The thesaurus deprecates it."""


def sole_concept(bearers: Iterable[Bearer]) -> str:
    """Return the only concept that prefers the label, if there is one. Current ones come first."""
    concepts = [bearer for bearer in bearers if bearer.concept and bearer.kind == PREFERRED]
    return _only([bearer for bearer in concepts if not bearer.retired] or concepts)


def match(key: str, bearers: Sequence[Bearer]) -> str:
    """Return the keyphrase that a label or a URI stands for: `key` itself, if no other."""
    if not bearers or any(bearer.key == key for bearer in bearers):
        return key
    former = [bearer for bearer in bearers if bearer.kind in (FORMER, FORMER_URI)]
    return sole_concept(bearers) or _only(former) or key


def rivals(key: str, bearers: Iterable[Bearer]) -> bool:
    """Tell whether a keyphrase with no URI shares its label with another, and might be it."""
    return any(bearer.key != key and bearer.kind in (PREFERRED, SYNONYM) for bearer in bearers)


def _only(bearers: Collection[Bearer]) -> str:
    keys = {bearer.key for bearer in bearers}
    return keys.pop() if len(keys) == 1 else ""


def bearers_of(domain: Domain, keys: Iterable[str]) -> defaultdict[str, list[Bearer]]:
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
        for key, kind, bearer, uri, stated, retired in rows:
            found[key].append(Bearer(bearer, kind, bool(uri and stated), retired))
    return found
