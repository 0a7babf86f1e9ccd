"""Time the Records page of a `benchmarks.large_domain`: searches by words, and the filters.

Usage: python -m benchmarks.search [--records 50000] [--home DIR]
"""

import random
import statistics
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from django.db import connection

from benchmarks.corpora import read_lines
from benchmarks.large_domain import SITE, Manager, large_domain, milliseconds, vacuum
from benchmarks.markdown import header, row
from benchmarks.scale import TIB

if TYPE_CHECKING:
    from indexer.models import Domain

WORDS = [
    *("zygomorph", "made-12345", "Quantenmechanik", '"künstliche Intelligenz"', "Statistik"),
    *("Entwicklung", "und", "KI", "3D", "qx", "ø", ""),
]
FILTERS = [
    *("status=indexed", "status=pending", "language=en", "source=123", "source=none"),
    *("imported=1", "indexer=indexer3", "keyphrase=Deutschland", "keyphrase=Statistik"),
    *("since=2020-01-01", "until=2020-01-01", "language=en&imported=1&source=1"),
    *("text=Statistik&keyphrase=Deutschland", "text=und&imported=1", "page=100", "all=1"),
]
SAMPLE = 100


def megabytes() -> float:
    sizes = {
        "sqlite": "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
        "postgresql": "SELECT pg_database_size(current_database())",
    }
    with connection.cursor() as cursor:
        cursor.execute(sizes[connection.vendor])
        return float(cursor.fetchone()[0] / 2**20)


def searching(words: str) -> str:
    return f"{SITE}records/?{urlencode({'text': words})}"


def measure(domain: "Domain") -> None:
    from indexer.services.db.trigrams import update_index
    from indexer.services.records.search import Search, find_records

    size, seconds = megabytes(), milliseconds(update_index) / 1000
    print(f"The index takes {seconds:.0f} s. From {size:,.0f} MB to {megabytes():,.0f}.")
    vacuum()
    manager = Manager()
    header("Words", "Records found", "The search, ms", "The whole page, ms")
    for words in WORDS:
        found, page = find_records(domain, Search(words)), manager.time_page(searching(words))
        row(words or "None", f"{len(found):,}", f"{time_search(domain, words):.0f}", f"{page:.0f}")

    chance = random.Random(0)
    records = chance.sample(list(read_lines(TIB.train)), SAMPLE)
    labels = [chance.choice(record["keyphrases"]) for record in records]
    header(f"{SAMPLE} records' labels as words", "Median, ms", "95th percentile", "Slowest")
    for name, times in {
        "The search": list(map(partial(time_search, domain), labels)),
        "The whole page": [manager.time_page(searching(label), repeats=1) for label in labels],
    }.items():
        cuts = statistics.quantiles(times, n=20, method="inclusive")
        row(name, *(f"{each:.0f}" for each in (cuts[9], cuts[18], max(times))))

    header("Filter", "The whole page, ms")
    for query in FILTERS:
        row(f"`{query}`", f"{manager.time_page(f'{SITE}records/?{query}'):.0f}")


def time_search(domain: "Domain", words: str) -> float:
    from indexer.services.records.search import Search, find_records
    from indexer.views.records import COUNTED

    return milliseconds(partial(find_records, domain, Search(words), COUNTED + 1))


if __name__ == "__main__":
    with large_domain(__doc__) as large:
        measure(large)
