"""How long an indexer waits for each page and click, on tib-de, over HTTP on this machine.

Usage: python -m benchmarks.pages [--home DIR] [--records 100] [--encoder NAME_OR_FOLDER]

DIR is a data folder that already holds the domain tib-de. It is copied, never changed.
"""

import argparse
import html
import random
import re
import shutil
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlencode

from benchmarks.corpora import CORPORA
from benchmarks.installation import PASSWORD, Installation, Reply, Visitor, draft_path
from benchmarks.markdown import header, row

TIB = CORPORA["tib-de"]
DOMAIN = "/d/tib-de/"
ROW = re.compile(r'class="suggestion [^>]*data-label="([^"]*)" data-keyphrase="(\d*)"')
ACCOUNT = f"User.objects.create_superuser('timer', password='{PASSWORD}')"
SEARCH_INDEX = "from indexer.services.db.trigrams import update_index; update_index()"


@dataclass
class Session:
    """One indexer, whose every wait is noted."""

    visitor: Visitor
    chance: random.Random = field(default_factory=lambda: random.Random(0))
    waits: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(list))

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.waits[name].append(1000 * (time.perf_counter() - start))

    def get(self, name: str, path: str, **query: str) -> Reply:
        with self.timing(name):
            return checked(self.visitor.get(f"{path}?{urlencode(query)}"))

    def review(self, page: Reply) -> Reply:
        """Accept four suggestions, look one up, search, finish, and return the next page."""
        draft = draft_path(page)
        rows = [(html.unescape(label), pk) for label, pk in ROW.findall(page.text)]
        for label, pk in [*rows[:3], rows[-1]]:
            form = {"label": label, "keyphrase": pk, "verdict": "accepted"}
            with self.timing("a click"):
                checked(self.visitor.post(draft + "choose/", **form))
        label = self.chance.choice(rows)[0]
        for length in (1, 2, 3, 5, 8):
            self.get("an autocomplete", DOMAIN + "autocomplete/", q=label[:length])
        self.get("a search by words", DOMAIN + "records/", text=label)
        self.get("a search by keyphrase", DOMAIN + "records/", keyphrase=label)
        self.get("the queue", DOMAIN + "queue/")
        with self.timing("finish and next, with the next record's page"):
            with self.timing("finish"):
                following = checked(self.visitor.post(draft + "finish/")).location
            return self.get("a record's page, just after a review", following)


def checked(reply: Reply) -> Reply:
    if reply.status >= 400:
        raise RuntimeError(f"the site answered {reply.status}")
    return reply


def measure(keyco: Installation, records: int) -> None:
    """Print the waits while the search index is made, as after a large import, and after that."""
    keyco.run("import_records", "tib-de", TIB.test, "--pending")
    keyco.run("shell", "-c", ACCOUNT)
    visitor = Visitor(keyco.serve("--no-worker").url)
    visitor.get("/login/")
    visitor.post("/login/", username="timer", password=PASSWORD)
    during, after, page = Session(visitor), Session(visitor), visitor.open_next_record("tib-de")
    indexing = keyco.start("shell", "-c", SEARCH_INDEX)
    while indexing.poll() is None:
        page = during.review(page)
    if indexing.returncode:
        raise RuntimeError(f"the search index was not made: {keyco.log.read_text()[-2000:]}")
    for _ in range(records):
        page = after.review(page)
    header("wait, ms: median; 95th percentile", "usually", "while the search index is made")
    for name, times in after.waits.items():
        row(name, spread(times), spread(during.waits[name]))


def spread(times: list[float]) -> str:
    slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
    return f"{statistics.median(times):.0f}; {slow:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", type=Path)
    parser.add_argument("--records", type=int, default=100)
    parser.add_argument("--encoder", help="give the domain this sentence encoder first")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder, "home")) as keyco:
        if options.home:
            shutil.copytree(options.home, keyco.home)
        else:
            keyco.run("import_records", "tib-de", TIB.train)
        if options.encoder:
            keyco.run("train", "tib-de", "--encoder", options.encoder)
        measure(keyco, options.records)


if __name__ == "__main__":
    main()
