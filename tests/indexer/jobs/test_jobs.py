import io
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from indexer.models import Job, JobFile
from indexer.services.housekeeping import tidy
from indexer.services.jobs import files, running
from indexer.services.jobs.scheduling import cancel_job, start_job, start_job_from, wait_for
from keyco.errors import KeycoError
from tests.indexer.factories import make_domain
from tests.indexer.working import run_next_job
from tests.servers import wait_until

pytestmark = pytest.mark.django_db


@pytest.fixture
def work(monkeypatch):
    """A decorator that makes a function the code of every kind of job."""
    return lambda run: monkeypatch.setattr(running, "import_string", lambda path: run)


def fresh(job):
    return Job.objects.get(pk=job.pk)


def lose_worker(job, attempt=1):
    past = timezone.now() - timedelta(minutes=1)
    Job.objects.filter(pk=job.pk).update(status="running", attempt=attempt, lease_until=past)


def written(job):
    return [b"".join(files.read_file(file)) for file in files.outputs(fresh(job))]


def test_files_pass_through_a_job_whole(domain, work, run_jobs, client, manager):
    data = bytes(range(256)) * 10_000

    @work
    def reverse(job, progress):
        with files.input_paths(job) as paths, files.job_output(job, 'é"x.bin') as file:
            file.write(paths[0].read_bytes()[::-1])
            return [path.name for path in paths]

    job = start_job("export", domain, files={"<b>.xml": io.BytesIO(data), "empty": io.BytesIO()})
    run_jobs()
    assert fresh(job).result == ["<b>.xml", "empty"]
    client.force_login(manager)
    address = f"/d/{domain.slug}/jobs/{job.pk}/files/{job.files.last().pk}/"
    download = client.get(address)
    assert download.getvalue() == data[::-1]
    assert download["Content-Disposition"] == "attachment; filename*=utf-8''%C3%A9%22x.bin"


@pytest.mark.parametrize("name", ["../../outside", "/outside"])
def test_an_input_stays_in_its_temporary_folder_whatever_its_name(domain, name):
    job = start_job("export", domain, files={name: io.BytesIO(b"x")})
    with files.input_paths(job) as [path]:
        assert path.resolve().parent.name.startswith("keyco-")
    assert not path.exists()


@pytest.mark.parametrize(
    ("error", "shown"),
    [
        (KeycoError("ref, line 3: no <text> 100%"), "ref, line 3: no &lt;text&gt; 100%<"),
        (ZeroDivisionError("an inner detail"), "An unexpected error occurred."),
    ],
)
def test_a_failure_is_readable_and_spares_the_next_job(
    domain, work, run_jobs, client, manager, error, shown
):
    @work
    def fail(job, progress):
        if job.kind == "export":
            raise error

    failing, following = start_job("export", domain), start_job("train", domain)
    run_jobs()
    client.force_login(manager)
    page = client.get(f"/d/{domain.slug}/jobs/{failing.pk}/").text
    assert shown in page
    assert "inner detail" not in page
    assert wait_for(following, timeout=0)
    with pytest.raises(KeycoError):
        wait_for(failing, timeout=0)


def test_a_job_cancelled_while_it_waits_never_runs(domain, client, manager):
    job = start_job("export", domain)
    client.force_login(manager)
    client.post(f"/d/{domain.slug}/jobs/{job.pk}/cancel/")
    assert not run_next_job()
    assert fresh(job).status == "cancelled"


def test_a_running_job_shows_its_progress_and_stops_when_cancelled(
    transactional_db, domain, work, settings
):
    settings.JOB_HEARTBEAT_SECONDS = 0.01

    @work
    def endless(job, progress):
        progress(3, 10)
        wait_until(lambda: (fresh(job).done, fresh(job).total) == (3, 10))
        cancel_job(job)
        wait_until(lambda: progress(4, 10))

    job = start_job("export", domain)
    run_next_job()
    assert fresh(job).status == "cancelled"


def test_a_silent_job_keeps_its_lease(transactional_db, domain, work, settings):
    settings.JOB_HEARTBEAT_SECONDS = 0.01

    @work
    def silent(job, progress):
        lose_worker(job)
        wait_until(lambda: fresh(job).lease_until > timezone.now())
        return run_next_job()

    job = start_job("export", domain)
    run_next_job()
    assert (fresh(job).status, fresh(job).result) == ("done", False)


@pytest.mark.parametrize(("attempts", "status"), [(1, "done"), (2, "done"), (3, "failed")])
def test_a_job_that_lost_its_worker_is_run_again_but_not_for_ever(
    domain, work, run_jobs, attempts, status
):
    work(lambda job, progress: None)
    job = start_job("export", domain)
    lose_worker(job, attempts)
    run_jobs()
    assert fresh(job).status == status


