from dataclasses import replace

import pytest

from indexer.models import Review, Role, TraineeReview
from indexer.services.accounts.access import set_role
from indexer.services.accounts.invitations import name_refusal
from indexer.services.quality.acceptance import quality_of
from indexer.services.records.contents import content_of
from indexer.services.records.editing import correct_record
from indexer.services.records.queued import in_hand, queue_length
from indexer.services.review.api_reviews import learn_records
from indexer.services.review.completion import complete
from indexer.services.review.finishing import finish
from indexer.services.review.sending_back import send_back
from indexer.services.vocabulary import curating
from keyco.errors import KeycoError
from keyco.keyphrases import Keyphrase
from tests.indexer.desk import Desk, chosen, labels, listed, pks, queued, shown_record
from tests.indexer.factories import make_automatic


def changes(desk):
    return [
        [tuple(change) for change in review.changes]
        for review in desk.get("approvals", approved="").context["page"]
    ]


def waiting(desk):
    return [review.record.identifier for review in desk.get("approvals").context["page"]]


def keyphrase(domain, label):
    return domain.keyphrases.get(label=label)


def test_a_review_teaches_nothing_until_it_is_approved(tom, anne, domain):
    assert shown_record(tom.index("p1", "Amphore", "Naufrage")) == "p2"
    assert (labels(domain, "p1"), quality_of(domain)) == ([], None)
    assert not domain.keyphrases.filter(key__icontains="naufrage").exists()
    assert "Naufrage" not in listed(anne.open("p2", more=""), "assigned")
    assert complete(domain, "naufr").offers == []

    assert chosen(anne.post("start_approving")) == ["Amphore", "Naufrage"]
    assert waiting(anne) == ["p1"]
    anne.finish()
    assert (labels(domain, "p1"), waiting(anne)) == (["Amphore", "Naufrage"], [])
    assert "Naufrage" in listed(anne.open("p2", more=""), "assigned")
    assert changes(tom) == [[("Amphore", "kept"), ("Naufrage", "kept")]]
    assert quality_of(domain).total.records == 1


def test_the_trainee_sees_what_was_changed_and_a_typo_leaves_no_trace(tom, anne, domain):
    tom.index("p1", "Amphore", "Nofraj")
    anne.open("p1")
    anne.choose("Nofraj", "")
    anne.choose("Commerce")
    anne.finish()
    assert changes(tom) == [[("Amphore", "kept"), ("Commerce", "added"), ("Nofraj", "removed")]]
    assert "It approves tom’s review, with" in tom.get("record", *pks(domain, "p1")).text
    assert not domain.keyphrases.filter(key__icontains="nofraj").exists()


def test_a_waiting_record_is_nobodys_ordinary_work(tom, anne, domain):
    tom.index("p1", "Amphore")
    tom.post("skip", *pks(domain, "p2"))
    assert (queued(anne), queue_length(domain)) == (["p2", "p3", "p4", "p5", "p6"], 5)
    assert shown_record(anne.post("start")) == "p2"
    assert {each.identifier for each in domain.records.filter(in_hand())} == {"p1", "p2", "p3"}


def test_another_trainee_neither_sees_nor_replaces_it(tom, domain):
    tina = Desk(domain, "tina", Role.TRAINEE)
    tina.open("p1")
    tina.choose("Vin")
    tom.index("p1", "Nofraj")
    pages = [tina.finish(), tina.open("p1"), tina.get("approvals")]
    assert not any("Nofraj" in page.text for page in pages)
    version = domain.records.get(identifier="p1").version
    tina.post("rebase", tina.draft.pk, version=version, merge="on")
    assert "tom’s review of this record awaits approval" in tina.finish().text
    tina.post("take_back", *pks(domain, "p1"))
    assert TraineeReview.objects.get().username == "tom"


def test_finishing_twice_counts_once(tom, anne, domain):
    for desk, table in ((tom, TraineeReview), (anne, Review)):
        desk.open("p1")
        desk.choose("Amphore")
        ends = [desk.client.post(desk.url("finish", desk.draft.pk)).url for _ in "12"]
        assert (ends[0], table.objects.count()) == (ends[1], 1)


