import re

import pytest

from indexer.models import Review, SendBack
from indexer.services.records.queued import queue_length
from indexer.services.records.reading import stored_records
from indexer.services.review.sending_back import send_back, take_out
from indexer.services.suggestions.training_data import indexed_records
from indexer.views.review import queue as queue_view
from keyco.messages import Message
from tests.indexer.desk import chosen, labels, listed, pks, queued, shown_record
from tests.indexer.factories import make_domain, make_record

NEW = ["p1", "p2", "p3", "p4", "p5", "p6"]


def counts(desk):
    """Return the queue's length in the navigation, on the queue's page and on the home page."""
    page, home = desk.get("queue").text, desk.client.get("/").text
    found = (
        re.search(r'Queue <span class="badge">(\d+)', page),
        re.search(r"(\d+)</strong> <span>Records in the queue", page),
        re.search(r"(\d+) in the queue", home),
    )
    return [int(each[1]) for each in found]


def test_a_record_that_was_sent_back_stays_indexed_and_follows_the_new_ones(anne, domain):
    revision = domain.revision
    assert send_back(domain, pks(domain, "i3", "i1", "p1"), "maud", "Check the trade") == 2
    assert queued(anne) == [*NEW, "i1", "i3"]
    assert counts(anne) == [8, 8, 8]
    assert [each.id for each in indexed_records(domain)] == ["i1", "i2", "i3", "i4"]
    assert len(list(stored_records(domain, "indexed"))) == 4
    domain.refresh_from_db()
    assert domain.revision == revision


@pytest.mark.parametrize("length", [2, 4, 6, 7])
def test_the_pages_of_the_queue_hold_each_record_once(anne, domain, monkeypatch, length):
    monkeypatch.setattr(queue_view, "PAGE_LENGTH", length)
    send_back(domain, pks(domain, "i1", "i2", "i3", "i4"), "maud", "one")
    send_back(domain, pks(domain, "i1", "i2"), "maud", "two")
    pages = [queued(anne, page=number + 1) for number in range(-(-10 // length))]
    assert [each for page in pages for each in page] == [*NEW, "i1", "i2", "i3", "i4"]


def test_the_indexer_reads_each_reason_in_their_language(anne, domain):
    send_back(domain, pks(domain, "i1"), "maud", "<b>Too</b> broad")
    send_back(
        domain, pks(domain, "i1"), "", Message("the domain {slug} has been deleted", slug="x")
    )
    page = anne.open("i1")
    assert chosen(page) == ["Amphore", "Commerce", "Gaule"]
    assert "Sent back by maud" in page.text
    assert "&lt;b&gt;Too&lt;/b&gt; broad" in page.text
    anne.client.cookies["django_language"] = "fr"
    assert "le domaine x" in anne.open("i1").text
    assert "broad" in anne.get("queue").text


def test_its_suggestions_do_not_come_from_the_record_itself(anne, domain):
    make_record(domain, "odd", "Un four de potier", "La céramique est cuite.", ["Zèbre"])
    assert "Zèbre" in listed(anne.open("p3", more=""), "assigned")
    send_back(domain, pks(domain, "odd"), "maud", "")
    assert "Zèbre" not in listed(anne.open("odd", more=""), "assigned")


def test_finishing_without_a_change_takes_it_out_and_an_undo_puts_it_back(anne, domain):
    send_back(domain, pks(domain, "i1"), "maud", "Check")
    revision = domain.revision
    assert shown_record(anne.index("i1")) == "p1"
    assert queued(anne) == NEW
    assert "Sent back by maud" in anne.undo().text
    assert queued(anne) == [*NEW, "i1"]
    assert labels(domain, "i1") == ["Amphore", "Commerce", "Gaule"]
    domain.refresh_from_db()
    assert domain.revision == revision


def test_an_undone_change_comes_back_to_the_queue_with_its_old_keyphrases(anne, domain):
    send_back(domain, pks(domain, "i2"), "maud", "Check")
    anne.index("i2", "Vin")
    assert counts(anne) == [6, 6, 6]
    anne.undo()
    assert (labels(domain, "i2"), counts(anne)) == (["Céramique", "Four", "Gaule"], [7, 7, 7])


def test_a_record_that_is_pending_again_counts_once(anne, domain):
    anne.index("p1", "Amphore")
    send_back(domain, pks(domain, "p1"), "maud", "Check")
    anne.undo()
    assert (queued(anne), counts(anne)) == (NEW, [6, 6, 6])


def test_two_indexers_are_not_handed_the_same_one(anne, bruno, domain):
    domain.records.filter(status="pending").delete()
    send_back(domain, pks(domain, "i1", "i2"), "maud", "")
    assert [shown_record(desk.post("start")) for desk in (anne, bruno, anne)] == ["i1", "i2", "i1"]
    anne.post("skip", *pks(domain, "i1"))
    assert anne.get("queue").context["skipped"] == 1
    assert shown_record(anne.post("start")) == "i1"


def test_sending_twice_counts_once_and_other_domains_are_out_of_reach(domain):
    other = make_record(make_domain("other"), keyphrases=["Vin"])
    assert [send_back(domain, [*pks(domain, "i1"), other.pk], "maud", "x") for _ in "12"] == [1, 0]
    assert (SendBack.objects.count(), queue_length(other.domain)) == (1, 0)


def test_taking_out_leaves_reviews_and_other_reasons(anne, domain):
    send_back(domain, pks(domain, "i1"), "maud", "meant")
    send_back(domain, pks(domain, "i1", "i2", "i3", "i4"), "maud", "a mistake")
    anne.index("i2", "Vin")
    assert take_out(SendBack.objects.latest("id")) == 3
    assert queued(anne) == [*NEW, "i1"]
    assert Review.objects.standing().count() == 1


def test_a_keyphrase_that_only_this_record_has_is_listed_by_its_probability(anne, domain):
    make_record(domain, "x", "Le pressoir", "Le pressoir est un grand pressoir.", ["Pressoir"])
    rows = anne.open("x", more="").context["assigned"]
    assert rows[0].item.reasons.suggestion.label == "Pressoir"
    assert len(rows) > 1
