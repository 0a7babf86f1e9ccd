"""A manager corrects or deletes one record."""

import pytest

from indexer.models import Review, Role
from indexer.services.records.search import Search, find_records
from indexer.services.suggestions.live_models import domain_model
from tests.indexer.desk import Desk, labels
from tests.indexer.state import logged_since, revision, text


@pytest.fixture
def marie(domain):
    return Desk(domain, "marie", Role.MANAGER)


def correct(desk, record, **changes):
    shown = desk.get("correct_record", record.pk).context["form"].initial
    return desk.post("correct_record", record.pk, **shown | changes)


def test_a_correction_counts_at_once_and_its_history_keeps_the_old_text(marie, domain):
    record, since = domain.records.get(identifier="i2"), revision("pottery")

    page = correct(marie, record, title="Un e\u0301tabli", abstract="Un.\r\nDeux.", language="pol")

    record.refresh_from_db()
    assert (record.title, record.abstract, record.language) == ("Un établi", "Un.\nDeux.", "pl")
    assert find_records(domain, Search("etabli")) == [record.pk]
    assert logged_since(since, "pottery")[0] == {"i2"}
    assert labels(domain, "i2") == ["Céramique", "Four", "Gaule"]
    assert "Corrected by marie" in text(page)
    assert "Un four de potier" in text(page)


def test_saving_without_a_change_is_no_edit(marie, domain):
    record = domain.records.get(identifier="p1")

    assert "Corrected by" not in text(correct(marie, record))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"title": " ", "abstract": ""}, "Enter a title or an abstract"),
        ({"abstract": "x" * 500_001}, "can have up to"),
        ({"language": "Blorp"}, "no language that keyco knows"),
        ({"title": "a\0b"}, "Null characters"),
    ],
)
def test_a_correction_that_cannot_be_stored_says_why(marie, domain, changes, cause):
    record = domain.records.get(identifier="p1")

    assert cause in text(correct(marie, record, **changes))
    assert not record.edits.exists()


def test_a_second_tab_is_shown_the_change_before_it_overwrites_it(marie, domain):
    record = domain.records.get(identifier="p1")
    correct(marie, record, title="Premier")

    page = marie.post("correct_record", record.pk, title="Second", version=record.version)

    assert "has changed since you opened it" in text(page)
    assert domain.records.get(identifier="p1").title == "Premier"
    marie.post("correct_record", record.pk, **page.context["form"].data)
    assert domain.records.get(identifier="p1").title == "Second"


def test_a_correction_makes_an_open_draft_stale(marie, anne, domain):
    anne.open("p1")
    anne.choose("Amphore")
    correct(marie, domain.records.get(identifier="p1"), title="Autre")

    anne.finish()

    assert labels(domain, "p1") == []


def test_a_deleted_record_leaves_the_model_and_takes_its_reviews_along(marie, anne, domain):
    anne.index("p1", "Épave")
    anne.open("p1")
    record = domain.records.get(identifier="p1")
    with domain_model(domain) as model:
        assert len(model) == 5

    assert "The record p1 is deleted" in text(marie.post("delete_record", record.pk))

    with domain_model(domain) as model:
        assert len(model) == 4
    assert not Review.objects.exists()
    assert "out of date" in text(anne.finish())
