"""Starting the lane's jobs, and having a run follow every import."""

from collections.abc import Mapping

from django.contrib.auth.models import User

from indexer.models import Domain, Job
from indexer.services.db.locking import locked
from indexer.services.jobs.scheduling import start_job

_KINDS = ("forecast", "auto_index", "undo_auto_index")


def start_lane_job(
    kind: str, domain: Domain, user: User | None, params: Mapping[str, object]
) -> Job:
    """Start a job, unless the same one is waiting or running, as after a double click."""
    with locked(domain):
        same = (job for job in jobs_under_way(domain) if (job.kind, job.params) == (kind, params))
        return next(same, None) or start_job(kind, domain, user, params)


def jobs_under_way(domain: Domain) -> list[Job]:
    jobs = domain.jobs.filter(kind__in=_KINDS, status__in=Job.UNFINISHED, cancel_requested=False)
    return list(jobs.order_by("pk"))


def set_after_imports(domain: Domain, *, on: bool, min_f1: float, sample: float) -> None:
    if on:
        # They load NumPy, which an import's command line need not wait for.
        from indexer.services.automatic.forecasts import indexed_count
        from keyco.evaluation.forecast import check_size

        check_size(indexed_count(domain))
    domain.auto_index, domain.auto_min_f1, domain.auto_sample = on, min_f1, sample
    domain.save(update_fields=["auto_index", "auto_min_f1", "auto_sample"])


def options_after_import(slug: str) -> dict[str, float] | None:
    """Return the options of the run that follows an import into the domain now, if one does."""
    if domain := Domain.objects.filter(slug=slug, auto_index=True).first():
        return {"min_f1": domain.auto_min_f1, "sample": domain.auto_sample}
    return None
