"""A domain's cross-validation of the lane. It takes several trainings, so it is kept."""

from collections.abc import Sequence
from statistics import fmean

from django.utils import timezone

from indexer.models import Domain, Job, StoredForecast
from indexer.services.db.locking import locked
from indexer.services.suggestions.live_models import load_model
from indexer.services.suggestions.training import GROWTH
from indexer.services.suggestions.training_data import indexed_records
from keyco.evaluation.forecast import BARS, AtBar, Trial, at_bar, check_size, cross_validate
from keyco.progress import Progress, silent


def make_forecast(domain: Domain, progress: Progress = silent) -> StoredForecast:
    check_size(count := domain.records.indexed().count())
    model = load_model(domain, with_encoder=True)
    fields = {
        "record_count": count,
        "settings": _settings(domain),
        "trials": cross_validate(model, indexed_records(domain), progress),
        "made_at": timezone.now(),
    }
    with locked(domain):
        return StoredForecast.objects.update_or_create(domain=domain, defaults=fields)[0]


def run_forecast(job: Job, progress: Progress) -> dict[str, int]:
    return {"records": len(make_forecast(job.domain, progress).trials)}


def latest_forecast(domain: Domain) -> StoredForecast | None:
    return StoredForecast.objects.filter(domain=domain).first()


def current_forecast(domain: Domain) -> StoredForecast | None:
    """Return the latest, unless the domain's size or its settings have changed since."""
    if (forecast := latest_forecast(domain)) and forecast.settings == _settings(domain):
        drift = abs(domain.records.indexed().count() - forecast.record_count)
        return forecast if drift < GROWTH * forecast.record_count else None
    return None


def bars_of(forecast: StoredForecast, *further: float) -> list[AtBar]:
    """Return what it says of the usual bars and of these, up to the first that nothing clears."""
    trials = _trials(forecast)
    bars = [at_bar(trials, min_f1) for min_f1 in sorted({*BARS, *further})]
    last = next((bar.min_f1 for bar in bars if not bar.share), 1)
    return [bar for bar in bars if bar.min_f1 <= last or bar.min_f1 in further]


def f1_to_count_on(domain: Domain, min_f1: float, expected: Sequence[float] = ()) -> float | None:
    """Return the lower bound of F1 at this bar, if the forecast is current and can tell.

    `expected` is the expected F1 of each record that goes through. By as much as they promise less
    than the forecast's records did, the bound is lowered: a higher bar may have taken the best.
    """
    forecast = current_forecast(domain)
    if not (forecast and (reached := at_bar(_trials(forecast), min_f1).reached)):
        return None
    shortfall = max(reached.expected_f1 - fmean(expected), 0) if expected else 0
    return max(reached.f1_lower_bound - shortfall, 0)


def _trials(forecast: StoredForecast) -> list[Trial]:
    return [Trial(*fields) for fields in forecast.trials]


def _settings(domain: Domain) -> list[object]:
    return [domain.closed, domain.thesauri_only, domain.encoder]
