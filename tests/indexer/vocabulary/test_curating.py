import pytest

from indexer.models import Relation, StoredRecord
from indexer.services.records.writing import add_record, set_indexing
from indexer.services.vocabulary import curating
from indexer.services.vocabulary.decisions import history, sentence_for, withdraw
from indexer.services.vocabulary.keyphrases import find
from indexer.services.vocabulary.relations import Links, relatives
from keyco.errors import KeycoError
from keyco.keyphrases import Keyphrase
from keyco.records import Record
from tests.indexer.factories import make_domain, make_keyphrase, make_record
from tests.indexer.state import (
    EXAMPLE,
    content,
    every_row,
    indexing,
    keyphrase,
    logged_since,
    revision,
    vocabulary,
)


@pytest.fixture(autouse=True)
def _records(domain):
    make_record(domain, "a", keyphrases=["Vase", "Feu"])
    make_record(domain, "b", keyphrases=["Vase", "Eau", "Pot"])
    make_record(domain, "c", keyphrases=["Pot"])


def found(domain, label="", uri="", id=None):
    return find(domain, Keyphrase(label, uri, id=id))


def test_a_renamed_keyphrase_is_found_by_both_labels(domain):
    vase, since = keyphrase("Vase"), revision()

    curating.rename(vase, "  Récipient ")

    assert indexing()["a"] == ["Récipient", "Feu"]
    assert found(domain, "vase") == found(domain, "RÉCIPIENT") == vase
    assert logged_since(since)[1] == {vase.pk}


def test_renaming_back_leaves_one_former_label():
    vase = keyphrase("Vase")
    for label in ("Récipient", "Vase", "VASE"):
        curating.rename(vase, label)

    labels = sorted(vase.labels.values_list("kind", "text"))
    assert labels == [("former", "Récipient"), ("preferred", "VASE")]


@pytest.mark.parametrize(
    ("label", "cause"), [("pot", "by a merge"), (" ", "cannot be empty"), ("x" * 501, "up to 500")]
)
def test_a_label_that_cannot_be_given_changes_nothing(domain, label, cause):
    before = every_row()

    with pytest.raises(KeycoError, match=cause):
        curating.rename(keyphrase("Vase"), label)
    with pytest.raises(KeycoError, match=cause):
        curating.add(domain, label)

    assert every_row() == before


def test_a_merge_hands_over_records_relations_and_predecessors(domain):
    vase, pot, fire, water = map(keyphrase, ["Vase", "Pot", "Feu", "Eau"])
    Relation.objects.create(source=fire, kind="broader", target=vase)
    Relation.objects.create(source=vase, kind="related", target=pot)
    curating.deprecate(water, vase)
    since = revision()

    curating.merge(vase, pot)

    assert indexing() == {"a": ["Pot", "Feu"], "b": ["Pot", "Eau"], "c": ["Pot"]}
    assert relatives([fire.pk, pot.pk])[fire.pk] == Links(broader={pot.pk})
    assert relatives([pot.pk])[pot.pk].related == set()
    assert keyphrase("Eau").successor == pot
    assert found(domain, "Vase", id=vase.pk) == found(domain, "VASE") == pot
    assert logged_since(since)[0] == {"a", "b"}


DECISIONS = {
    "rename": lambda: curating.rename(keyphrase("Vase"), "Récipient"),
    "synonym": lambda: curating.add_synonym(keyphrase("Vase"), "Jarre"),
    "merge": lambda: curating.merge(keyphrase("Vase"), keyphrase("Pot")),
    "deprecation": lambda: curating.deprecate(keyphrase("Vase"), keyphrase("Pot")),
    "exclusion": lambda: curating.exclude(keyphrase("Vase")),
    "addition": lambda: curating.add(keyphrase("Vase").domain, "Terre"),
}


@pytest.mark.parametrize("kind", DECISIONS)
def test_a_decision_that_is_withdrawn_leaves_no_trace_but_in_the_history(domain, kind):
    before = content()
    DECISIONS[kind]()
    assert content() != before

    withdraw(domain.decisions.get(), by="anne")

    assert content() == before
    assert list(history(domain).values_list("kind", "withdrawn_by")) == [(kind, "anne")]


def test_a_decision_that_is_sent_twice_counts_once(domain):
    vase, pot, fire = map(keyphrase, ["Vase", "Pot", "Feu"])

    for _ in range(2):
        curating.merge(vase, pot)
        curating.rename(pot, "Jarre")
        curating.exclude(fire)

    assert domain.decisions.count() == 3


