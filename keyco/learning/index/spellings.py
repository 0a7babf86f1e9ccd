"""The keyphrases that records name by a label or a URI, in a model that has no database."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from keyco.arrays import Ints
from keyco.keyphrases import Keyphrase, tidy
from keyco.learning.index.vocabulary import VocabularyIndex
from keyco.matching import commonest, match_label


def resolve(
    named: Sequence[Keyphrase], vocabulary: VocabularyIndex, uses: Ints
) -> tuple[list[str], list[Keyphrase]]:
    """Return the handle of each, and those that are new, as most records spell and code them."""
    counts = Counter(each for each in named if each.id is None)
    bare = [each for each in counts if not each.uri]
    matches = vocabulary.label_matches([each.key for each in bare])
    handles = {
        each: match_label(tidy(each.label), found)
        for each, found in zip(bare, matches, strict=True)
    }
    unknown: defaultdict[str, list[Keyphrase]] = defaultdict(list)
    for each, number in zip(counts, vocabulary.find([each.key for each in counts]), strict=True):
        exists = (
            number >= 0
            and (vocabulary.is_listed(number) or uses[number])
            and vocabulary[number].label
        )
        if not (exists or handles.get(each)):
            unknown[each.key].append(each)
    new = [_usual(variants, counts) for variants in unknown.values()]
    return [handles.get(each) or each.handle for each in named], new


def _usual(variants: Sequence[Keyphrase], counts: Counter[Keyphrase]) -> Keyphrase:
    spellings: Counter[str] = Counter()
    for each in variants:
        spellings[each.label] += counts[each] if each.label else 0
    label = commonest(spellings)
    spelled = (each for each in variants if each.label == label)
    return replace(
        min(spelled, key=lambda each: (not each.parts, -counts[each])), label=tidy(label)
    )
