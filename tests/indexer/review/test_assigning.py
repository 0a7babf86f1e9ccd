import pytest

from indexer.models import Assignment, Claim, Role, SendBack
from indexer.services.accounts.access import set_role
from indexer.services.records.queued import in_hand, queue_length
from tests.indexer.desk import Desk, chosen, labels, pks, queued, shown_record
from tests.indexer.forms import forms_on


def act(manager, action, search, **values):
    """Send one of the forms that the Records page offers for a search."""
    (form,) = forms_on(manager.get("records", **search), manager.url(action))
    return manager.post(action, **form.values | values)


def assign(manager, desk, search, **values):
    return act(manager, "assign", search, member=desk.user.pk, **values)


def refer(desk, identifier, colleague, *choices, note="Is it trade?"):
    desk.open(identifier)
    for label in choices:
        desk.choose(label)
    return desk.post("refer", desk.draft.pk, member=colleague.user.pk, note=note)


def handed(desk):
    """Return the records that one is handed, finishing each."""
    found, page = [], desk.post("start")
    while "draft" in page.context:
        found.append(shown_record(page))
        desk.choose("Vin")
        page = desk.finish()
    return found


def test_referred_then_assigned_records_come_first_and_go_to_nobody_else(maud, anne, bruno):
    anne.post("start")
    page = assign(maud, anne, {"text": "céramique"})
    assert "3 records are assigned to anne. 1 record is sent back" in page.text
    refer(bruno, "p5", anne)
    assert handed(bruno) == ["p2", "p4"]
    assert anne.get("queue").context["assigned"] == 4
    assert handed(anne) == ["p5", "p3", "p6", "i2", "p1"]
    assert not Assignment.objects.exists()


def test_assigning_can_leave_the_indexed_records_alone_and_keeps_a_referral(maud, anne, bruno):
    refer(anne, "p3", bruno)
    page = assign(maud, anne, {"text": "céramique"}, sending_back="")
    assert "1 record is assigned to anne. 2 are left" in page.text
    assert queued(anne) == ["p1", "p2", "p3", "p4", "p5", "p6"]
    assert "Is it trade?" in bruno.post("start").text


def test_assigned_records_follow_the_chosen_order(maud, anne, domain):
    domain.records.filter(identifier="p6").update(expected_f1=0.1)
    assign(maud, anne, {"text": "céramique"})
    anne.get("queue", order="doubt")
    assert shown_record(anne.post("start")) == "p6"


def test_a_skipped_record_stays_assigned(maud, anne, bruno, domain):
    assign(maud, anne, {"text": "p1"})
    assert shown_record(anne.post("skip", *pks(domain, "p1"))) == "p2"
    bruno.post("skip", *pks(domain, "p1"))
    assert handed(bruno) == ["p3", "p4", "p5", "p6"]
    assert "draft" not in bruno.post("start").context
    assert (handed(anne), handed(anne)) == (["p2"], ["p1"])


def test_the_colleague_reads_the_note_and_the_draft_stays(anne, bruno, domain):
    assert shown_record(refer(anne, "p4", bruno, "Sépulture", note="<i>Gaul</i>?")) == "p1"
    assert chosen(anne.open("p4")) == ["Sépulture"]
    page = bruno.post("start")
    assert (shown_record(page), chosen(page)) == ("p4", [])
    assert "Referred to bruno by anne</strong> · &lt;i&gt;Gaul" in page.text
    assert [each.label for each in page.context["notices"].referrers_choices] == ["Sépulture"]


def test_an_indexed_record_can_be_referred(anne, bruno, domain):
    refer(anne, "i1", bruno)
    assert (shown_record(bruno.post("start")), queue_length(domain)) == ("i1", 7)
    bruno.finish()
    assert queue_length(domain) == 6


def test_a_record_that_was_reviewed_meanwhile_is_not_referred_unseen(anne, bruno):
    anne.open("p1")
    bruno.index("p1", "Vin")
    assert "has changed" in anne.post("refer", anne.draft.pk, member=bruno.user.pk).text
    assert not Assignment.objects.exists()


def test_only_a_member_other_than_oneself_is_referred_to(anne, bruno, domain):
    set_role(bruno.user, domain, None)
    for desk in (anne, bruno):
        assert "Choose a member" in refer(anne, "p1", desk).text
    assert not Assignment.objects.exists()


