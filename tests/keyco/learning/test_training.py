from statistics import fmean

import numpy as np
import pytest

from keyco import DomainModel, Keyphrase, evaluate, read_records, suggest, train
from keyco.evaluation.metrics import Reference
from tests.keyco.examples import POTTERY, indexed, labels


@pytest.fixture(scope="module")
def linguistics(shared_data):
    folder = shared_data / "corpora/linguistics"
    return [list(read_records(folder / f"{part}.jsonl")) for part in ("train", "test")]


def is_bundled(ranker):
    bundled = dict(DomainModel("fr").ranker.arrays())
    return all(np.array_equal(array, bundled[name]) for name, array in ranker.arrays())


@pytest.mark.parametrize("size", [0, 4])
def test_a_small_domain_keeps_the_bundled_ranker(size):
    model = train(POTTERY[:size], language="fr")
    assert (len(model), is_bundled(model.ranker)) == (size, True)


@pytest.mark.parametrize(
    "record",
    [
        lambda number: indexed(number, "Amphore", "Amphore"),
        lambda number: indexed(number, "", "Amphore"),
        lambda number: indexed(number, f"Le vase {number}", f"Sujet{number}"),
        lambda number: indexed("same id", f"Le vase {number}", "Amphore"),
        lambda number: indexed(number, "Amphore" if number == "0" else "…", "Amphore"),
    ],
    ids=["always right", "no text", "never right", "one id", "one text"],
)
def test_records_that_teach_nothing_leave_a_model_that_works(record):
    model = train([record(str(number)) for number in range(40)], language="fr")
    assert labels(model, "Une amphore à Arles")[0].lower() in ("amphore", "arles")
    assert all(np.isfinite(array).all() for _, array in model.ranker.arrays())


def test_scores_are_probabilities_and_the_expected_f1_foretells_the_real_one(linguistics):
    training, test = linguistics
    model = train(training, language="fr")
    rankings = [suggest(model, record) for record in test]
    outcomes = [Reference(r, "fr").judge(k, 10) for r, k in zip(test, rankings, strict=True)]
    scores = np.concatenate([each.probabilities for each in outcomes])
    hits = np.concatenate([each.hits for each in outcomes])
    expected, real = [k.expected_f1 for k in rankings], [each.overall.f1 for each in outcomes]

    assert not is_bundled(model.ranker)
    assert np.abs(np.bincount((scores * 10).astype(int), scores - hits)).sum() / len(hits) < 0.05
    assert fmean(expected) == pytest.approx(fmean(real), abs=0.05)
    assert np.corrcoef(expected, real)[0, 1] > 0.3


def test_a_thesaurus_alone_gives_a_better_start_than_nothing(linguistics):
    training, test = linguistics
    thesaurus = {Keyphrase(k.label) for record in training for k in record.keyphrases}
    bare, helped = (
        evaluate(DomainModel.build(language="fr", vocabulary=each), test[:60], methods=["learned"])
        .methods["learned"]
        .overall.f1
        for each in ((), thesaurus)
    )
    assert 0.10 < bare < helped - 0.05
