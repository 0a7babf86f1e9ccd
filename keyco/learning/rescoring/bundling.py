"""The bundled rescorer, fitted on made-up domains of every size drawn from real corpora."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from keyco.learning.embeddings import (
    LabelEmbeddings,
    LabelVectors,
    RecordEmbedder,
    Semantics,
    Whitening,
    embed_labels,
    keyed_labels,
)
from keyco.learning.examples import as_it_might_arrive, batches_of
from keyco.learning.model import DomainModel
from keyco.learning.ranker.descent import WeightedRows
from keyco.learning.ranker.network import Network
from keyco.learning.rescoring.rescorer import fit_rescorer, rescoring_examples
from keyco.progress import Progress, silent
from keyco.records import Record
from keyco.text.encoder import Encoder

# How many records are indexed, and how many others lend their keyphrases as a thesaurus.
_ALL = 10**9
_DOMAINS = (0, _ALL), (0, 100), (3, 0), (10, _ALL), (30, 0), (100, 1_000), (300, 0), (3_000, 0)
_NEW_RECORDS = 200, 1_000
"""The fewest and the most of a corpus that are scored. Each domain takes its share of them."""


def fit_bundled_rescorer(
    corpora: Sequence[Sequence[Record]], encoder: Encoder, progress: Progress = silent
) -> Network:
    """Each corpus is the indexed records of one domain, in the language that most of them state."""
    examples: list[WeightedRows] = []
    for corpus in corpora:
        for example in _corpus_rows(corpus, encoder):
            examples.append(example)
            progress(len(examples), None)
    return fit_rescorer(examples)


def _corpus_rows(corpus: Sequence[Record], encoder: Encoder) -> Iterator[WeightedRows]:
    generator = random.Random(0)
    [(language, _)] = Counter(record.language for record in corpus).most_common(1)
    records = generator.sample(corpus, len(corpus))
    count = min(int(np.clip(len(corpus) // 20, *_NEW_RECORDS)), len(corpus) // 2)
    # Catalogues hold records without an abstract, which the corpora hardly do.
    new = [*records[:count], *(replace(each, abstract="") for each in records[:count:8])]
    others, embed = records[count:], RecordEmbedder(encoder, language)
    labels = embed_labels(encoder, keyed_labels(k.label for r in others for k in r.keyphrases))
    for size, lenders in _DOMAINS:
        if size > len(others):
            continue
        drawn = generator.sample(others, min(size + lenders, len(others)))
        thesaurus = dict.fromkeys(each for record in drawn[size:] for each in record.keyphrases)
        model = DomainModel.build(drawn[:size], language=language, vocabulary=thesaurus)
        own = np.isin(labels.keys, model.vocabulary.label_checksums())
        vectors = LabelVectors(labels.keys[own], labels.vectors[own])
        semantics = Semantics(embed, LabelEmbeddings.of(Whitening.fit(vectors), vectors), Network())
        # A thesaurus alone is where an encoder matters most.
        asked = new if (size, lenders) == (0, _ALL) else generator.sample(new, len(new) // 3)
        for batch in batches_of(model, list(map(as_it_might_arrive, asked))):
            yield from rescoring_examples(batch, semantics, fitting=False)
