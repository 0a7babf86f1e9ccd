import io
import random
from dataclasses import replace
from math import log, sqrt

import numpy as np
import pytest

from keyco import Record, train
from keyco.learning import training
from keyco.learning.classifying import softmax
from keyco.learning.features import feature_names
from keyco.learning.index.factors import DIMENSIONS
from keyco.learning.storage import read_training, save_training
from keyco.methods import suggest, suggest_all
from keyco.text.analysis import content_terms
from tests.keyco.examples import answers, indexed
from tests.keyco.learning.features.worked import check, features, untrained

SUBJECTS = {"Pets": "cat dog pup kit", "Farms": "cow hen pig ewe", "Birds": "owl jay emu tit"}


def records(count):
    chance = random.Random(0)
    labels = chance.choices(list(SUBJECTS), k=count)
    words = (chance.sample(SUBJECTS[label].split(), 2) for label in labels)
    return [
        indexed(str(n), f"{a} {b} {n}", k)
        for n, ((a, b), k) in enumerate(zip(words, labels, strict=True))
    ]


@pytest.fixture
def trained(monkeypatch):
    monkeypatch.setattr(softmax, "MIN_RECORDS", 100)
    monkeypatch.setattr(training, "EXAMPLES", (40, 40))
    return train(records(200), language="en")


def column(model, record, name):
    return features(model, record, SUBJECTS)[:, feature_names().index(f"factors.{name}")]


def test_factors_compare_the_record_with_each_keyphrase_that_has_them():
    model = untrained(("cat", "Pets"), ("cat", "Pets", "Zoos"), ("cat", "Farms"))
    latent, text = model.factors, Record("new", "cat")
    # The title's one word weighs 0.6, so the record's factors are (3, 0).
    latent.cues, latent.of_cues = ~content_terms([text], "en").stems[:1], np.zeros((1, DIMENSIONS))
    latent.of_cues[0, 0] = 5
    handles = model.vocabulary.handle_checksums()[model.vocabulary.find(["pets", "zoos"])]
    latent.handles, latent.of_keyphrases = np.sort(handles), np.zeros((2, DIMENSIONS))
    latent.of_keyphrases[handles.argsort(), :2] = [[0.4, 0.3], [-0.3, 0.4]]
    # The odds are e^1.2 · (2 + 1) = 9.960 and e^-0.9 · (1 + 1) = 0.813.
    pets, zoos = 9.960 / 10.773, 0.813 / 10.773
    expected = {
        "has_factors": [1, 1, 0],
        "product": [1.2, -0.9, 0],
        "cosine": [0.8, -0.6, 0],
        "cosine_gap": [0, -1.4, 0],
        "log_share": [log(pets), log(zoos), 0],
        "root_share": [sqrt(pets), sqrt(zoos), 0],
    }
    check("factors", features(model, text, ["Pets", "Zoos", "Farms"]), expected)


@pytest.mark.parametrize(("word", "subject"), [("pup", 0), ("ewe", 1), ("jay", 2)])
def test_a_word_points_to_the_keyphrase_that_it_went_with(trained, word, subject):
    shares = column(trained, Record("new", word), "root_share") ** 2
    assert shares[subject] > 0.6


def test_a_record_that_they_were_fitted_on_gets_nothing_from_them(trained):
    seen = [not column(trained, record, "has_factors").any() for record in records(200)]
    # One in twelve of the ranker's 40 examples, and all the others.
    assert sum(seen) == 4 + 160
    record = records(200)[seen.index(True)]
    assert column(trained, replace(record, id="another"), "has_factors").all()


def test_they_are_stored_and_do_not_depend_on_the_order_or_the_batch(trained):
    file, new = io.BytesIO(), [Record("a", "cat owl"), Record("b"), Record("c", "pig")]
    save_training(train(reversed(records(200)), language="en"), file)
    rebuilt = read_training(file).empty_model("en")
    rebuilt.add(records(200))

    assert len(rebuilt.factors.handles) == 3
    assert answers(rebuilt, new) == answers(trained, new)
    assert list(suggest_all(trained, new)) == [suggest(trained, each) for each in new]
