"""The bundled ranker, fitted on made-up domains of every size drawn from real corpora."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from keyco.keyphrases import Keyphrase
from keyco.learning.examples import as_it_might_arrive, batches_of, examples_of, held_out_batches
from keyco.learning.model import DomainModel
from keyco.learning.ranker.fitting import Examples, fit_ranker
from keyco.learning.ranker.network import Ranker
from keyco.learning.training import fit_classifiers_for
from keyco.progress import Progress, silent
from keyco.records import Record

_SIZES = (0, 0, 0, 3, 10, 10, 30, 30, 100, 100, 300, 1_000, 5_000)
_FULL_SIZE = 25_000
_EXAMPLES_AT_EACH_SIZE = 80
_EXAMPLES_AT_FULL_SIZE = 3_000


def fit_bundled_ranker(corpora: Sequence[Sequence[Record]], progress: Progress = silent) -> Ranker:
    """Each corpus is the indexed records of one domain, which state their language.

    The commonest one is taken for that of the keyphrases.
    """
    examples: list[Examples] = []
    done = 0
    for corpus in corpora:
        for some in corpus_examples(corpus):
            examples.append(some.halved())
            progress(done := done + len(set(some.inputs.cooccurrence.records.tolist())), None)
    return fit_ranker(examples)


def corpus_examples(corpus: Sequence[Record]) -> Iterator[Examples]:
    """Yield examples from growing domains, with and without a thesaurus, then a full one."""
    generator = random.Random(0)
    [(language, _)] = Counter(record.language for record in corpus).most_common(1)
    if len(corpus) > _FULL_SIZE:
        corpus = generator.sample(corpus, _FULL_SIZE)
    for turn, size in enumerate(size for size in _SIZES if size < len(corpus) / 1.5):
        records = generator.sample(corpus, len(corpus))
        indexed, others = records[:size], records[size:]
        new = others[: min(_EXAMPLES_AT_EACH_SIZE, len(others) // 2)]
        thesaurus = _thesaurus(others[len(new) :]) if turn % 2 == 0 else []
        model = DomainModel.build(indexed, language=language, vocabulary=thesaurus)
        new = list(map(as_it_might_arrive, new))
        # Catalogues hold records without an abstract, which the corpora hardly do.
        new += [replace(each, abstract="") for each in new[::6]]
        yield from (examples_of(batch, fitting=False) for batch in batches_of(model, new))
    model = DomainModel.build(corpus, language=language)
    sample = generator.sample(corpus, min(len(corpus), _EXAMPLES_AT_FULL_SIZE))
    fit_classifiers_for(model, sample, silent)
    yield from (examples_of(batch, fitting=True) for batch in held_out_batches(model, sample))


def _thesaurus(records: Sequence[Record]) -> list[Keyphrase]:
    """Other records' keyphrases stand in: like a real one, they lack some that are wanted."""
    return [keyphrase for record in records for keyphrase in record.keyphrases]
