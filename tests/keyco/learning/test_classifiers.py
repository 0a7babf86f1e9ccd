import io
from dataclasses import replace
from math import sqrt

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from keyco import DomainModel, Record, train
from keyco.learning.classifying import ridge
from keyco.learning.index.classifiers import count_words
from keyco.learning.query import Query
from keyco.learning.retrieval.scores import classifier_predictions
from keyco.learning.storage import read_training, save_training
from keyco.text.analysis import content_terms
from tests.keyco.examples import answers, demo
from tests.keyco.learning.features.worked import check, features, untrained

RECORDS, PENDING = demo("information-science/records.jsonl")


@pytest.fixture(autouse=True)
def in_small_domains_too(monkeypatch):
    monkeypatch.setattr(ridge, "MIN_RECORDS", 10)
    monkeypatch.setattr(ridge, "MIN_USES", 5)


def fitted(model):
    model.classifiers = ridge.fit_classifiers(model.records, model.vocabulary)
    return model


def predictions(model, record, leave_out=None):
    return classifier_predictions(Query(model, record, leave_out))[1][0]


def test_a_frequent_keyphrase_has_a_regression_over_all_records():
    model = fitted(untrained(*[("cat", "Pets")] * 5, *[("cow", "Farms")] * 5, vocabulary=["Cats"]))
    # For Pets, with weights a (cat), b (cow) and c (intercept), and a ridge of 1.5:
    # 6.5·a + 5·c = 5, 6.5·b + 5·c = 0, and 5·a + 5·b + 11.5·c = 5. Farms mirrors it.
    c = 10 / 33
    a, b = (5 - 5 * c) / 6.5, -5 * c / 6.5
    expected = {
        "is_classified": [1, 1, 0],
        "prediction": [a + c, b + c, 0],
        "signed_root": [sqrt(a + c), sqrt(b + c), 0],
    }
    check("classifiers", features(model, Record("new", "cat"), ["Pets", "Farms", "Cats"]), expected)


@pytest.mark.parametrize("number", [0, 31])
def test_a_record_gets_what_a_regression_on_the_others_predicts(number):
    model = fitted(DomainModel.build(RECORDS, language="en"))
    content = content_terms(RECORDS, "en")
    rows, columns, values = model.classifiers.vectors(
        count_words(content.texts, content.stems, content.in_title)
    )
    texts = np.zeros((len(RECORDS), len(model.classifiers.weights) + 1))
    texts[rows, columns], texts[:, -1] = values, 1
    record = RECORDS[number]
    keyphrases, [predicted] = classifier_predictions(Query(model, record))
    chosen = np.array([np.isin(keyphrases, model.records.keyphrases[r]) for r in range(len(texts))])
    others = np.delete(texts, number, 0), np.delete(chosen, number, 0).astype(float)
    [expected] = Ridge(1.5, fit_intercept=False).fit(*others).predict(texts[[number]])

    assert predicted == pytest.approx(expected, abs=2e-3)
    twin = replace(record, id="another")
    assert predictions(model, twin, leave_out=record.id) == pytest.approx(predicted)
    assert predictions(model, twin) != pytest.approx(predicted, abs=0.02)
    model.remove([record.id])
    assert predictions(model, record) == pytest.approx(predicted)


def test_a_stored_training_has_them_whatever_the_order_of_the_records():
    model, file = train(RECORDS, language="en"), io.BytesIO()
    save_training(train(reversed(RECORDS), language="en"), file)
    trained = read_training(file)
    rebuilt = trained.empty_model("en")
    rebuilt.add(RECORDS)

    assert len(trained.classifiers.handles) > 3
    assert answers(rebuilt, [*PENDING, RECORDS[0]]) == answers(model, [*PENDING, RECORDS[0]])


@pytest.mark.parametrize("text", ["", "cat"])
def test_texts_that_tell_nothing_leave_the_intercept(text):
    model = fitted(untrained(*[(text, "Pets")] * 10))
    assert predictions(model, Record("new", "dog")) == pytest.approx([10 / 11.5], abs=1e-3)
