"""What learning one review takes. `benchmarks.speed` runs this inside an installation."""

import json
import time
from dataclasses import replace
from itertools import islice

from indexer.models import Domain
from indexer.services.db.locking import locked
from indexer.services.records.writing import add_record, set_indexing
from indexer.services.suggestions.live_models import domain_model
from indexer.services.suggestions.suggesting import suggest
from indexer.services.vocabulary.choosing import resolve
from keyco.formats import read_records

REVIEWS = 200


def time_reviews(path: str) -> None:
    """Print the milliseconds of each review: to store it, and for a loaded model to catch up."""
    domain = Domain.objects.get()
    times: dict[str, list[float]] = {"storing": [], "learning": []}
    for record in islice(read_records(path), REVIEWS):
        unindexed = replace(record, keyphrases=())
        pending = add_record(domain, unindexed)
        suggest(domain, unindexed)  # As its review page does.
        started = time.perf_counter()
        with locked(domain):
            set_indexing(pending, resolve(domain, record.keyphrases, proposed=True))
        stored = time.perf_counter()
        with domain_model(domain):
            times["learning"].append(1000 * (time.perf_counter() - stored))
        times["storing"].append(1000 * (stored - started))
    print(json.dumps(times))
