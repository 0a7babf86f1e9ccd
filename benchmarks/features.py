"""What each source of features adds: the change in F1 when the ranker is fitted without it.

Usage: python -m benchmarks.features [--corpora NAME…] [--folds 3] [--records 1000]

This cross-validates on the training parts. The bundled ranker has seen those records, so each fold
fits its own, on all the corpora together. The shortlist stays the same. A source that gives only
zeros is left out, such as the classifiers and the factors, which are not fitted here.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from benchmarks.corpora import CORPORA, Corpus, add_corpora_option
from benchmarks.markdown import header, row
from keyco import DomainModel, Record, read_records
from keyco.arrays import Floats, Ints, ranked, sums
from keyco.learning.examples import batches_of, examples_of, held_out_batches
from keyco.learning.features import SOURCES, feature_names
from keyco.learning.ranker.fitting import Examples, fit_ranker
from keyco.learning.ranker.passes import predict

WHOLE = "everything"

F1ByVariant = dict[str, dict[str, list[float]]]


class Fold(NamedTuple):
    fitted_on: list[Examples]
    held: list[Examples]
    records: list[tuple[Corpus, Sequence[Record]]]
    """Those of each batch in `held`."""


def sources_of_columns() -> Ints:
    """Return the position in `SOURCES` of each first-pass feature's source."""
    numbers = {source.__name__: number for number, source in enumerate(SOURCES)}
    sources = (name.partition(".")[0] for name in feature_names())
    return np.array([numbers[source] for source in sources if source in numbers])


def keeping(examples: Sequence[Examples], columns: Ints) -> list[Examples]:
    return [
        Examples(inputs._replace(features=inputs.features[columns]), targets)
        for inputs, targets in examples
    ]


def variants(
    fitted_on: Sequence[Examples], held: Sequence[Examples], sources: Ints
) -> Iterator[tuple[str, list[Floats]]]:
    """Yield each variant's name, and its probabilities for the held-out examples."""
    ranker = fit_ranker(fitted_on)
    yield WHOLE, [predict(ranker, each.inputs) for each in held]
    yield "without the second pass", [ranker.first(each.inputs.features) for each in held]
    for number, source in enumerate(SOURCES):
        if not any(each.inputs.features[sources == number].any() for each in fitted_on):
            continue
        columns = (sources != number).nonzero()[0]
        ranker = fit_ranker(keeping(fitted_on, columns))
        predictions = [predict(ranker, each.inputs) for each in keeping(held, columns)]
        yield f"without `{source.__name__}`", predictions


def fold_of(corpus: Corpus, fold: int, folds: int, sample: int) -> Fold:
    records = list(read_records(corpus.train))
    random.Random(0).shuffle(records)
    training = [record for at, record in enumerate(records) if at % folds != fold]
    held = records[fold::folds][:sample]
    model = DomainModel.build(training, language=records[0].language)
    fitted_on = [examples_of(b, fitting=True) for b in held_out_batches(model, training[:sample])]
    batches = list(batches_of(model, held))
    examples = [examples_of(batch, fitting=False) for batch in batches]
    return Fold(fitted_on, examples, [(corpus, batch.records) for batch in batches])


def cross_validate(corpora: Sequence[Corpus], folds: int, sample: int) -> F1ByVariant:
    """Return each record's F1, by variant and corpus."""
    scores: F1ByVariant = defaultdict(lambda: defaultdict(list))
    for fold in range(folds):
        parts = [fold_of(corpus, fold, folds, sample) for corpus in corpora]
        fitted_on = [example for part in parts for example in part.fitted_on]
        held = [example for part in parts for example in part.held]
        records = [pair for part in parts for pair in part.records]
        for name, predictions in variants(fitted_on, held, sources_of_columns()):
            for (corpus, batch), examples, probabilities in zip(
                records, held, predictions, strict=True
            ):
                owners = examples.inputs.cooccurrence.records
                order, ranks = ranked(owners, probabilities)
                listed = order[ranks < corpus.k]
                found = sums(owners[listed], examples.targets[listed], len(batch))
                wanted = np.array([len(record.keyphrases) for record in batch])
                scores[name][corpus.name].extend(200 * found / (corpus.k + wanted))
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpora_option(parser)
    parser.add_argument("--folds", type=int, default=3)
    parser.add_argument("--records", type=int, default=1000, help="to fit, and to score, per fold")
    options = parser.parse_args()
    with threadpool_limits(1):
        corpora = [CORPORA[name] for name in options.corpora]
        scores = cross_validate(corpora, options.folds, options.records)
    header("F1", *options.corpora, "mean")
    means = {name: np.array([fmean(f1) for f1 in each.values()]) for name, each in scores.items()}
    for name, found in means.items():
        figures = found - (0 if name == WHOLE else means[WHOLE])
        style = ".1f" if name == WHOLE else "+.1f"
        row(name, *(format(figure, style) for figure in [*figures, fmean(figures)]))


if __name__ == "__main__":
    main()
