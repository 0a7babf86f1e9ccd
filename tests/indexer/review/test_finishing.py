from datetime import timedelta

import pytest
from django.utils import timezone

from indexer.models import Draft, KeyphraseStatus, Review, Role
from indexer.services.records.writing import set_indexing
from indexer.services.review import finishing
from indexer.services.vocabulary import curating
from indexer.services.vocabulary.keyphrases import vocabulary_of
from tests.indexer.desk import Desk, chosen, labels, listed, shown_record


def scores(response):
    suggestions = [row.item.reasons.suggestion for row in response.context["rows"]]
    return [(each.label, each.kind, pytest.approx(each.score, abs=1e-5)) for each in suggestions]


def test_finishing_stores_the_review_and_teaches_the_next_record(anne, domain):
    anne.open("p1")
    anne.choose("Commerce", "rejected", keyphrase=domain.keyphrases.get(label="Commerce").pk)
    following = anne.index("p1", "Amphore", "Épave")
    assert labels(domain, "p1") == ["Amphore", "Épave"]
    assert domain.keyphrases.get(label="Épave").status == KeyphraseStatus.PROPOSED
    verdicts = {entry["label"]: entry["verdict"] for entry in Review.objects.get().shown}
    assert (verdicts["Amphore"], verdicts["Commerce"]) == ("accepted", "rejected")
    assert shown_record(following) == "p2"
    assert "Épave" in listed(following, "assigned")


def test_a_double_submit_counts_once_and_leads_to_the_same_record(anne):
    anne.open("p1")
    anne.choose("Amphore")
    draft = anne.draft
    pages = [anne.post("finish", draft.pk) for _ in range(2)]
    assert [shown_record(page) for page in pages] == ["p2", "p2"]
    # As a request that had loaded the draft before the first one ended.
    assert finishing.finish(draft) == Review.objects.get()


def test_time_spent_leaves_out_an_earlier_glance_and_a_long_break(anne):
    anne.open("p1")
    Draft.objects.update(active_at=timezone.now() - timedelta(hours=1))
    anne.open("p1")
    anne.choose("Amphore")
    Draft.objects.update(active_at=timezone.now() - timedelta(hours=1))
    anne.finish()
    assert 180 <= Review.objects.get().seconds < 300


def test_a_review_without_a_keyphrase_is_refused(anne):
    assert "at least one" in anne.index("p1").context["refusal"]
    assert not Review.objects.exists()


def test_a_click_on_a_page_that_was_finished_elsewhere_says_so(anne, domain):
    anne.open("p1")
    old = anne.draft.pk
    anne.index("p1", "Amphore")
    assert "another tab" in anne.post("choose", old, label="Vin", verdict="accepted").text
    assert labels(domain, "p1") == ["Amphore"]


def test_a_page_that_shows_the_choices_in_another_order_does_not_finish(anne, domain):
    anne.open("p1")
    anne.choose("Vin")
    keys = [" ".join(choice.keys) for choice in anne.choose("Four").context["choices"]]
    assert "another tab" in anne.post("finish", anne.draft.pk, seen=",".join(keys[::-1])).text
    anne.post("finish", anne.draft.pk, seen=",".join(keys))
    assert labels(domain, "p1") == ["Vin", "Four"]


def test_undo_restores_the_suggestions_and_hands_back_the_choices(anne, domain):
    before = scores(anne.open("p2"))
    anne.index("p1", "Amphore", "Épave")
    page = anne.undo()
    assert (shown_record(page), chosen(page)) == ("p1", ["Amphore", "Épave"])
    assert domain.records.get(identifier="p1").status == "pending"
    assert not vocabulary_of(domain).filter(label="Épave").exists()
    assert scores(anne.open("p2")) == before


def test_undoing_twice_counts_once(anne):
    anne.index("p1", "Amphore")
    anne.undo()
    anne.undo()
    assert Review.objects.count() == 2


def test_a_reopened_record_starts_from_its_keyphrases_and_shows_its_history(anne, domain):
    assert chosen(anne.open("i3")) == ["Amphore", "Commerce", "Vin"]
    anne.choose("Vin", "", keyphrase=domain.keyphrases.get(label="Vin").pk)
    ((review, _),) = anne.index("i3", "Rome").context["history"]
    assert review.changes == [
        ("Amphore", "kept"),
        ("Commerce", "kept"),
        ("Rome", "added"),
        ("Vin", "removed"),
    ]
    anne.undo()
    assert labels(domain, "i3") == ["Amphore", "Commerce", "Vin"]


def test_undo_never_takes_back_later_work(anne, bruno, domain):
    anne.index("p1", "Amphore")
    bruno.index("p1", "Vin")
    assert "Reopen it instead" in anne.undo().text
    bruno.undo()
    record = domain.records.get(identifier="p1")
    set_indexing(record, domain.keyphrases.filter(label="Four"))
    assert "Reopen it instead" in anne.undo().text
    assert labels(domain, "p1") == ["Four"]


def test_undo_follows_a_merge(anne, domain):
    anne.index("p1", "Vin")
    curating.merge(domain.keyphrases.get(label="Vin"), domain.keyphrases.get(label="Commerce"))
    assert chosen(anne.undo()) == ["Commerce"]
    assert labels(domain, "p1") == []


def test_only_its_author_or_a_manager_undoes_a_review(anne, bruno, domain):
    anne.index("p1", "Amphore")
    pk = Review.objects.get().pk
    assert bruno.post("undo", pk).status_code == 403
    Desk(domain, "chief", Role.MANAGER).post("undo", pk)
    assert labels(domain, "p1") == []


@pytest.fixture
def comparison(anne, bruno):
    anne.open("p1")
    anne.choose("Amphore")
    bruno.index("p1", "Vin")
    return anne.finish()


def test_a_stale_edit_is_refused_with_both_versions_even_after_a_reload(comparison, anne, domain):
    for page in (comparison, anne.open("p1")):
        assert [choice.label for choice in page.context["mine"]] == ["Amphore"]
        assert [choice.label for choice in page.context["theirs"]] == ["Vin"]
    assert labels(domain, "p1") == ["Vin"]


@pytest.mark.parametrize(("merge", "result"), [("on", ["Amphore", "Vin"]), ("", ["Amphore"])])
def test_a_stale_edit_can_be_carried_over(comparison, anne, domain, merge, result):
    anne.post("rebase", anne.draft.pk, version=comparison.context["record"].version, merge=merge)
    anne.finish()
    assert labels(domain, "p1") == result


def test_carrying_over_does_not_pass_a_version_that_was_never_shown(comparison, anne, bruno):
    bruno.index("p1", "Four")
    page = anne.post("rebase", anne.draft.pk, version=comparison.context["record"].version)
    assert [choice.label for choice in page.context["theirs"]] == ["Vin", "Four"]


def test_a_stale_edit_can_be_discarded(comparison, anne):
    anne.post("discard", anne.draft.pk)
    assert chosen(anne.open("p1")) == ["Vin"]