def test_an_amendment_replaces_the_review_and_is_never_approved_unseen(tom, anne, domain):
    tom.index("p1", "Amphore")
    anne.open("p1")
    anne.choose("Vin")
    tom.index("p1", "Naufrage")
    page = anne.finish()
    assert [each.label for each in page.context["theirs"]] == ["Amphore", "Naufrage"]
    assert labels(domain, "p1") == []
    anne.post("rebase", anne.draft.pk, version=page.context["record"].version, merge="on")
    anne.finish()
    assert changes(tom) == [[("Amphore", "kept"), ("Vin", "added"), ("Naufrage", "kept")]]


def test_taking_back_gives_the_draft_again_until_the_approval(tom, anne, domain):
    tom.index("p1", "Amphore", "Naufrage")
    for _click in "12":
        assert chosen(tom.post("take_back", *pks(domain, "p1"))) == ["Amphore", "Naufrage"]
    assert (waiting(anne), queue_length(domain)) == ([], 6)
    tom.finish()
    anne.index("p1")
    assert "approved meanwhile" in tom.post("take_back", *pks(domain, "p1")).text
    assert labels(domain, "p1") == ["Amphore", "Naufrage"]


def test_taking_back_keeps_an_amendment_that_is_under_way(tom, domain):
    tom.index("p1", "Amphore")
    tom.open("p1")
    tom.choose("Vin")
    assert chosen(tom.post("take_back", *pks(domain, "p1"))) == ["Amphore", "Vin"]


def test_a_change_to_an_indexed_record_waits_too_and_can_be_turned_down(tom, anne, domain):
    assert "nothing to approve" in tom.index("i2").text
    tom.index("i2", "Vin")
    assert (labels(domain, "i2"), queue_length(domain)) == (["Céramique", "Four", "Gaule"], 6)
    anne.open("i2")
    anne.choose("Vin", "")
    anne.finish()
    assert (waiting(anne), changes(tom)[0][-1]) == ([], ("Vin", "removed"))


def test_confirming_a_sent_back_or_automatic_record_waits_too(tom, anne, domain):
    send_back(domain, pks(domain, "i1"), "maud", "Check")
    make_automatic(domain, "p1", ["Vin"])
    tom.index("i1")
    tom.index("p1")
    assert (waiting(anne), queue_length(domain)) == (["i1", "p1"], 5)
    assert domain.records.get(identifier="p1").status == "automatic"
    anne.post("start_approving")
    assert shown_record(anne.finish()) == "p1"
    anne.finish()
    assert (domain.records.get(identifier="p1").status, queue_length(domain)) == ("indexed", 5)


def test_undoing_an_approval_lets_the_review_wait_again(tom, anne, domain):
    tom.index("p1", "Amphore", "Naufrage")
    anne.index("p1", "Vin")
    assert chosen(anne.undo()) == ["Amphore", "Naufrage", "Vin"]
    assert (labels(domain, "p1"), waiting(tom), changes(tom)) == ([], ["p1"], [])
    assert complete(domain, "naufr").offers == []
    assert "has changed since" not in tom.open("p1").text
    anne.finish()
    assert changes(tom) == [[("Amphore", "kept"), ("Naufrage", "kept"), ("Vin", "added")]]


def test_an_approval_is_not_undone_under_a_later_review_that_waits(tom, anne, domain):
    tom.index("p1", "Amphore")
    anne.index("p1")
    tom.index("p1", "Vin")
    assert "awaits approval" in anne.undo().text
    assert labels(domain, "p1") == ["Amphore"]


def test_the_approver_gets_the_vocabulary_as_it_is_now(tom, anne, domain):
    tom.index("p1", "Four", "Vin")
    curating.merge(keyphrase(domain, "Four"), keyphrase(domain, "Céramique"))
    curating.deprecate(keyphrase(domain, "Vin"), keyphrase(domain, "Commerce"))
    assert chosen(anne.open("p1")) == ["Céramique", "Commerce"]
    anne.finish()
    assert changes(tom) == [[("Céramique", "kept"), ("Commerce", "added"), ("Vin", "removed")]]


def test_a_domain_that_was_closed_meanwhile_takes_no_new_phrase(tom, anne, domain):
    tom.index("p1", "Amphore", "Naufrage")
    domain.closed = True
    domain.save(update_fields=["closed"])
    assert "“Naufrage” is not in this domain’s closed" in anne.index("p1").text
    assert (labels(domain, "p1"), waiting(anne)) == ([], ["p1"])