def test_a_waiting_review_goes_to_an_approver_or_back_to_its_author(tom, anne, bruno, domain):
    tina = Desk(domain, "tina", Role.TRAINEE)
    tom.index("p4", "Amphore")
    assert [each.username for each in anne.open("p4").context["colleagues"]] == ["bruno", "tom"]
    assert "awaits approval" in refer(anne, "p4", tina).text
    refer(anne, "p4", bruno)
    assert "draft" not in anne.post("start_approving").context
    assert chosen(bruno.post("start")) == ["Amphore"]
    refer(bruno, "p4", tom, note="Look at the title")
    page = tom.post("start")
    assert (shown_record(page), chosen(page)) == ("p4", ["Amphore"])
    assert "Look at the title" in page.text
    assert not domain.trainee_reviews.exists()


def test_a_demoted_approver_is_not_handed_a_waiting_review(tom, anne, bruno, domain):
    tom.index("p4", "Amphore")
    refer(anne, "p4", bruno)
    set_role(bruno.user, domain, Role.TRAINEE)
    assert shown_record(anne.post("start_approving")) == "p4"


def deactivate(user, domain):
    user.is_active = False
    user.save()


@pytest.mark.parametrize(
    "leave",
    [lambda user, domain: set_role(user, domain, None), deactivate, lambda u, _: u.delete()],
)
def test_the_records_of_someone_who_left_return_to_everybody(maud, anne, bruno, domain, leave):
    assign(maud, anne, {"status": "pending"})
    assert domain.records.filter(in_hand()).count() == 6
    leave(anne.user, domain)
    assert not domain.records.filter(in_hand()).exists()
    assert maud.get("assignments").context["assignees"] == []
    assert shown_record(bruno.post("start")) == "p1"


def test_a_manager_sees_and_releases_assignments(maud, anne, bruno, domain):
    assign(maud, anne, {"status": "pending"})
    assert maud.get("assignments").context["assignees"] == [(anne.user, 6)]
    page = maud.post("release_one", anne.user.pk, *pks(domain, "p3"))
    assert [each.record.identifier for each in page.context["rows"]] == [
        "p1",
        "p2",
        "p4",
        "p5",
        "p6",
    ]
    assert handed(bruno) == ["p3"]
    assert "5 records are open to everybody" in maud.post("release", anne.user.pk).text
    assert shown_record(bruno.post("start")) == "p1"


def test_a_manager_sends_a_search_back_and_takes_it_out_again(maud, anne, domain):
    assert "Give a reason" in act(maud, "send_back", {"text": "vin"}, reason=" ").text
    page = act(maud, "send_back", {"text": "vin"}, reason="Wine is split")
    assert "2 records are sent back to the queue. 1 was there already." in page.text
    assign(maud, anne, {"text": "vin"})
    anne.open("i1")
    assert [count for _, count in maud.get("assignments").context["page"]] == [2]
    maud.post("take_out", SendBack.objects.get().pk)
    assert (queue_length(domain), Claim.objects.count()) == (6, 0)
    assert [each.record.identifier for each in Assignment.objects.all()] == ["p5"]


def test_an_import_that_indexes_a_record_ends_its_assignment(
    maud, anne, domain, keyco, dump, untrained
):
    keyco("import_records", "pottery", dump(new=[]))
    assign(maud, anne, {"text": "new"})
    assert Assignment.objects.exists()
    keyco("import_records", "pottery", dump(new=["Vin"]))
    assert (labels(domain, "new"), Assignment.objects.count()) == (["Vin"], 0)
    act(maud, "send_back", {"text": "new"}, reason="Check")
    keyco("undo_import", "pottery")
    assert (labels(domain, "new"), queue_length(domain)) == ([], 7)


def test_an_approver_who_hands_a_review_back_goes_on_approving(tom, anne):
    tom.index("p3", "Four")
    tom.index("p4", "Amphore")
    assert shown_record(refer(anne, "p3", tom)) == "p4"


def test_a_referred_review_is_approved_before_older_ones(tom, anne, bruno):
    for identifier in "p2", "p3", "p4":
        tom.index(identifier, "Amphore")
    refer(anne, "p4", bruno)
    assert shown_record(bruno.post("start_approving")) == "p4"


def test_a_record_does_not_name_its_former_assignee(maud, anne, bruno):
    assign(maud, anne, {"text": "i1"})
    assign(maud, bruno, {"text": "i1"})
    page = bruno.post("start")
    assert "Sent back by maud" in page.text
    assert "anne" not in page.text.partition('id="referral"')[0]
