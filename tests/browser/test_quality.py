from django.contrib.auth.models import User
from playwright.sync_api import expect

from indexer.models import Review
from indexer.services.accounts.tokens import create_token
from indexer.services.jobs.files import outputs, read_file
from indexer.services.quality.evaluating import start_once
from tests.indexer.factories import make_domain, make_keyphrase, make_record

MARKUP = '<img src=x onerror="alert(1)">'


def test_the_quality_page_and_the_report_are_accessible_and_keep_markup_as_text(
    visit, violations, run_jobs
):
    admin, domain = User.objects.create_superuser("admin"), make_domain(name=MARKUP)
    records = [make_record(domain, title=f"Le verbe {n}", keyphrases=["Verbe"]) for n in range(3)]
    entry = {"label": MARKUP, "keyphrase": make_keyphrase(domain, MARKUP).pk}
    shown = [{**entry, "score": 0.5, "verdict": "rejected"}]
    Review.objects.create(record=records[0], method="learned", shown=shown)
    job = start_once("evaluate", domain, admin)
    run_jobs()
    job.refresh_from_db()

    page = visit(admin, "/d/linguistics/quality/")
    expect(page.locator("figure svg")).to_have_count(7)
    assert violations(page) == []
    page.get_by_role("main").get_by_role("link", name=MARKUP).click()
    expect(page.get_by_role("heading", level=1)).to_contain_text(MARKUP)

    page.goto("about:blank")
    page.set_content(b"".join(read_file(outputs(job).get())).decode())
    expect(page.get_by_role("heading", level=1)).to_contain_text(MARKUP)
    expect(page.locator("polyline").first).to_have_css("fill", "none")


def test_the_openapi_page_calls_the_api_with_nothing_from_another_site(visit):
    token = create_token(User.objects.create_superuser("admin"))
    make_domain()
    page = visit(None, "/v1/ui/")
    page.get_by_role("button", name="Authorize").click()
    page.get_by_label("auth-bearer-value").fill(token)
    page.get_by_label("Apply credentials").first.click()
    page.get_by_role("button", name="Close").first.click()
    page.get_by_text("List Projects").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"project_id": "linguistics"')