def test_a_worker_that_was_taken_for_dead_stores_nothing(domain, work):
    @work
    def stall_once(job, progress):
        if job.attempt == 1:
            lose_worker(job)
            run_next_job()
        with files.job_output(job, "out") as file:
            file.write(b"attempt %d" % job.attempt)
        return job.attempt

    job = start_job("annotate_chunk", domain)
    run_next_job()
    assert (fresh(job).result, written(job)) == (2, [b"attempt 2"])


def test_a_worker_that_is_shut_down_hands_its_job_back(domain, work):
    @work
    def interrupted(job, progress):
        raise KeyboardInterrupt

    job = start_job("export", domain)
    with pytest.raises(KeyboardInterrupt):
        run_next_job()
    assert fresh(job).status == "queued"


def test_clean_restarts_use_up_no_attempt_and_leave_no_output(domain, work, run_jobs):
    @work
    def interrupted(job, progress):
        files.store_file(job, "out", io.BytesIO(b"early"), attempt=job.attempt)
        raise KeyboardInterrupt

    job = start_job("export", domain)
    for _ in range(running.MAX_ATTEMPTS):
        with pytest.raises(KeyboardInterrupt):
            run_next_job()
    assert not job.files.exists()

    lose_worker(job, fresh(job).attempt + 1)
    work(lambda job, progress: None)
    run_jobs()
    assert fresh(job).status == "done"


def test_a_job_whose_worker_is_gone_is_not_said_to_run(domain, as_manager):
    job = start_job("export", domain)
    lose_worker(job)
    for address in ("", f"{job.pk}/", f"{job.pk}/progress/"):
        page = as_manager.get(f"/d/d/jobs/{address}").text
        assert ">interrupted<" in page
        assert ">running<" not in page


def test_a_domains_jobs_take_turns(domain, work, run_jobs):
    order = []

    @work
    def note(job, progress):
        order.append(job.kind)
        if job.kind == "export":
            run_jobs()  # As a second worker would, meanwhile.

    for kind in ("annotate_chunk", "export", "train"):
        start_job(kind, domain)
    start_job("evaluate", make_domain("other"))
    run_jobs()
    assert order == ["export", "evaluate", "annotate_chunk", "train"]


def test_workers_that_compete_run_each_job_once(transactional_db, domain, work, run_jobs):
    ran, together = [], threading.Barrier(4)
    work(lambda job, progress: ran.append(job.pk))
    jobs = [start_job(kind, domain).pk for kind in ["annotate_chunk", "export"] * 12]

    def worker(number):
        together.wait()
        run_jobs()
        connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(worker, range(4)))
    assert sorted(ran) == jobs


def test_chunks_are_on_no_page(domain, client, manager):
    chunk, job = start_job("annotate_chunk", domain), start_job("train", domain)
    client.force_login(manager)
    assert list(client.get(f"/d/{domain.slug}/jobs/").context["page"]) == [job]
    assert client.get(f"/d/{domain.slug}/jobs/{chunk.pk}/").status_code == 404


def test_a_jobs_inputs_pass_to_the_latest_job_while_they_are_kept(domain):
    preview = start_job("import_records", domain, files={"a": io.BytesIO(b"x")})
    later = [start_job_from(preview, None, {}) for _ in range(2)]
    assert [files.inputs(job).count() for job in (preview, *later)] == [0, 0, 1]
    JobFile.objects.all().delete()
    with pytest.raises(KeycoError, match="no longer kept"):
        start_job_from(preview, None, {})
    assert Job.objects.count() == 3


def test_files_are_kept_for_a_week_after_their_job_ends(domain):
    for days in (6, 8, None):
        job = start_job("export", domain, files={str(days): io.BytesIO(b"x")})
        Job.objects.filter(pk=job.pk).update(finished_at=days and timezone.now() - timedelta(days))
    tidy()
    assert [file.name for file in JobFile.objects.all()] == ["6", "None"]
    assert Job.objects.count() == 3


def test_only_the_jobs_that_nobody_asked_for_are_forgotten_after_a_week(domain):
    for kind in ("embed", "annotate_chunk", "evaluate"):
        start_job(kind, domain)
    Job.objects.update(finished_at=timezone.now() - timedelta(days=8))
    recent = start_job("embed", domain)
    tidy()
    assert [job.kind for job in Job.objects.exclude(pk=recent.pk)] == ["evaluate"]
    assert fresh(recent)
