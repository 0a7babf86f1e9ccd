import pytest

from indexer.models import Review
from indexer.services.review.api_reviews import learn_records
from indexer.services.suggestions.live_models import domain_model
from keyco.keyphrases import Keyphrase
from keyco.records import Record
from tests.indexer.desk import PENDING, chosen, labels
from tests.indexer.factories import make_automatic


@pytest.fixture
def record(domain):
    return make_automatic(domain, "p1", ["Amphore", "Commerce"])


def state(record):
    """Return its status, the model's number of records, and the number of uses of Amphore."""
    record.refresh_from_db()
    domain = record.domain
    uses = domain.keyphrases.get(label="Amphore").summary.uses
    with domain_model(domain) as model:
        return record.status, len(model), uses


def test_an_automatic_record_shows_its_keyphrases_and_teaches_nothing(domain, record):
    assert labels(domain, "p1") == ["Amphore", "Commerce"]
    assert state(record) == ("automatic", 4, 2)


def test_finishing_it_unchanged_makes_it_reviewed_and_undoing_makes_it_automatic(anne, record):
    assert chosen(anne.open("p1")) == ["Amphore", "Commerce"]
    anne.finish()
    assert state(record) == ("indexed", 5, 3)
    anne.undo()
    assert state(record) == ("automatic", 4, 2)


def test_the_api_confirms_it_with_the_same_keyphrases(anne, domain, record):
    keyphrases = Keyphrase("Amphore"), Keyphrase("Commerce")
    learn_records(domain, anne.user, [Record("p1", *PENDING[0], keyphrases=keyphrases)])
    assert state(record) == ("indexed", 5, 3)
    assert Review.objects.count() == 1


@pytest.mark.parametrize(
    ("keyphrases", "expected"),
    [
        ([], ("automatic", 4, 2)),
        (["commerce", "Amphore"], ("automatic", 4, 2)),
        (["Amphore", "Vin"], ("indexed", 5, 3)),
    ],
)
def test_an_import_replaces_it_only_with_other_keyphrases_and_can_be_undone(
    keyco, dump, untrained, record, keyphrases, expected
):
    fields = {"title": PENDING[0][0], "keyphrases": keyphrases, "metadata": {"year": "1999"}}
    assert not keyco("import_records", "pottery", dump(p1=fields)).error
    assert state(record) == expected
    assert not keyco("undo_import", "pottery").error
    assert state(record) == ("automatic", 4, 2)
    assert labels(record.domain, "p1") == ["Amphore", "Commerce"]
