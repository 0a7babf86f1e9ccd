"""A referrer is told the answer, and taking a review back restores its assignment."""

import pytest

from indexer.models import Assignment, Review
from indexer.services.accounts.access import set_role
from indexer.services.review.assigning import assign
from indexer.services.vocabulary import curating
from tests.indexer.desk import Desk, pks
from tests.indexer.factories import make_domain
from tests.indexer.review.test_assigning import refer


def answers(desk):
    found = desk.get("queue").context["answers"]
    return [(each.record.identifier, each.answer.username, each.changes) for each in found]


def assignments():
    rows = Assignment.objects.order_by("record")
    return list(rows.values_list("record__identifier", "user__username", "assigned_by", "note"))


def test_a_referrer_is_told_the_answer_until_they_dismiss_it(domain, anne, bruno):
    refer(anne, "p2", bruno, "Vin")
    assert answers(anne) == []
    bruno.index("p2", "Commerce")
    assert answers(anne) == [("p2", "bruno", [("Commerce", "added"), ("Vin", "removed")])]
    assert "Is it trade?" in anne.get("queue").text
    assert "1 record that you referred has been reviewed." in anne.open("p3").text
    assert answers(bruno) == []
    other = make_domain("other")
    set_role(anne.user, other, "indexer")
    assert not anne.client.get("/d/other/queue/").context["answers"]

    bruno.post("dismiss_answer", Review.objects.last().pk)
    assert len(answers(anne)) == 1
    for _click in range(2):
        assert not anne.post("dismiss_answer", Review.objects.last().pk).context["answers"]
    assert "that you referred" not in anne.open("p3").text


def test_everyone_who_passed_a_record_on_is_told_but_its_reviewer(domain, anne, bruno):
    carla = Desk(domain, "carla")
    for desk, colleague in ((anne, bruno), (bruno, carla), (carla, bruno)):
        refer(desk, "p2", colleague)
    bruno.index("p2", "Vin")
    assert [len(answers(desk)) for desk in (anne, bruno, carla)] == [1, 0, 1]


def test_a_trainees_answer_comes_with_its_approval(anne, bruno, tom):
    refer(anne, "p2", tom)
    tom.index("p2", "Vin")
    assert answers(anne) == []
    bruno.index("p2")
    assert answers(anne) == [("p2", "bruno", [("Vin", "added")])]


@pytest.mark.parametrize("record", ["p2", "i2"])
def test_an_undo_takes_the_answer_back_and_the_referral_holds_again(anne, bruno, record):
    refer(anne, record, bruno)
    bruno.index(record, "Commerce")
    assert assignments() == []
    assert "Referred to bruno by anne" in bruno.undo().text
    assert (assignments(), answers(anne)) == ([(record, "bruno", "anne", "Is it trade?")], [])
    bruno.finish()
    assert len(answers(anne)) == 1


def test_an_undo_restores_no_assignment_over_a_later_one_or_to_who_has_left(
    domain, maud, anne, bruno
):
    assign(domain, pks(domain, "p1", "p2", "p3"), anne.user, "maud", sending_back=False)
    for record in ("p1", "p2", "p3"):
        anne.index(record, "Vin")
    first, second, third = anne.user.reviews.order_by("pk")
    assign(domain, pks(domain, "p2"), bruno.user, "maud", sending_back=True)
    for review in (first, second):
        maud.post("undo", review.pk)
    assert assignments() == [("p1", "anne", "maud", ""), ("p2", "bruno", "maud", "")]
    set_role(anne.user, domain, None)
    maud.post("undo", third.pk)
    assert assignments() == [("p2", "bruno", "maud", "")]


def test_a_trainee_who_amends_a_review_and_takes_it_back_has_the_record_again(domain, tom):
    assign(domain, pks(domain, "p2"), tom.user, "maud", sending_back=False)
    for label in ("Vin", "Four"):
        tom.index("p2", label)
    assert assignments() == []
    tom.post("take_back", *pks(domain, "p2"))
    assert assignments() == [("p2", "tom", "maud", "")]


def test_an_old_assignment_does_not_keep_a_trainees_later_review_from_its_approvers(
    domain, anne, tom
):
    assign(domain, pks(domain, "p2"), anne.user, "maud", sending_back=False)
    anne.index("p2", "Vin")
    tom.index("p2", "Four")
    anne.undo()
    assert assignments() == []


def test_a_referrer_who_dismissed_an_undone_answer_is_told_the_new_one(domain, anne, bruno):
    refer(anne, "p2", bruno)
    bruno.index("p2", "Commerce")
    anne.post("dismiss_answer", Review.objects.last().pk)
    bruno.undo()
    bruno.finish()
    assert answers(anne) == [("p2", "bruno", [("Commerce", "added")])]


def test_a_record_that_was_referred_twice_gives_one_answer(anne, bruno):
    refer(anne, "p2", bruno)
    bruno.index("p2", "Commerce")
    refer(anne, "p2", bruno, note="Sure?")
    bruno.undo()
    bruno.index("p2", "Vin")
    assert [each.note for each in anne.get("queue").context["answers"]] == ["Sure?"]


def test_a_page_with_an_answer_that_was_undone_does_not_dismiss_the_next(anne, bruno):
    refer(anne, "p2", bruno)
    bruno.index("p2", "Commerce")
    shown = Review.objects.get()
    bruno.undo()
    bruno.finish()
    assert anne.post("dismiss_answer", shown.pk).context["answers"]


def test_a_choice_counts_as_kept_in_another_spelling_or_under_a_new_label(domain, anne, bruno):
    refer(anne, "p2", bruno, "Vin", "terme neuf")
    curating.rename(domain.keyphrases.get(label="Vin"), "Vins de pays")
    bruno.index("p2", "Vins de pays", "Terme neuf")
    assert answers(anne) == [("p2", "bruno", [("Vins de pays", "kept"), ("Terme neuf", "kept")])]
