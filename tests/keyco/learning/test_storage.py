import io
import re

import pytest

from keyco import DomainModel, KeycoError, Record
from keyco.learning.storage import load, save
from tests.keyco.examples import POTTERY, answers, indexed, pottery

TEXTS = [Record("new", "Le commerce du vin en amphore"), POTTERY[0]]


def saved(stored):
    file = io.BytesIO()
    save(stored, file)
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
