import io

from django.urls import reverse

from indexer.models import Job, StoredForecast
from indexer.services.jobs.scheduling import start_job

OPTIONS = {"min_f1": "0.01", "sample": "0"}


def url(name, *arguments):
    return reverse(name, args=["pottery", *arguments])


def test_a_small_domain_is_told_how_many_records_it_needs(as_manager, finish):
    assert "needs 100 indexed records. This domain has 4" in as_manager.get(url("automatic")).text
    assert "100 are needed" in finish(url("auto_index"), **OPTIONS)


def test_a_manager_sees_the_chart_then_previews_runs_and_takes_back(
    as_manager, finish, domain, large_enough
):
    automatic = domain.records.filter(status="automatic")
    assert "Run now" not in as_manager.get(url("automatic")).text
    finish(url("forecast"))
    page = as_manager.get(url("automatic")).text
    assert "What each bar gives" in page
    assert "Run now" in page
    assert "<strong>6</strong><span>indexed automatically" in finish(url("preview_run"), **OPTIONS)
    assert automatic.count() == 0
    finish(url("auto_index"), **OPTIONS)
    assert automatic.count() == 6
    assert "Chosen by automatic run 1" in as_manager.get(url("record", automatic[0].pk)).text
    assert "pending again: 6" in finish(url("undo_auto_index", 1))
    assert "taken back" in as_manager.get(url("automatic")).text
    assert as_manager.get(url("undo_auto_index", 1)).url == url("automatic")


def test_a_keyphrase_counts_its_automatic_records_apart(as_manager, finish, domain, large_enough):
    finish(url("auto_index"), **OPTIONS)
    row = domain.records.filter(status="automatic")[0].keyphrases.all()[0]
    uses, automatic = (row.records.filter(status=each).count() for each in ("indexed", "automatic"))
    page = as_manager.get(url("keyphrase", row.pk)).text
    assert f"<h2>{uses} record" in page
    assert f"and {automatic} indexed automatically" in page


def test_the_page_shows_only_the_f1_to_count_on(as_manager, finish, large_enough):
    finish(url("forecast"))
    # F1 has a mean of 0.6 and a standard error of 0.1.
    StoredForecast.objects.update(trials=[[0.9, 0.8, 0.5], [0.9, 0.8, 0.7]])
    page = as_manager.get(url("automatic"))
    assert "<strong>40.4</strong>" in page.text
    assert "60.0" not in page.text
    assert "F1" not in [line.name for line in page.context["chart"].lines]


def test_the_form_keeps_the_bar_that_was_last_tried(as_manager, finish, large_enough):
    finish(url("forecast"))
    finish(url("preview_run"), min_f1="0.85", sample="0")
    assert 'name="min_f1" value="0.85"' in as_manager.get(url("automatic")).text
    as_manager.post(url("after_imports_on"), {"min_f1": "0.9", "sample": "0"})
    assert 'name="min_f1" value="0.9"' in as_manager.get(url("automatic")).text


def test_the_chart_says_when_the_domain_has_changed(as_manager, finish, anne, large_enough):
    finish(url("forecast"))
    assert "has changed since" not in as_manager.get(url("automatic")).text
    anne.index("p1", "Amphore")
    assert "has changed since" in as_manager.get(url("automatic")).text


def test_a_double_click_starts_one_job_and_a_bar_in_percent_none(as_manager, large_enough):
    as_manager.post(url("auto_index"), OPTIONS | {"min_f1": "60"})
    assert not Job.objects.exists()
    for _ in range(2):
        as_manager.post(url("auto_index"), OPTIONS)
    assert Job.objects.count() == 1


def test_a_run_follows_an_import_from_the_page(as_manager, run_jobs, domain, large_enough):
    def imported(identifier):
        file = io.BytesIO(f"id,title\n{identifier},Le commerce des amphores\n".encode())
        start_job("import_records", domain, params={"dry_run": False}, files={"a.csv": file})
        run_jobs()
        return domain.records.get(identifier=identifier).status

    as_manager.post(url("after_imports_on"), OPTIONS)
    assert imported("a") == "automatic"
    as_manager.post(url("after_imports_off"))
    assert imported("b") == "pending"
