"""The domain graph's two forms, held against counting by hand."""

import random

import networkx as nx
import numpy as np
import pytest

from keyco import DomainModel, suggest
from keyco.graphs import domain
from tests.keyco.examples import indexed


@pytest.mark.parametrize("seed", range(4))
def test_weights_count_the_shared_records_however_many_keyphrases_those_have(seed, monkeypatch):
    monkeypatch.setattr(domain, "MAX_PAIRED", 3)
    chance, labels = random.Random(seed), [f"K{number}" for number in range(12)]
    records = {str(n): chance.sample(labels, chance.choice([1, 1, 2, 3, 4, 7])) for n in range(9)}
    model = DomainModel.build((indexed(n, "x", *own) for n, own in records.items()), language="en")
    model.remove(["0"])
    model = model.without(model.records.rows_of(["1", "2"]))
    left = [own for n, own in records.items() if n not in "012"]

    whole = model.whole_graph()
    names = [model.vocabulary[number].label for number in whole.keyphrases]
    expected = np.array(
        [[sum(a in own and b in own for own in left) * (a != b) for a in names] for b in names]
    )
    backwards = np.array([[*whole.keyphrases, -1], [-1, *whole.keyphrases[::-1]]])
    one, other = model.graph.among(backwards)

    assert one[:-1, :-1].tolist() == other[:0:-1, :0:-1].tolist() == expected.tolist()
    assert not one[-1].any()
    assert [
        whole.edges.passed_on(each).tolist() for each in np.eye(len(names))
    ] == expected.tolist()
    components = {frozenset((whole.components == each).nonzero()[0]) for each in whole.components}
    assert components == set(map(frozenset, nx.connected_components(nx.Graph(expected))))


def test_a_model_grows_with_a_records_keyphrases_and_not_with_their_pairs():
    def size(count):
        model = DomainModel.build(
            [indexed("1", "K1", *(f"K{n}" for n in range(count)))], language="en"
        )
        assert (
            len(suggest(model, indexed("2", "K1"), method="topiccorank", limit=999).suggestions)
            == count
        )
        return sum(array.nbytes for _, array in model.graph.arrays())

    assert size(500) <= 10 * size(50)
