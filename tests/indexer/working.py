"""A worker without the queue, whose messages a test's transaction would never send."""

from indexer.services.jobs.running import recover_abandoned_jobs, run_job, startable_jobs


def run_next_job():
    """Run the next job that can start, and say whether there was one."""
    recover_abandoned_jobs()
    return any(run_job(job.pk) for job in startable_jobs().order_by("chunk", "pk"))


def run_waiting_jobs():
    while run_next_job():
        pass
