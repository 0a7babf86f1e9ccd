"""What an indexer can put on a record, after a manager's decisions."""

import pytest

from indexer.services.review.api_reviews import learn_records
from indexer.services.review.completion import complete
from indexer.services.vocabulary import curating
from keyco.errors import KeycoError
from keyco.keyphrases import Keyphrase
from keyco.records import Record
from tests.indexer.desk import Desk, chosen, labels, pottery_domain
from tests.indexer.state import keyphrase, skos, text


@pytest.fixture
def desk(db):
    return Desk(pottery_domain(), "anne")


def row(label):
    return keyphrase(label, "pottery")


def close(domain):
    domain.closed = True
    domain.save(update_fields=["closed"])


def learn(desk, label):
    learn_records(
        desk.domain, desk.user, [Record("api", "Un texte", keyphrases=(Keyphrase(label),))]
    )


def test_choosing_a_deprecated_keyphrase_stores_its_last_successor(desk):
    curating.deprecate(row("Four"), row("Céramique"))
    curating.deprecate(row("Céramique"), row("Amphore"))

    desk.index("p1", "Four")
    learn(desk, "Four")

    assert labels(desk.domain, "p1") == labels(desk.domain, "api") == ["Amphore"]
    assert [offer.label for offer in complete(desk.domain, "four").offers] == ["Amphore"]


@pytest.mark.parametrize("closed", [False, True])
def test_a_rejected_proposal_is_not_exported_offered_or_chosen_again(desk, closed):
    desk.index("p1", "Amfore")
    curating.reject(row("Amfore"))
    if closed:
        close(desk.domain)

    desk.open("p2")

    assert "A manager has rejected “Amfore”" in text(desk.choose("amfore"))
    assert "Amfore" not in [offer.label for offer in complete(desk.domain, "Amfore").offers]
    assert not any("Amfore" in line for line in skos("pottery"))
    assert labels(desk.domain, "p1") == ["Amfore"]


def test_a_closed_domain_takes_no_deprecated_keyphrase_but_lets_a_record_keep_one(desk):
    desk.open("p1")
    desk.choose("Four")
    curating.deprecate(row("Four"), None)
    close(desk.domain)

    assert "“Four” is deprecated" in text(desk.finish())
    desk.open("p2")
    assert chosen(desk.choose("Four")) == []
    with pytest.raises(KeycoError, match="“Four” is deprecated"):
        learn(desk, "Four")
    desk.index("i2", "Vin")
    assert labels(desk.domain, "i2") == ["Céramique", "Four", "Gaule", "Vin"]


def test_a_closed_domain_takes_no_label_that_has_left_its_vocabulary(desk):
    desk.index("p1", "Amfore")
    desk.undo()
    close(desk.domain)

    desk.open("p2")

    assert "is not in this domain’s closed vocabulary" in text(desk.choose("Amfore"))


def test_a_draft_follows_a_merge(desk):
    desk.open("p1")
    desk.choose("Four")
    desk.choose("Céramique")

    curating.merge(row("Four"), row("Céramique"))

    assert chosen(desk.open("p1")) == ["Céramique"]
