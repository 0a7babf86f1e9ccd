"""A domain's jobs."""

from django.urls import path

from indexer.views import jobs

domain_patterns = [
    path("jobs/", jobs.jobs, name="jobs"),
    path("jobs/<int:pk>/", jobs.job, name="job"),
    path("jobs/<int:pk>/progress/", jobs.job_progress, name="job_progress"),
    path("jobs/<int:pk>/cancel/", jobs.cancel, name="cancel_job"),
    path("jobs/<int:pk>/files/<int:file_pk>/", jobs.job_file, name="job_file"),
]
