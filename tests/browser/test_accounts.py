import io

import pytest
from playwright.sync_api import expect

from indexer.models import Job
from indexer.services.accounts.invitations import first_admin_link
from indexer.services.domains import delete_domain
from indexer.services.jobs.files import store_file
from indexer.services.jobs.scheduling import start_job
from tests.indexer.factories import make_domain

PASSWORD = "amphora and oil lamp"
MARKUP = "<img src=x onerror=alert(1)>\"'=1+1"


def choose_password(page):
    for field in page.locator("input[type=password]").all():
        field.fill(PASSWORD)
    page.get_by_role("button", name="Save and sign in").click()


def test_the_first_admin_invites_an_indexer_who_sees_only_their_domain(visit, violations):
    make_domain("theirs", name=MARKUP)
    make_domain("hidden", name="Hidden")
    admin = visit(None, first_admin_link(""))
    assert violations(admin) == []
    admin.get_by_label("Username").fill("ada")
    choose_password(admin)

    admin.goto("/d/theirs/members/")
    admin.get_by_role("link", name="Invite a user").click()
    admin.get_by_label("Username").fill("bea")
    admin.get_by_role("button", name="Create their link").click()
    indexer = visit(None, admin.locator("#secret").inner_text())
    choose_password(indexer)
    expect(indexer.locator("main")).to_contain_text(MARKUP)
    expect(indexer.locator("main")).not_to_contain_text("Hidden")

    for path in ("/users/", "/d/theirs/members/", "/account/", "/login/"):
        admin.goto(path)
        assert violations(admin) == []


def test_a_jobs_page_follows_it_to_the_end_and_keeps_names_as_text(visit, violations, admin_user):
    admin_user.username = MARKUP
    admin_user.save()
    job = start_job("train", make_domain("d"), admin_user)
    page = visit(admin_user, f"/d/d/jobs/{job.pk}/")
    Job.objects.update(status="running", done=1500, total=6000)
    expect(page.locator("main")).to_contain_text("25 %")
    assert violations(page) == []

    store_file(job, MARKUP, io.BytesIO(b"whole"), attempt=0)
    Job.objects.update(status="done")
    expect(page.get_by_role("link", name="Download")).to_contain_text(MARKUP)
    job.domain.memberships.create(user=admin_user)
    for path in ("/d/d/jobs/", "/users/", "/d/d/members/"):
        page.goto(path)
        expect(page.locator("main")).to_contain_text(MARKUP)


def test_a_double_click_sends_a_form_once(visit, admin_user):
    make_domain("d")
    page = visit(admin_user, "/d/d/export/")
    # An answer with no content leaves the page in place, as a slow one does.
    sent = []
    page.route("**/export/*/", lambda route: (sent.append(route), route.fulfill(status=204)))
    with page.expect_response("**/export/vocabulary/"):
        for name in ("Export the records", "Export the records", "Export the vocabulary"):
            page.get_by_role("button", name=name).click()
    assert [route.request.url.split("/")[-2] for route in sent] == ["records", "vocabulary"]


def test_a_page_that_waits_for_a_job_asks_to_sign_in_again(visit, admin_user):
    job = start_job("train", make_domain("d"), admin_user)
    page = visit(admin_user, f"/d/d/jobs/{job.pk}/")
    page.context.clear_cookies()
    page.get_by_role("heading", name="Sign in").wait_for()
    assert all("401" in problem for problem in page.problems)
    page.problems.clear()


@pytest.mark.parametrize(
    "failure", [lambda route: route.abort(), lambda route: route.fulfill(status=502)]
)
def test_a_jobs_page_does_not_say_running_while_the_server_is_gone(visit, admin_user, failure):
    job = start_job("train", make_domain("d"), admin_user)
    Job.objects.update(status="running")
    page = visit(admin_user, f"/d/d/jobs/{job.pk}/")

    page.route("**/progress/", failure)
    expect(page.get_by_role("alert")).to_contain_text("The server does not answer")
    expect(page.get_by_text("running")).to_be_hidden()

    page.unroute("**/progress/")
    expect(page.get_by_text("running")).to_be_visible()
    expect(page.get_by_role("alert")).to_be_hidden()
    page.problems.clear()


def test_a_jobs_page_says_that_its_domain_was_deleted(visit, admin_user):
    job = start_job("train", make_domain("d"), admin_user)
    page = visit(admin_user, f"/d/d/jobs/{job.pk}/")
    delete_domain(job.domain)
    expect(page.get_by_role("status")).to_contain_text("or it was deleted")
    page.problems.clear()


def test_a_form_still_works_after_signing_in_again_in_another_tab(visit, admin_user):
    make_domain("d")
    page = visit(admin_user, "/d/d/settings/")
    page.context.clear_cookies(name="sessionid")
    other = page.context.new_page()
    other.goto("/")
    other.get_by_label("Username").fill("admin")
    other.get_by_label("Password").fill("password")
    other.get_by_role("button", name="Sign in").click()
    other.wait_for_url("/")

    page.get_by_role("button", name="Train now").click()

    expect(page.get_by_role("heading", name="Training", level=1)).to_be_visible()


def test_the_apis_page_is_linked_and_sends_a_text_of_several_lines(visit, admin_user):
    page = visit(admin_user, "/account/")
    page.locator("main").get_by_role("link", name="The API’s page").click()
    page.locator('[data-path="/v1/projects/{project_id}/suggest"]').click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_placeholder("project_id").fill("d")
    page.locator("textarea").fill("Amphores\nLe vin.")
    page.route("**/suggest", lambda route: route.fulfill(json={"results": []}))

    with page.expect_request("**/suggest") as sent:
        page.get_by_role("button", name="Execute").click()

    assert sent.value.post_data_json["text"] == "Amphores\nLe vin."