def test_the_approver_is_told_of_a_corrected_text(tom, anne, domain):
    tom.index("p1", "Amphore")
    assert "has changed since" not in anne.open("p1").text
    row = domain.records.get(identifier="p1")
    correct_record(row, replace(content_of(row), title="Une amphore"), "maud")
    assert "has changed since that review" in anne.open("p1").text


def test_learning_through_the_api_approves_nothing_and_its_keyphrases_stay(tom, anne, domain):
    tom.index("p1", "Amphore")
    record = domain.records.get(identifier="p1").as_value([Keyphrase("Vin")])
    learn_records(domain, anne.user, [record])
    page = anne.open("p1")
    assert (waiting(anne), chosen(page)) == (["p1"], ["Amphore", "Vin"])
    assert "has changed since that review" in page.text


def test_a_promoted_trainee_does_not_approve_their_own_review(tom, domain):
    tom.index("p1", "Amphore")
    set_role(tom.user, domain, Role.MANAGER)
    assert "or your own" in tom.post("start_approving").text
    tom.index("p1", "Vin")
    assert (labels(domain, "p1"), waiting(tom)) == ([], ["p1"])


def test_a_demoted_indexers_draft_waits_and_their_old_review_stands(anne, domain):
    anne.index("p1", "Amphore")
    anne.choose("Vin")
    set_role(anne.user, domain, Role.TRAINEE)
    with pytest.raises(KeycoError, match="approval"):
        finish(anne.user.drafts.get(pk=anne.draft.pk))
    anne.finish()
    assert (waiting(anne), anne.undo().status_code) == (["p2"], 403)
    assert "Undo" not in anne.get("record", *pks(domain, "p1")).text


def test_a_review_outlives_its_trainees_account(tom, anne, domain):
    tom.index("p1", "Amphore")
    tom.user.delete()
    assert name_refusal("Tom")
    assert "tom’s review" in anne.post("start_approving").text
    anne.finish()
    assert labels(domain, "p1") == ["Amphore"]


def test_two_approvers_get_different_reviews_and_a_skipped_one_comes_last(tom, anne, bruno, domain):
    for identifier in ("p3", "p1", "p2"):
        tom.index(identifier, "Amphore")
    tom.open("p3")
    assert [shown_record(desk.post("start_approving")) for desk in (anne, bruno)] == ["p3", "p1"]
    assert shown_record(anne.post("skip", *pks(domain, "p3"))) == "p2"
    anne.finish()
    assert shown_record(anne.post("start_approving")) == "p3"


def test_a_pasted_text_stays_with_its_trainee(tom, domain):
    tom.post("paste_keep", title="Un dolium", identifier="new")
    assert domain.records.get(identifier="new").assignment.user == tom.user


def test_undoing_an_import_keeps_a_record_that_awaits_approval(tom, domain, keyco, dump, untrained):
    keyco("import_records", "pottery", dump(a=[], b=[]))
    tom.index("a", "Amphore")
    keyco("undo_import", "pottery")
    assert [each.identifier for each in domain.records.filter(identifier__in="ab")] == ["a"]


def test_the_home_page_counts_the_waiting_reviews_that_one_may_see(tom, anne, domain):
    tina = Desk(domain, "tina", Role.TRAINEE)
    assert "awaiting approval" not in anne.client.get("/").text
    tom.index("p1", "Amphore")
    tina.index("p4", "Amphore")
    assert "2 awaiting approval" in anne.client.get("/").text
    assert "1 awaiting approval" in tom.client.get("/").text


def test_a_records_page_offers_a_waiting_review_only_to_those_who_can_open_it(tom, anne, domain):
    tina, [pk] = Desk(domain, "tina", Role.TRAINEE), pks(domain, "p1")
    tom.index("p1", "Amphore")
    assert "Open the review" in anne.get("record", pk).text
    assert tina.url("review", pk) not in tina.get("record", pk).text


def test_another_trainees_open_tab_does_not_keep_a_review_from_its_approver(tom, anne, domain):
    tina = Desk(domain, "tina", Role.TRAINEE)
    tina.open("p1")
    tom.index("p1", "Amphore")
    tina.choose("Vin")
    assert shown_record(anne.post("start_approving")) == "p1"
