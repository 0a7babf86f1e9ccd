"""The automatic lane: its forecast, its runs, and the samples that they leave to indexers."""

from django.db import models
from django.utils import timezone

from indexer.models.domains import Domain
from indexer.models.jobs import Job
from indexer.models.records import StoredRecord

__all__ = ["AutomaticRun", "SampledRecord", "StoredForecast"]


class StoredForecast(models.Model):
    """A domain's latest cross-validation of the lane."""

    domain = models.OneToOneField(Domain, models.CASCADE, primary_key=True, related_name="forecast")
    made_at = models.DateTimeField(default=timezone.now)
    # How many indexed records the domain had, and its settings that bear on suggestions.
    record_count = models.PositiveIntegerField()
    settings = models.JSONField()
    # The fields of each `keyco.evaluation.forecast.Trial`.
    trials = models.JSONField()

    def __str__(self) -> str:
        return f"forecast for {self.domain}"


class AutomaticRun(models.Model):
    """One pass over a domain's pending records. Each `Indexing` that it wrote names it."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="runs", db_index=False)
    # Counted from 1 in each domain.
    number = models.PositiveIntegerField()
    # A job that is run again goes on with its run.
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="automatic_run")
    # Empty for a command.
    username = models.CharField(max_length=150, blank=True)
    started_at = models.DateTimeField(default=timezone.now)
    min_f1 = models.FloatField()
    sample = models.FloatField()
    # What the forecast said of that bar at the time, if it said anything.
    forecast_f1 = models.FloatField(null=True)
    # How many records it has made automatic, and has left in the queue as its sample.
    indexed = models.PositiveIntegerField(default=0)
    sampled = models.PositiveIntegerField(default=0)
    finished = models.BooleanField(default=False)
    # Set as taking it back begins, which stops it if it is still running.
    undone_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_run", fields=["domain", "number"])]

    def __str__(self) -> str:
        return f"automatic run {self.number} of {self.domain}"


class SampledRecord(models.Model):
    """A record that cleared a run's bar and was left to the indexers, with what it would have got.

    No page that an indexer works on may read this.
    """

    record = models.OneToOneField(
        StoredRecord, models.CASCADE, primary_key=True, related_name="sampled"
    )
    run = models.ForeignKey(AutomaticRun, models.CASCADE, related_name="sampled_records")
    # Of the text that the list was made for.
    digest = models.CharField(max_length=24)
    expected_f1 = models.FloatField()
    # The ids of its own-length list.
    keyphrases = models.JSONField()

    def __str__(self) -> str:
        return f"{self.record}, sampled by {self.run}"
