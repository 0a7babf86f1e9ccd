"""The bundled ranker, fitted on made-up domains of every size drawn from real corpora."""

import random
from collections.abc import Iterator, Sequence

from keyco.keyphrases import Keyphrase
from keyco.learning.fitting import Example, fit_ranker
from keyco.learning.model import DomainModel
from keyco.learning.ranker import Ranker
from keyco.learning.training import example_of
from keyco.progress import Progress, silent
from keyco.records import Record

_SIZES = (0, 0, 0, 3, 10, 10, 30, 30, 100, 100, 300, 1_000, 5_000)
_EXAMPLES_AT_EACH_SIZE = 60
_EXAMPLES_AT_FULL_SIZE = 1_200


def fit_bundled_ranker(corpora: Sequence[Sequence[Record]], progress: Progress = silent) -> Ranker:
    """Each corpus is the indexed records of one domain, which state their language."""
    examples: list[Example] = []
    for corpus in corpora:
        for example in corpus_examples(corpus):
            examples.append(example)
            progress(len(examples), None)
    return fit_ranker(examples)


def corpus_examples(corpus: Sequence[Record]) -> Iterator[Example]:
    """Yield examples from domains on their way up, with and without a thesaurus, then full-grown."""
    chance, language = random.Random(0), corpus[0].language
    for turn, size in enumerate(size for size in _SIZES if size < len(corpus) / 1.5):
        records = chance.sample(corpus, len(corpus))
        indexed, others = records[:size], records[size:]
        new = others[: min(_EXAMPLES_AT_EACH_SIZE, len(others) // 2)]
        thesaurus = _thesaurus(others[len(new) :]) if turn % 2 == 0 else []
        model = DomainModel.build(indexed, language=language, vocabulary=thesaurus)
        yield from (example_of(model, record) for record in new)
    model = DomainModel.build(corpus, language=language)
    for record in chance.sample(corpus, min(len(corpus), _EXAMPLES_AT_FULL_SIZE)):
        yield example_of(model, record)


def _thesaurus(records: Sequence[Record]) -> list[Keyphrase]:
    """Other records' keyphrases stand in for one: like a real one, it lacks some that are wanted."""
    return [keyphrase for record in records for keyphrase in record.keyphrases]
