import pytest
from playwright.sync_api import expect

from indexer.models import Role
from indexer.services.automatic.forecasts import make_forecast
from keyco.evaluation import forecast
from tests.indexer.desk import member, pottery_domain


@pytest.fixture
def domain(transactional_db, monkeypatch):
    monkeypatch.setattr(forecast, "MIN_RECORDS", 4)
    monkeypatch.setattr("indexer.views.automatic.MIN_RECORDS", 4)
    make_forecast(domain := pottery_domain())
    return domain


@pytest.mark.parametrize(
    ("locale", "preview", "run"),
    [("en", "Preview a run", "Run now"), ("fr", "Simuler une passe", "Lancer la passe")],
)
def test_a_previewed_run_is_made_with_the_same_options(
    visit, violations, run_jobs, domain, locale, preview, run
):
    page = visit(member(domain, "maria", Role.MANAGER), "/d/pottery/automatic/", locale=locale)
    assert violations(page) == []
    page.locator("[name=min_f1]").fill("0.01")
    page.locator("[name=sample]").fill("0.5")
    for button in (preview, run):
        with page.expect_navigation():
            page.get_by_role("button", name=button).click()
        run_jobs()
        expect(page.locator(".stats")).to_be_visible()
    assert violations(page) == []
    assert list(domain.runs.values_list("min_f1", "sample", "finished")) == [(0.01, 0.5, True)]
