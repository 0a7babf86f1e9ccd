"""The messages on huey's queue, in SQLite and in Redis."""

from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from indexer.models import Job
from indexer.services.jobs import running
from indexer.services.jobs.dispatch import job_task, open_queue
from indexer.services.jobs.scheduling import cancel_job, start_job
from indexer.tasks import send_again
from keyco.errors import KeycoError
from tests.indexer.factories import make_domain

pytestmark = pytest.mark.usefixtures("transactional_db")


@pytest.fixture(params=["sqlite", "redis"])
def huey(request, settings, tmp_path):
    settings.HOME = tmp_path
    settings.QUEUE_URL = request.getfixturevalue("redis_url") if request.param == "redis" else ""
    job_task.cache_clear()
    yield job_task().huey
    job_task.cache_clear()


@pytest.fixture
def ran(monkeypatch):
    ids = []
    monkeypatch.setattr(running, "import_string", lambda _: lambda job, _: ids.append(job.pk))
    return ids


def messages(huey):
    return [task.args[0] for task in huey.pending()]


def consume(huey):
    while huey.pending_count():
        huey.execute(huey.dequeue())


def test_jobs_run_oldest_first_and_chunks_last_and_leave_nothing_behind(huey, domain, ran):
    kinds = "annotate_chunk", "export", "annotate_chunk", "train"
    first_chunk, export, second_chunk, train = (start_job(kind, domain).pk for kind in kinds)
    consume(huey)
    assert ran == [export, train, first_chunk, second_chunk]
    assert (huey.result_count(), huey.scheduled_count()) == (0, 0)


def test_a_job_is_sent_once_it_is_committed(huey, domain):
    with transaction.atomic():
        job = start_job("export", domain)
        assert messages(huey) == []
    assert messages(huey) == [job.pk]


def test_a_lost_message_is_sent_again_once_and_keeps_its_place(huey, domain):
    chunks = [start_job("annotate_chunk", domain).pk for _ in range(3)]
    huey.dequeue()
    assert messages(huey) == chunks[1:]
    for _ in range(2):
        send_again()
        assert messages(huey) == chunks


def test_a_job_that_lost_its_lease_is_sent_again(huey, domain, ran):
    alive, dead = start_job("export", domain), start_job("export", make_domain("other"))
    huey.flush()
    for job, minutes in (alive, 1), (dead, -1):
        lease = timezone.now() + timedelta(minutes=minutes)
        Job.objects.filter(pk=job.pk).update(status="running", attempt=1, lease_until=lease)
    send_again()
    consume(huey)
    assert ran == [dead.pk]


def test_a_message_that_is_repeated_or_outdated_runs_nothing(huey, domain, ran):
    twice, cancelled, deleted = (start_job("export", domain) for _ in range(3))
    job_task()(twice.pk)
    cancel_job(cancelled)
    deleted.delete()
    consume(huey)
    assert ran == [twice.pk]


def test_a_job_whose_message_came_before_its_turn_follows_the_one_ahead(huey, domain, ran):
    first, second = start_job("export", domain), start_job("train", domain)
    ahead, early = huey.dequeue(), huey.dequeue()
    huey.execute(early)
    assert ran == []
    huey.execute(ahead)
    consume(huey)
    assert ran == [first.pk, second.pk]


def test_another_key_does_not_see_the_messages(huey, domain, settings):
    start_job("export", domain)
    settings.SECRET_KEY = "another installation's"
    assert (huey.pending_count(), open_queue().pending_count()) == (1, 0)


def test_a_damaged_queue_is_named(settings, tmp_path):
    settings.HOME = tmp_path
    (tmp_path / "queue.sqlite3").write_text("no database" * 20)
    with pytest.raises(KeycoError, match=r"queue\.sqlite3 can't be the queue"):
        open_queue()
