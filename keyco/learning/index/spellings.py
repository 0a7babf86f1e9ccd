"""Which keyphrase of a vocabulary a record means by a bare label or URI."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from keyco.arrays import Ints
from keyco.keyphrases import Keyphrase, tidy
from keyco.learning.index.vocabulary import VocabularyIndex


def resolve(
    named: Sequence[Keyphrase], vocabulary: VocabularyIndex, uses: Ints
) -> tuple[list[str], list[Keyphrase]]:
    """Return the handle of each, and those that are new, as most records spell them."""
    spellings = Counter(each for each in named if each.id is None)
    ordered = sorted(spellings, key=lambda each: (not each.label, -spellings[each], each.label))
    bare = [each.key for each in ordered if not each.uri]
    concepts = dict(zip(bare, vocabulary.only_listed_as(bare), strict=True))
    handles: dict[Keyphrase, str] = {}
    new: dict[str, Keyphrase] = {}
    for each, number in zip(ordered, vocabulary.find([k.key for k in ordered]), strict=True):
        handles[each] = concepts.get(each.key) or each.key
        exists = (
            number >= 0
            and (vocabulary.is_listed(number) or uses[number])
            and vocabulary[number].label
        )
        if not (exists or concepts.get(each.key)):
            new.setdefault(each.key, replace(each, label=tidy(each.label)))
    return [each.handle if each.id is not None else handles[each] for each in named], [
        *new.values()
    ]
