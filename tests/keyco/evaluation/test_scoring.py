from dataclasses import replace
from pathlib import Path

import pytest

import keyco
from keyco import DomainModel, KeycoError, Keyphrase, Lambdas, Record
from keyco.evaluation import held_out, scoring

DEMO = Path(__file__).parents[3] / "fixtures/information-science/records.jsonl"
RECORDS = [record for record in keyco.read_records(DEMO) if record.keyphrases]

# Only a leak could give a record its own keyphrase: no other has it, and no text holds it.
SECRETIVE = [
    replace(record, title="Cats", keyphrases=(Keyphrase(f"secret{number}"), Keyphrase("Cats")))
    for number, record in enumerate(RECORDS[:10])
]


def build(records, **options):
    return DomainModel.build(records, language="en", **options)


@pytest.mark.parametrize("method", ["learned", "topiccorank-assign"])
@pytest.mark.parametrize(
    ("training", "scored"),
    [
        pytest.param(SECRETIVE, None, id="cross-validation"),
        pytest.param(SECRETIVE, SECRETIVE, id="the training file"),
        pytest.param(SECRETIVE, [replace(r, id=f"x{r.id}") for r in SECRETIVE], id="other ids"),
        pytest.param(SECRETIVE + [replace(r, id=f"x{r.id}") for r in SECRETIVE], None, id="copies"),
    ],
)
def test_a_record_never_sees_its_own_keyphrases(training, scored, method):
    found = keyco.evaluate(build(training), scored, training=training, methods=[method], limit=200)
    assert found.cross_validated == found.records
    assert found.methods[method].overall.recall == 0.5


def test_no_ranker_is_scored_on_a_record_that_it_was_fitted_on(monkeypatch):
    fitted, scored = {}, []

    def train(records, **options):
        model = DomainModel.build(records := list(records), **options)
        fitted[model] = {record.id for record in records}
        return model

    def suggest(model, record, **options):
        scored.append(record.id)
        assert record.id not in fitted[model]
        return keyco.suggest(model, record, **options)

    monkeypatch.setattr(held_out, "train", train)
    monkeypatch.setattr(scoring, "suggest", suggest)
    model = train(RECORDS[:20], language="en")
    found = keyco.evaluate(model, RECORDS[:25], training=RECORDS[:20])
    assert sorted(scored) == [record.id for record in RECORDS[:25]]
    assert sorted(map(len, fitted.values())) == [16] * 5 + [20]
    assert (found.records, found.cross_validated, len(model)) == (25, 20, 20)


def test_learned_records_cannot_be_scored_without_the_means_to_refit():
    with pytest.raises(KeycoError, match="give its records as `training`"):
        keyco.evaluate(build(RECORDS[:5]), RECORDS[:5])


def test_a_domain_of_one_record_can_be_cross_validated():
    assert keyco.evaluate(build(RECORDS[:1]), training=RECORDS[:1], sweeps=True).records == 1


def test_a_keyphrase_given_by_uri_counts_under_its_label_or_as_missed():
    model = build([], vocabulary=[Keyphrase("Cats", "urn:cat")])
    record = Record("1", "Cats", keyphrases=(Keyphrase(uri="urn:cat"), Keyphrase(uri="urn:other")))
    found = keyco.evaluate(model, [record, Record("unindexed", "Cats")], methods=["kea++"])
    assert (found.records, found.absent_share) == (1, 0.5)
    assert found.methods["kea++"].overall.recall == 0.5


@pytest.mark.parametrize(
    ("records", "options", "cause"),
    [
        ([Record("1", "Cats")], {}, "no record has keyphrases"),
        (RECORDS, {"methods": ["best"]}, "choose from learned"),
        (RECORDS, {"limit": 0}, "the limit goes from 1"),
    ],
)
def test_what_cannot_be_scored_is_refused_with_the_cause(records, options, cause):
    with pytest.raises(KeycoError, match=cause):
        keyco.evaluate(build([]), records, **options)


def f1_with(lambdas, method, training, scored=None):
    model = build(training)
    model.lambdas = lambdas
    found = keyco.evaluate(model, scored, training=training, methods=[method])
    return found.methods[method].overall.f1


def test_a_point_of_a_sweep_is_what_an_evaluation_with_that_lambda_gives():
    training, scored = RECORDS[:54], RECORDS[54:]
    model = build(training)
    sweeps = keyco.evaluate(model, scored, methods=["tfidf"], sweeps=True).sweeps
    topics, keyphrases = sweeps.topics[10], sweeps.keyphrases[9]
    for found, lambdas, method in (
        (topics.f1, Lambdas(1, 0.5), "topiccorank"),
        (topics.own_f1, Lambdas(1, 0.5), "topiccorank-extract"),
        (keyphrases.own_f1, Lambdas(0.1, 0.9), "topiccorank-assign"),
    ):
        assert found == pytest.approx(f1_with(lambdas, method, training, scored))
    assert model.lambdas == Lambdas()


def test_tuning_finds_better_lambdas_than_poor_ones_and_keeps_good_ones():
    training = RECORDS[:15]
    model = build(training)
    model.lambdas = Lambdas(1, 0)
    tuning = keyco.tune(model, training)
    assert tuning.f1 > tuning.f1_before
    assert tuning.f1 == pytest.approx(f1_with(tuning.best, "topiccorank", training))
    model.lambdas = tuning.best
    assert keyco.tune(model, training).best == tuning.best
