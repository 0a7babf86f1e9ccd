"""The records of a large domain that are worth judging for a few concepts."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from indexer.models import Domain, Indexing
from indexer.services.records.search import Search, find_records
from indexer.services.vocabulary.relations import relatives
from keyco.keyphrases import Keyphrase, fold

PER_SOURCE = 2000
_COMPANIONS = 3
_SHORTEST_STEM, _ENDING = 4, 2


def candidates(
    domain: Domain, concept: Keyphrase, successors: Mapping[int, Collection[int]]
) -> set[int]:
    """Return those of its predecessors, and the latest of those that each other source gives.

    The sources are each of its labels in the texts, its relatives, and the keyphrases that most
    often go with it on the records that have it.
    """
    assert concept.id is not None
    found: set[int] = set()
    for words in _wordings(concept):
        found.update(find_records(domain, Search(text=words), PER_SOURCE))
    links = relatives([concept.id])[concept.id]
    for keyphrase in {*links.broader, *links.related, *_companions(concept.id)}:
        found.update(_carrying(keyphrase)[:PER_SOURCE])
    for keyphrase, after in successors.items():
        if concept.id in after:
            found.update(_carrying(keyphrase))
    return found


def _wordings(concept: Keyphrase) -> Iterator[str]:
    """Yield each label as words to search for, without the endings that inflection changes."""
    labels = concept.label, *concept.synonyms, *(each.text for each in concept.translations)
    for label in dict.fromkeys(fold(label).partition(" (")[0] for label in labels):
        if words := re.findall(r"\w+", label):
            long = [word for word in words if len(word) >= _SHORTEST_STEM] or words
            yield " ".join(word[: max(_SHORTEST_STEM, len(word) - _ENDING)] for word in long)


def _carrying(keyphrase: int) -> Sequence[int]:
    uses = Indexing.objects.filter(keyphrase=keyphrase).order_by()
    return sorted(uses.values_list("record", flat=True), reverse=True)


def _companions(keyphrase: int) -> list[int]:
    uses = Indexing.objects.filter(record__in=_carrying(keyphrase)[:PER_SOURCE])
    others = uses.exclude(keyphrase=keyphrase).order_by("keyphrase")
    counts = Counter(others.values_list("keyphrase", flat=True))
    return [pk for pk, _ in counts.most_common(_COMPANIONS)]
