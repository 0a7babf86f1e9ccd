"""What requests wait while a server replaces its model.

Usage: python -m benchmarks.rebuilds [--records 10000]

One client asks the API for suggestions throughout. The training is the domain's own, stored again
from another data folder: the server sees what it would after a training on another machine.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path
from urllib.parse import urlencode

from benchmarks.corpora import CORPORA, read_lines, write_lines
from benchmarks.installation import Installation, Visitor
from benchmarks.markdown import header, row
from keyco.formats import read_records

CORPUS = CORPORA["tib-de"]
PAUSE_SECONDS = 0.05
SETTLING_SECONDS = 4
FRENCH = "Les fouilles du port antique ont livré des amphores, qui éclairent le commerce du vin."
TRAINING = """
from uuid import uuid4
from indexer.services.db.changes import log_changes
from indexer.services.db.locking import locked
with locked(domain := Domain.objects.get()):
    domain.trainings.update(stamp=uuid4())
    log_changes(domain)
"""
MERGE = """
from django.db.models import Count
from indexer.services.vocabulary.curating import merge
commonest = Indexing.objects.values_list("keyphrase").annotate(n=Count("*")).order_by("-n")[:2]
merge(*(StoredKeyphrase.objects.get(pk=pk) for pk, _ in commonest))
"""


def measure(keyco: Installation) -> None:
    other = Installation(
        keyco.home.with_name("other"), {"DATABASE_URL": f"sqlite:///{keyco.home}/keyco.sqlite3"}
    )
    server = keyco.serve("--no-worker")
    Visitor(server.url).join(server.first_admin_link)
    headers = {
        "Authorization": f"Bearer {keyco.run('create_token', 'admin').stdout.strip()}",
        "Content-Type": "application/x-www-form-urlencoded",
    }
    texts = cycle([record.text for record in islice(read_records(CORPUS.test), 200)])

    def ask(text: str) -> float:
        started, body = time.perf_counter(), urlencode({"text": text}).encode()
        reply = Visitor(server.url).send("POST", "/v1/projects/d/suggest", body, headers)
        if reply.status != 200:
            raise RuntimeError(f"the API answered {reply.status}")
        return time.perf_counter() - started

    def replacing() -> bool:
        log = keyco.log.read_text()
        return log.count("Preparing a new model") > log.count("is in use")

    events: dict[str, Callable[[], object]] = {
        "Nothing": lambda: None,
        "A training on another machine": lambda: other.run("shell", "-c", TRAINING),
        "A merge of the two commonest keyphrases": lambda: other.run("shell", "-c", MERGE),
        "Another client's first text in French": lambda: ask(FRENCH),
    }
    ask(next(texts))
    header("after", "requests", "median ms", "longest ms")
    for name, event in events.items():
        with ThreadPoolExecutor(1) as pool:
            happening, waits, until = pool.submit(event), [], time.monotonic() + SETTLING_SECONDS
            while time.monotonic() < until or not happening.done() or replacing():
                if not happening.done():
                    until = time.monotonic() + SETTLING_SECONDS
                waits.append(1000 * ask(next(texts)))
                time.sleep(PAUSE_SECONDS)
            happening.result()
        row(name, str(len(waits)), f"{statistics.median(waits):.0f}", f"{max(waits):,.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=10_000)
    count = parser.parse_args().records
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder, "home")) as keyco:
        records = write_lines(
            Path(folder, "records.jsonl"), islice(read_lines(CORPUS.train), count)
        )
        keyco.run("import_records", "d", records)
        measure(keyco)


if __name__ == "__main__":
    main()
