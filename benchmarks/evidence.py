"""What each source of evidence adds: the change in F1 when the ranker is fitted without it.

Usage: python -m benchmarks.evidence [--corpora NAME…] [--folds 3] [--records 1000]

This cross-validates on the training parts. Every ranker is fitted afresh, since the bundled one has
seen those records, so the figures are lower than the product's. The shortlist stays the same.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

import numpy as np
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from benchmarks.corpora import CORPORA, Corpus, add_corpora_option
from benchmarks.markdown import header, row
from keyco import DomainModel, Record, read_records
from keyco.arrays import Floats, Ints
from keyco.learning.evidence import SOURCES
from keyco.learning.fitting import Example, fit_ranker
from keyco.learning.query import Query
from keyco.learning.ranking import probabilities
from keyco.learning.shortlist import make_shortlists
from keyco.learning.training import examples_of_indexed, examples_of_new

WHOLE = "everything"


def sources_of_columns(model: DomainModel, record: Record) -> Ints:
    [shortlist] = make_shortlists([Query(model, record)])
    return np.arange(len(SOURCES)).repeat([len(source(shortlist)) for source in SOURCES])


def keeping(examples: Sequence[Example], columns: Ints) -> list[Example]:
    return [
        Example(case._replace(evidence=case.evidence[:, columns]), right)
        for case, right in examples
    ]


def variants(
    fitted_on: Sequence[Example], held: Sequence[Example], sources: Ints
) -> Iterator[tuple[str, list[Floats]]]:
    """Yield each variant's name, and its probabilities for the held-out examples."""
    ranker = fit_ranker(fitted_on)
    yield WHOLE, [probabilities(ranker, each.case) for each in held]
    yield "without the second pass", [ranker.first(each.case.evidence) for each in held]
    for number, source in enumerate(SOURCES):
        columns = (sources != number).nonzero()[0]
        ranker = fit_ranker(keeping(fitted_on, columns))
        chances = [probabilities(ranker, each.case) for each in keeping(held, columns)]
        yield f"without `{source.__name__}`", chances


def cross_validate(corpus: Corpus, folds: int, sample: int) -> dict[str, float]:
    records = list(read_records(corpus.train))
    random.Random(0).shuffle(records)
    scores: defaultdict[str, list[float]] = defaultdict(list)
    for fold in range(folds):
        training = [record for at, record in enumerate(records) if at % folds != fold]
        held = records[fold::folds][:sample]
        model = DomainModel.build(training, language=records[0].language)
        fitted_on = list(examples_of_indexed(model, training[:sample]))
        examples = list(examples_of_new(model, held))
        for name, chances in variants(fitted_on, examples, sources_of_columns(model, held[0])):
            for record, example, chance in zip(held, examples, chances, strict=True):
                found = example.right[(-chance).argsort()[: corpus.k]].sum()
                scores[name].append(200 * found / (corpus.k + len(record.keyphrases)))
    return {name: fmean(values) for name, values in scores.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpora_option(parser)
    parser.add_argument("--folds", type=int, default=3)
    parser.add_argument("--records", type=int, default=1000, help="to fit, and to score, per fold")
    options = parser.parse_args()
    with threadpool_limits(1):
        found = [
            cross_validate(CORPORA[name], options.folds, options.records)
            for name in options.corpora
        ]
    header("F1", *options.corpora, "mean")
    for name in found[0]:
        figures = [each[name] - (0 if name == WHOLE else each[WHOLE]) for each in found]
        style = ".1f" if name == WHOLE else "+.1f"
        row(name, *(format(figure, style) for figure in [*figures, fmean(figures)]))


if __name__ == "__main__":
    main()
