import pytest

from indexer.models import KeyphraseStatus
from indexer.services.review.choices import Choice
from indexer.services.vocabulary import curating
from tests.indexer.desk import chosen, labels, listed
from tests.indexer.factories import make_keyphrase, make_record


def test_a_click_survives_a_reload_and_is_not_training_data(anne, domain):
    anne.open("p1")
    domain.refresh_from_db()
    revision = domain.revision
    anne.choose("Amphore")
    anne.choose("timbre")
    assert chosen(anne.open("p1")) == ["Amphore", "timbre"]
    domain.refresh_from_db()
    assert (domain.revision, labels(domain, "p1")) == (revision, [])
    assert not domain.keyphrases.filter(label="timbre").exists()


def test_nothing_is_ticked_beforehand_and_a_draft_is_its_owners_alone(anne, bruno):
    anne.open("p1")
    anne.choose("Amphore")
    assert chosen(bruno.open("p1")) == []
    bruno.post("choose", anne.draft.pk, label="Vin", verdict="accepted")
    assert chosen(anne.open("p1")) == ["Amphore"]


@pytest.mark.parametrize("spellings", [["Four", "four ", "FOUR"], ["Verbe", "verbe ", "VERBE"]])
def test_spellings_of_one_label_are_one_choice(anne, spellings):
    anne.open("p1")
    *_, last = (anne.choose(spelling) for spelling in spellings)
    assert [label.casefold() for label in chosen(last)] == [spellings[0].casefold()]


def test_a_later_verdict_overrules_an_earlier_one(anne, domain):
    pk = domain.keyphrases.get(label="Vin").pk
    anne.open("p1")
    anne.choose("vin")
    assert anne.choose("Vin", "rejected", keyphrase=pk).context["choices"] == [
        Choice("Vin", pk, "rejected")
    ]
    assert anne.choose("Vin", "", keyphrase=pk).context["choices"] == []


def test_a_reworded_phrase_counts_as_its_suggestion_accepted(anne):
    item = anne.open("p1").context["extracted"][0].item
    assert chosen(anne.choose("Estampille", replaces=item.key)) == ["Estampille"]
    anne.finish()
    review = anne.user.reviews.get()
    accepted = [entry["label"] for entry in review.shown if entry["verdict"] == "accepted"]
    assert accepted == [item.reasons.suggestion.label]
    assert [(each["label"], each["suggested"]) for each in review.chosen] == [("Estampille", True)]


def test_words_close_to_a_keyphrase_are_not_stored_until_the_indexer_says_which(anne, domain):
    assert "First say what “amphores” means" in anne.index("p1", "amphores").context["refusal"]
    anne.choose("amphores", as_typed=True)
    anne.finish()
    assert labels(domain, "p1") == ["amphores"]


def test_a_choice_follows_its_phrase_into_the_vocabulary_and_out_of_it(anne, bruno, domain):
    anne.open("p1")
    anne.choose("épave")
    bruno.index("p2", "Épave")
    (choice,) = anne.open("p1").context["choices"]
    assert choice.keyphrase == domain.keyphrases.get(label="Épave").pk
    bruno.undo()
    (choice,) = anne.open("p1").context["choices"]
    assert choice.keyphrase is None


def test_a_rejected_phrase_that_could_be_no_label_leaves_the_page_whole(anne):
    anne.open("p1")
    anne.choose("x" * 501, "rejected")
    assert anne.open("p1").status_code == 200


def test_a_deprecated_keyphrase_gives_its_successor(anne, domain):
    curating.deprecate(domain.keyphrases.get(label="Vin"), domain.keyphrases.get(label="Commerce"))
    anne.open("p1")
    assert chosen(anne.choose("vin")) == ["Commerce"]


@pytest.mark.parametrize(("label", "cause"), [(" ", "empty"), ("x" * 501, "500 characters")])
def test_an_unusable_label_is_refused_with_its_cause(anne, label, cause):
    anne.open("p1")
    response = anne.choose(label)
    assert cause in response.context["refusal"]
    assert chosen(response) == []


def test_a_closed_domain_suggests_and_accepts_only_its_vocabulary(anne, domain):
    make_keyphrase(domain, "Épave", status=KeyphraseStatus.PROPOSED)
    domain.closed = True
    domain.save(update_fields=["closed"])
    assert listed(anne.open("p1"), "extracted") == []
    for label in ("timbre", "Épave"):
        assert "closed vocabulary" in anne.choose(label).context["refusal"]
    assert chosen(anne.choose("amphore")) == ["Amphore"]


def test_a_domain_that_closes_meanwhile_refuses_the_finish_and_keeps_the_draft(anne, domain):
    anne.open("p1")
    anne.choose("timbre")
    domain.closed = True
    domain.save(update_fields=["closed"])
    response = anne.finish()
    assert "“timbre” is not in" in response.context["refusal"]
    assert (chosen(response), labels(domain, "p1")) == (["timbre"], [])


def test_companions_follow_the_choices_and_repeat_nothing_on_the_page(anne, domain):
    fillers = [f"Mot{number}" for number in range(12)]
    for number in range(3):
        make_record(domain, title=f"Le verre {number}", keyphrases=fillers)
        make_record(domain, title=f"Une monnaie {number}", keyphrases=["Monnaie", "Trésor"])
    make_record(domain, "glass", "Le verre")
    page = anne.open("glass")
    assert page.context["companions"] == []
    companions = [each.label for each in anne.choose("Monnaie").context["companions"]]
    assert "Trésor" in {*companions} ^ {*listed(page, "assigned")}
    assert "Monnaie" not in companions
