import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from keyco import DomainModel, explain, suggest
from keyco.learning.examples import as_it_might_arrive
from keyco.suggestions import SharedValue
from tests.keyco.examples import POTTERY, answers, demo, described

NEW = described("new", "Quelques remarques", authors="Laubenheimer, Fanette")


def by_her(number, label="Amphore"):
    return described(f"l{number}", f"Note {number}", label, authors="Fanette Laubenheimer")


def score(model, record, label):
    found = suggest(model, record, limit=500).suggestions
    return next((each.score for each in found if each.label == label), 0)


def reasons(model, record, label):
    found = explain(model, record, assigned=50).assigned
    return next(each.metadata for each in found if each.suggestion.label == label)


def test_an_authors_keyphrase_joins_the_shortlist_with_the_first_review():
    many = [described(str(n), f"Le vin {n}", f"Sujet {n % 5}") for n in range(100)]
    model = DomainModel.build(many, language="fr")
    model.add([by_her(1)])
    assert score(model, NEW, "Amphore") > 0 == score(model, replace(NEW, metadata={}), "Amphore")
    model.remove(["l1"])
    assert score(model, NEW, "Amphore") == 0


def test_an_authors_habit_raises_the_score_and_is_given_as_a_reason():
    records = [*POTTERY, *map(by_her, range(4)), by_her(4, "Four")]
    model = DomainModel.build(records, language="fr")
    assert score(model, NEW, "Amphore") > score(model, replace(NEW, metadata={}), "Amphore")
    assert reasons(model, NEW, "Amphore") == (
        SharedValue("authors", "Laubenheimer, Fanette", 5, 4),
    )
    assert reasons(model, NEW, "Gaule") == ()
    assert reasons(model, by_her(0), "Amphore") == (
        SharedValue("authors", "Fanette Laubenheimer", 4, 3),
    )


def with_random_metadata(record, chance):
    choices = {"authors": "ABCDEF", "source": "ST", "year": "123", "classes": ["1.1", "1.2", "2"]}
    metadata = {name: tuple(chance.sample(of, chance.randrange(3))) for name, of in choices.items()}
    return replace(record, metadata=metadata, language=chance.choice(["en", "en", "de", "pl"]))


@pytest.mark.parametrize("seed", range(3))
def test_no_history_and_no_record_left_out_leaves_a_trace(seed, monkeypatch):
    monkeypatch.setattr("keyco.sorted_tables.SHORT_RUN", 100)
    chance, (records, _) = random.Random(seed), demo("information-science/records.jsonl")
    model, present = DomainModel("en"), {}
    for _ in range(6):
        gone = chance.sample(sorted(present), len(present) // 4)
        new = {r.id: with_random_metadata(r, chance) for r in chance.sample(records, 6)}
        model.remove(gone)
        model.add(new.values())
        present = {i: r for i, r in present.items() if i not in gone} | new

    own, *others = present.values()
    rebuilt = DomainModel("en")
    rebuilt.add(reversed(others))
    asked = [own, with_random_metadata(own, chance)]
    assert answers(model, asked) == answers(rebuilt, asked)
    assert explain(model, own) == explain(rebuilt, own)


def test_training_withholds_class_codes_more_often_than_other_fields():
    records = [described(str(n), f"Note {n}", authors="A", classes="1") for n in range(1000)]
    kept = Counter(name for record in records for name in as_it_might_arrive(record).metadata)
    assert kept == pytest.approx({"authors": 850 * 0.92, "classes": 850 * 0.55}, abs=45)


def test_thousands_of_authors_add_a_bounded_number_of_counts():
    model = DomainModel("fr")
    model.add([described("1", "Boson", "Physique", authors=tuple(map(str, range(5000))))])
    every_key = np.array([[0], [2**64 - 1]], np.uint64)
    assert len(model.metadata.between(*every_key)[1]) == 2 * (30 + 1)