@pytest.mark.parametrize("action", [curating.merge, curating.deprecate])
def test_passing_records_to_what_is_not_suggested_needs_a_second_word(domain, action):
    curating.exclude(keyphrase("Pot"))

    with pytest.raises(curating.NotSuggestedError, match=r"“Pot” is not suggested \(excluded\)"):
        action(keyphrase("Vase"), keyphrase("Pot"))
    assert domain.decisions.count() == 1

    action(keyphrase("Vase"), keyphrase("Pot"), anyway=True)
    assert domain.decisions.count() == 2


def test_a_label_by_which_records_find_another_keyphrase_cannot_be_given():
    curating.rename(keyphrase("Vase"), "Récipient")

    with pytest.raises(KeycoError, match="“vase” is a former label of “Récipient”"):
        curating.rename(keyphrase("Pot"), "vase")


def test_a_keyphrase_merged_with_its_own_successor_has_none():
    curating.deprecate(keyphrase("Pot"), keyphrase("Vase"))

    curating.merge(keyphrase("Vase"), keyphrase("Pot"), anyway=True)

    assert (keyphrase("Pot").successor, vocabulary()["Pot"]) == (None, "approved")


def test_a_deprecation_leaves_the_records_and_logs_those_of_the_whole_chain():
    curating.deprecate(keyphrase("Feu"), keyphrase("Pot"))
    before, since = indexing(), revision()

    curating.deprecate(keyphrase("Pot"), keyphrase("Eau"))

    assert indexing() == before
    assert logged_since(since)[0] == {"a", "b", "c"}


def test_successors_cannot_run_in_a_circle():
    curating.deprecate(keyphrase("Vase"), keyphrase("Pot"))
    curating.deprecate(keyphrase("Pot"), keyphrase("Feu"))

    with pytest.raises(KeycoError, match="itself deprecated"):
        curating.deprecate(keyphrase("Feu"), keyphrase("Vase"))


@pytest.mark.parametrize("action", [curating.merge, curating.deprecate])
def test_the_other_keyphrase_must_be_another_of_the_domain(action):
    foreign = make_keyphrase(make_domain("other"), "Pot")

    for other in (keyphrase("Vase"), foreign):
        with pytest.raises(KeycoError, match="Choose another"):
            action(keyphrase("Vase"), other)


def test_approval_takes_back_a_deprecation():
    curating.deprecate(vase := keyphrase("Vase"), keyphrase("Pot"))
    since = revision()

    curating.approve(vase)

    assert (vocabulary()["Vase"], keyphrase("Vase").successor) == ("approved", None)
    assert logged_since(since)[0] == {"a", "b"}


def test_acting_on_a_keyphrase_that_was_just_merged_is_refused():
    stale = keyphrase("Vase")
    curating.merge(keyphrase("Vase"), keyphrase("Pot"))

    with pytest.raises(KeycoError, match="just been merged"):
        curating.exclude(stale)


def test_a_typed_label_finds_the_one_keyphrase_that_shows_it(domain):
    concept = make_keyphrase(domain, "Amphore", f"{EXAMPLE}a")

    assert found(domain, "amphore") == found(domain, uri=f"{EXAMPLE}a") == concept


def test_a_record_is_added_once_and_its_id_is_not_given_to_another(domain):
    assert add_record(domain, Record("a", "Notice a")).indexing.count() == 2
    with pytest.raises(KeycoError, match="Another record has the id"):
        add_record(domain, Record("a", "Autre chose"))


def test_a_label_that_no_record_has_any_longer_can_be_given_again():
    set_indexing(StoredRecord.objects.get(identifier="a"), [])

    curating.rename(keyphrase("Eau"), "feu")

    assert indexing()["b"] == ["Vase", "feu", "Pot"]


def test_a_decision_on_a_bare_uri_is_told_by_the_label_that_came_later(keyco, thesaurus, domain):
    add_record(domain, Record("r", "Un vase", keyphrases=(Keyphrase("", "http://example.org/a"),)))
    curating.exclude(domain.keyphrases.get(uri="http://example.org/a"))
    keyco("import_vocabulary", "d", thesaurus(a="Amphore"))
    assert sentence_for(history(domain).first()) == "Excluded “Amphore” from suggestions."
