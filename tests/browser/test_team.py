"""A trainee, an indexer and a manager, each through a whole task."""

import re

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from indexer.models import Role
from tests.browser.review_page import add, address, expect_chosen, ready
from tests.indexer.desk import labels, member

QUEUE = "/d/pottery/queue/"


@pytest.fixture
def bruno(domain):
    return member(domain, "bruno")


def click(page, name, role="button"):
    page.get_by_role(role, name=name).click()


def test_a_trainees_review_is_corrected_and_they_see_how(visit, domain, anne, violations):
    trainee = ready(visit(member(domain, "tom", Role.TRAINEE), address(domain, "p1")), "p1")
    add(trainee, "Amphore")
    add(trainee, "Nofraj")
    expect_chosen(trainee, ["Amphore", "Nofraj"])
    click(trainee, "Submit")
    ready(trainee, "p2").keyboard.press("u")
    expect_chosen(ready(trainee, "p1"), ["Amphore", "Nofraj"])
    trainee.keyboard.press("Control+Enter")
    ready(trainee, "p2")
    assert labels(domain, "p1") == []

    page = visit(anne, QUEUE)
    click(page, "Awaiting approval", "link")
    assert violations(page) == []
    click(page, "Start approving")
    expect_chosen(ready(page, "p1"), ["Amphore", "Nofraj"])
    click(page, "Remove Nofraj")
    add(page, "Naufrage")
    expect_chosen(page, ["Amphore", "Naufrage"])
    click(page, "Approve")
    expect(page.get_by_text("No review awaits approval")).to_be_visible()
    assert labels(domain, "p1") == ["Amphore", "Naufrage"]

    trainee.goto(QUEUE)
    click(trainee, "Approved: see the changes", "link")
    expect(trainee.locator(".chip")).to_have_text(["Amphore", "+ Naufrage", "− Nofraj"])
    expect(trainee.get_by_text("changed by anne")).to_be_visible()


def test_a_record_is_referred_by_the_keyboard_alone(visit, domain, anne, bruno, violations):
    member(domain, "carla")
    page = ready(visit(anne, address(domain, "p4")), "p4")
    add(page, "Sépulture")
    page.keyboard.press("p")
    assert violations(page) == []
    page.keyboard.press("Escape")
    page.keyboard.type("pb")
    page.keyboard.press("Tab")
    page.keyboard.type("Is this Gaul?\n")
    ready(page, "p1")
    expect(page.get_by_text("p4 is referred to bruno.")).to_be_visible()
    page.go_back()
    expect_chosen(ready(page, "p4"), ["Sépulture"])

    colleague = visit(bruno, QUEUE)
    click(colleague, "Start indexing")
    note = ready(colleague, "p4").locator(".referral")
    expect(note).to_have_text(re.compile(r"by anne · Is this Gaul\?\s+\(anne’s draft: Sépulture"))

    add(colleague, "Gaule")
    expect_chosen(colleague, ["Gaule"])
    click(colleague, "Finish and next")
    ready(colleague, "p2")
    page.goto(address(domain, "p3"))
    click(ready(page, "p3"), "1 record that you referred has been reviewed.", "link")
    expect(page.locator("#answers .chip")).to_have_text(["+ Gaule", "− Sépulture"])
    assert violations(page) == []
    click(page, "Dismiss")
    expect(page.locator("#answers")).to_have_count(0)


def test_a_manager_assigns_sends_back_and_takes_both_back(visit, domain, anne, violations):
    page = visit(member(domain, "maud", Role.MANAGER), "/d/pottery/records/?text=vin")
    page.get_by_text("Send back to the queue").click()
    page.get_by_label("Reason").fill("Wine is split")
    page.keyboard.press("Enter")
    expect(page.get_by_text("2 records are sent back")).to_be_visible()
    page.get_by_text("Assign", exact=True).click()
    page.get_by_label("Hand these records first to").select_option(label="anne")
    assert violations(page) == []
    click(page, "Assign 3 records")
    expect(page.get_by_text("3 records are assigned to anne.")).to_be_visible()

    indexer = visit(anne, QUEUE)
    click(indexer, "Start indexing")
    ready(indexer, "p5").keyboard.press("s")
    expect(ready(indexer, "i1").locator(".sent-back")).to_contain_text("Wine is split")
    indexer.keyboard.press("Control+Enter")
    ready(indexer, "i3")

    page.goto(QUEUE)
    click(page, "Assigned and sent back", "link")
    assert violations(page) == []
    click(page, "Take out of the queue")
    click(page, "Release all")
    expect(page.get_by_text("No record is kept for anyone.")).to_be_visible()
    expect(page.get_by_role("link", name="Queue 6")).to_be_visible()


def test_a_pasted_text_outlasts_a_sign_in_but_not_its_keeping(visit, domain, anne):
    anne.set_password("amphora")
    anne.save()
    page = visit(anne, "/d/pottery/paste/")
    page.get_by_label("Title").fill("Une amphore")
    page.get_by_label("Abstract").fill("Le commerce du vin.")
    expect(page.locator(".preview").first).to_be_visible()
    page.wait_for_load_state("networkidle")
    Session.objects.all().delete()
    click(page, "Keep as a record")
    page.get_by_label("Username").fill("anne")
    page.get_by_label("Password").fill("amphora")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Abstract")).to_have_value("Le commerce du vin.")
    expect(page.locator(".preview").first).to_be_visible()
    click(page, "Keep as a record")
    expect(page.locator("#text h1")).to_have_text("Une amphore")
    page.wait_for_load_state()
    page.goto("/d/pottery/paste/")
    expect(page.get_by_label("Title")).to_have_value("")
    page.problems[:] = [each for each in page.problems if "401" not in each]
