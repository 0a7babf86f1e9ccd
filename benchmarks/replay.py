"""Linguistics from an empty domain, one review after another, with a ranker that never saw it.

Usage: python -m benchmarks.replay [--corpora NAME…] [--ranker FILE]

The bundled ranker is replaced by one fitted on the other corpora's training parts. The reviews go
through the site's services, so the domain refits when the product would, starting from that ranker.
"""

import argparse
import logging
import os
import tempfile
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import django

from benchmarks.corpora import CORPORA, add_corpora_option
from benchmarks.installation import SETTINGS, Installation
from benchmarks.markdown import header, row
from indexer.cli import finish_loading, prepare_process

LINGUISTICS = CORPORA["linguistics"]
STOPS = (0, 10, 50, 200, 515)


def replay(output: Path) -> Iterator[tuple[int, int]]:
    """At each stop, write the test part's suggestions; yield the reviews and refits so far."""
    from django.core.management import call_command

    from indexer.services.db.schema import ensure_schema
    from indexer.services.domains import create_domain
    from indexer.services.jobs.running import run_job, startable_jobs
    from indexer.services.records.writing import add_record
    from indexer.services.suggestions.live_models import load_model
    from indexer.services.suggestions.training import train_if_grown
    from keyco.formats import read_records
    from keyco.learning.ranker.network import BUNDLED, Ranker
    from keyco.learning.storage import load

    ensure_schema()
    domain, records = create_domain("d", "fr"), list(read_records(LINGUISTICS.train))
    with BUNDLED.open("rb") as file:
        load(start := Ranker(), file)
    for done, stop in pairwise((0, *STOPS)):
        for record in records[done:stop]:
            add_record(domain, record)
            train_if_grown(domain)
            for job in startable_jobs():
                run_job(job.pk)
        # Fine-tuning keeps the means by which features are standardised.
        if (load_model(domain).ranker.first.mean != start.first.mean).any():
            raise RuntimeError("the domain's ranker does not come from the one that was fitted")
        call_command("annotate_batch", "d", LINGUISTICS.test, output=output, verbosity=0)
        yield stop, domain.jobs.filter(kind="train", status="done").count()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpora_option(parser, [name for name in CORPORA if name != LINGUISTICS.name])
    parser.add_argument("--ranker", type=Path, help="keeps the fitted ranker; used if it exists")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        home, output = Path(folder, "home"), Path(folder, "suggestions.jsonl")
        ranker = (options.ranker or Path(folder, "ranker.npz")).resolve()
        if not ranker.exists():
            parts = (CORPORA[name].train for name in options.corpora)
            Installation(home).run("train_bundled_ranker", *parts, "--output", ranker)
        for name in SETTINGS:
            os.environ.pop(name, None)
        os.environ["KEYCO_HOME"] = str(home)
        prepare_process()
        finish_loading()
        django.setup()
        logging.disable(logging.INFO)
        header("reviews", "refits", "F1 at 10")
        with patch("keyco.learning.ranker.network.BUNDLED", ranker):
            for reviews, refits in replay(output):
                row(str(reviews), str(refits), f"{LINGUISTICS.f1(output):.1f}")


if __name__ == "__main__":
    main()
