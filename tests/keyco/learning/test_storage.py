import io
import re

import numpy as np
import pytest

from keyco import DomainModel, KeycoError, Record
from keyco.learning.features import feature_names
from keyco.learning.ranker.network import BUNDLED, bundled_ranker
from keyco.learning.storage import load, read_training, save, save_training
from keyco.text.analysis import ANALYSIS_VERSION
from tests.keyco.examples import POTTERY, answers, indexed, pottery

TEXTS = [Record("new", "Le commerce du vin en amphore"), POTTERY[0]]


def saved(state):
    file = io.BytesIO()
    save(state, file)
    return file.getvalue()


def loaded(data):
    model = DomainModel("fr")
    load(model, io.BytesIO(data))
    return model


def test_a_saved_model_answers_and_learns_as_the_original_does():
    models = [pottery(), loaded(saved(pottery()))]
    assert answers(models[0], TEXTS) == answers(models[1], TEXTS)
    for model in models:
        model.remove(["3"])
        model.add([indexed("5", "Le vin de Gaule", "Vin", "Vigne")])
    assert answers(models[0], TEXTS) == answers(models[1], TEXTS)


def test_no_flipped_bit_in_any_header_goes_unnoticed():
    """The headers matter most: they are read before a checksum can be."""
    table = pottery().idf_table
    table.keys = table.keys.repeat(999)  # Longer than one read.
    whole, expected = saved(table), [array.tobytes() for _, array in table.arrays()]
    directory = re.search(b"PK\1\2", whole).start()
    for place in [*range(140), *range(directory, directory + 50), *range(-22, 0)]:
        for bit in (1, 2, 8, 64):
            damaged, copy = bytearray(whole), type(table)()
            damaged[place] ^= bit
            try:
                load(copy, io.BytesIO(damaged))
            except KeycoError:
                continue
            assert [array.tobytes() for _, array in copy.arrays()] == expected, (place, bit)


@pytest.mark.parametrize("kept", [0, 3, 1000, -1])
def test_a_truncated_model_is_refused(kept):
    with pytest.raises(KeycoError, match="damaged"):
        loaded(saved(pottery())[:kept])


def test_the_bundled_ranker_was_fitted_on_this_codes_features_and_text_analysis():
    """If this fails, rebuild it: docs/methods.md says how."""
    names = feature_names()
    with np.load(BUNDLED) as arrays:
        assert tuple(arrays["feature_names"]) == names
        assert arrays["analysis_version"] == ANALYSIS_VERSION
    ranker = bundled_ranker()
    assert len(set(names)) == len(names) == len(ranker.second.mean)
    assert sum(not name.startswith("reranking.") for name in names) == len(ranker.first.mean)


def fine_tuned():
    model = pottery()
    model.ranker.second.output_bias += 1
    return model


def with_parameters(trained):
    model = DomainModel("fr", trained.idf_table, trained.ranker)
    model.add(POTTERY)
    return model


@pytest.mark.parametrize(
    ("change", "outdated", "expected"),
    [
        ({}, False, fine_tuned),
        ({"ANALYSIS_VERSION": ANALYSIS_VERSION + 1}, True, fine_tuned),
        ({"feature_names": lambda: feature_names()[1:]}, True, pottery),
        ({"feature_names": lambda: feature_names()[::-1]}, True, pottery),
    ],
    ids=["same code", "other analysis", "a feature less", "another order"],
)
def test_a_training_keeps_its_ranker_unless_the_features_differ(
    monkeypatch, change, outdated, expected
):
    file = io.BytesIO()
    with monkeypatch.context() as earlier_code:
        for name, value in change.items():
            earlier_code.setattr(f"keyco.learning.storage.{name}", value)
        save_training(fine_tuned(), file)

    trained = read_training(file)

    assert trained.outdated == outdated
    assert answers(with_parameters(trained), TEXTS) == answers(expected(), TEXTS)
    assert answers(fine_tuned(), TEXTS) != answers(pottery(), TEXTS)


def test_a_training_of_release_1_keeps_its_idf_table_until_it_is_redone():
    model, file = fine_tuned(), io.BytesIO()
    table = model.idf_table
    idf = {
        "weights.keys": table.keys,
        "weights.holders": table.df,
        "weights.records": table.records,
    }
    np.savez(file, **idf, **dict(model.ranker.arrays("ranker.")))

    trained = read_training(file)

    assert trained.outdated
    assert answers(with_parameters(trained), TEXTS) == answers(pottery(), TEXTS)
