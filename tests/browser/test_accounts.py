import io

from playwright.sync_api import expect

from indexer.models import Job
from indexer.services.accounts.invitations import first_admin_link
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
    expect(page.locator("main")).to_contain_text("25 %", timeout=20_000)
    assert violations(page) == []

    store_file(job, MARKUP, io.BytesIO(b"whole"), attempt=0)
    Job.objects.update(status="done")
    expect(page.get_by_role("link", name="Download")).to_contain_text(MARKUP, timeout=20_000)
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
