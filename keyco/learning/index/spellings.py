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
    """Return the handle of each, and those that are new, as most records spell and code them."""
    variants = Counter(each for each in named if each.id is None)
    spellings = Counter((each.label, each.uri) for each in variants.elements())
    ordered = sorted(
        variants,
        key=lambda k: (not k.label, -spellings[k.label, k.uri], k.label, not k.parts, -variants[k]),
    )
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
