"""Time, memory and a record's page in a very large domain, beside one of a tenth of its size.

Usage: python -m benchmarks.scale [--records 500000] [--entries 200000] [--reviews 100]

Both are made from tib-de. A record joins halves of two real ones, and an entry beyond the real
vocabulary joins two real labels.
"""

import argparse
import random
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import chain, count, islice
from pathlib import Path

from benchmarks import pages
from benchmarks.corpora import CORPORA, read_lines, write_lines
from benchmarks.installation import Installation
from benchmarks.markdown import header, row
from benchmarks.trials import cost_of

TIB = CORPORA["tib-de"]


def recombined() -> Iterator[object]:
    chance, real = random.Random(0), list(read_lines(TIB.train))
    for number in count():
        one, other = chance.sample(real, 2)
        first, second = one["abstract"].split(), other["abstract"].split()
        borrowed = [label for label in other["keyphrases"] if chance.random() < 0.3]
        yield {
            "id": f"made-{number}",
            "title": one["title"],
            "abstract": " ".join(first[: len(first) // 2] + second[len(second) // 2 :]),
            "keyphrases": list(dict.fromkeys(one["keyphrases"] + borrowed)),
        }


def entries() -> Iterator[str]:
    chance = random.Random(0)
    real = TIB.train.with_name("vocabulary.tsv").read_text("utf-8").splitlines()
    labels = [line.split("\t")[1] for line in real]
    made = (f"<urn:made:{number}>\t{' '.join(chance.sample(labels, 2))}" for number in count())
    return chain(real, made)


def write_input(folder: Path, record_count: int, entry_count: int) -> None:
    write_lines(folder / "records.jsonl", islice(recombined(), record_count))
    (folder / "vocabulary.tsv").write_text("\n".join(islice(entries(), entry_count)), "utf-8")


def measure(record_count: int, entry_count: int, reviews: int) -> dict[str, float]:
    figures = {"records": float(record_count), "entries of the vocabulary": float(entry_count)}
    with tempfile.TemporaryDirectory() as name, Installation(Path(name, "home")) as keyco:
        folder = Path(name)
        # Apart, so that the corpus does not count toward the commands' memory.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write_input, folder, record_count, entry_count).result()
        commands: dict[str, list[str | Path]] = {
            "import_vocabulary": [folder / "vocabulary.tsv", "--language", "de"],
            "import_records": [folder / "records.jsonl"],
            "annotate_batch": [TIB.test, "--output", folder / "suggestions.jsonl"],
        }
        for command, arguments in commands.items():
            cost = cost_of(keyco, command, TIB.name, *arguments)
            figures[f"`{command}`, CPU s"] = cost.cpu
            figures[f"`{command}`, peak MB"] = cost.peak_mb
        on_disk = sum(path.stat().st_size for path in keyco.home.rglob("*") if path.is_file())
        figures["the data folder, MB"] = on_disk / 2**20
        pages.measure(keyco, reviews)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=500_000)
    parser.add_argument("--entries", type=int, default=200_000)
    parser.add_argument("--reviews", type=int, default=100, help="to time the pages on")
    options = parser.parse_args()
    usual, large = (
        measure(options.records // part, options.entries // part, options.reviews)
        for part in (10, 1)
    )
    header("", "a tenth", "full size", "growth")
    for name, figure in usual.items():
        cells = (f"{each:,.{int(each < 100)}f}" for each in (figure, large[name]))
        row(name, *cells, f"{large[name] / figure:.1f}×")


if __name__ == "__main__":
    main()
