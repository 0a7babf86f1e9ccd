"""What each source of features adds: the change in F1 when the ranker is fitted without it.

Usage: python -m benchmarks.features [--corpora NAME…] [--folds 3] [--records 1000]

This cross-validates on the training parts. The bundled ranker has seen those records, so each fold
fits its own, on all the corpora together. The shortlist stays the same.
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
from keyco.arrays import Floats, Ints
from keyco.learning.features import SOURCES, feature_names
from keyco.learning.ranker.fitting import Example, fit_ranker
from keyco.learning.ranker.passes import predict
from keyco.learning.training import examples_of_indexed, examples_of_new

WHOLE = "everything"

F1ByVariant = dict[str, dict[str, list[float]]]


class Fold(NamedTuple):
    fitted_on: list[Example]
    held: list[Example]
    records: list[tuple[Corpus, Record]]


def sources_of_columns() -> Ints:
    """Return the position in `SOURCES` of each first-pass feature's source."""
    numbers = {source.__name__: number for number, source in enumerate(SOURCES)}
    sources = (name.partition(".")[0] for name in feature_names())
    return np.array([numbers[source] for source in sources if source in numbers])


def keeping(examples: Sequence[Example], columns: Ints) -> list[Example]:
    return [
        Example(inputs._replace(features=inputs.features[:, columns]), targets)
        for inputs, targets in examples
    ]


def variants(
    fitted_on: Sequence[Example], held: Sequence[Example], sources: Ints
) -> Iterator[tuple[str, list[Floats]]]:
    """Yield each variant's name, and its probabilities for the held-out examples."""
    ranker = fit_ranker(fitted_on)
    yield WHOLE, [predict(ranker, each.inputs) for each in held]
    yield "without the second pass", [ranker.first(each.inputs.features) for each in held]
    for number, source in enumerate(SOURCES):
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
    fitted_on = list(examples_of_indexed(model, training[:sample]))
    return Fold(fitted_on, examples_of_new(model, held), [(corpus, record) for record in held])


def cross_validate(corpora: Sequence[Corpus], folds: int, sample: int) -> F1ByVariant:
    """Return each record's F1, by variant and corpus."""
    scores: F1ByVariant = defaultdict(lambda: defaultdict(list))
    for fold in range(folds):
        parts = [fold_of(corpus, fold, folds, sample) for corpus in corpora]
        fitted_on = [example for part in parts for example in part.fitted_on]
        held = [example for part in parts for example in part.held]
        records = [pair for part in parts for pair in part.records]
        for name, predictions in variants(fitted_on, held, sources_of_columns()):
            for (corpus, record), example, probabilities in zip(
                records, held, predictions, strict=True
            ):
                found = example.targets[(-probabilities).argsort()[: corpus.k]].sum()
                scores[name][corpus.name].append(200 * found / (corpus.k + len(record.keyphrases)))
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
