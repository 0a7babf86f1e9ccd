"""The cost of whole commands, start-up included, beside Annif's in the same run.

Usage: python -m benchmarks.speed [--corpora NAME…] [--folder DIR] [--batch 20000] [--accuracy]

Annif trains only once for a folder, so the cost of its training may be an earlier run's. What needs
a large domain runs on the last corpus named, and reviews are timed on the first one too.
"""

import filecmp
import json
import random
from collections.abc import Iterator, Mapping
from itertools import chain, cycle, islice
from pathlib import Path
from statistics import median

from benchmarks import accuracy
from benchmarks.corpora import read_lines, write_lines
from benchmarks.installation import Installation
from benchmarks.markdown import header, row
from benchmarks.trials import Contender, Cost, Keyco, Trial, cost_of, trial_options, trials

ROOT = Path(__file__).parents[1]


def renamed(*paths: Path) -> Iterator[object]:
    """Yield the files' records under new ids, so that none is a training record to leave out."""
    for number, record in enumerate(chain.from_iterable(map(read_lines, paths))):
        yield {"id": str(number), "title": record["title"], "abstract": record["abstract"]}


def start_up(tool: Contender, *options: str) -> Cost:
    """Return the cost of annotating a single record."""
    one = write_lines(tool.folder / "one.jsonl", islice(renamed(tool.corpus.test), 1))
    return tool.annotate(one, tool.folder / "out.jsonl", *options)


def rate(records: int, whole: Cost, first: Cost) -> float:
    """Return the records per CPU second, start-up aside; NaN if they are lost in its noise."""
    return (records - 1) / (whole.cpu - first.cpu) if whole.cpu > 1.1 * first.cpu else float("nan")


def compare(by_name: Mapping[str, Trial]) -> None:
    header("work", "Annif", "keyco", "keyco is better by")
    for name, trial in by_name.items():
        tools = trial.annif, trial.keyco
        count = sum(1 for _ in read_lines(trial.keyco.corpus.test))
        for title, digits, (theirs, ours) in (
            ("import and train, CPU s", 1, [tool.training.cpu for tool in tools]),
            ("import and train, peak MB", 0, [tool.training.peak_mb for tool in tools]),
            (f"annotate {count:,} records, CPU s", 2, [tool.testing.cpu for tool in tools]),
            (f"annotate {count:,} records, peak MB", 0, [tool.testing.peak_mb for tool in tools]),
        ):
            figures = (f"{figure:,.{digits}f}" for figure in (theirs, ours))
            row(f"{name}: {title}", *figures, f"{theirs / ours:.1f}×")
        theirs, ours = (rate(count, tool.testing, start_up(tool)) for tool in tools)
        title = f"{name}: records per CPU s, start-up aside"
        row(title, f"{theirs:,.0f}", f"{ours:,.0f}", f"{ours / theirs:.1f}×")


def processes(keyco: Keyco, count: int) -> None:
    paths = [keyco.corpus.train] * count
    batch = write_lines(keyco.folder / "batch.jsonl", islice(renamed(*paths), count))
    outputs = {jobs: keyco.folder / f"jobs-{jobs}.jsonl" for jobs in "12"}
    costs = {jobs: keyco.annotate(batch, path, "--jobs", jobs) for jobs, path in outputs.items()}
    if not filecmp.cmp(outputs["1"], outputs["2"], shallow=False):
        raise RuntimeError("two processes wrote something else than one")
    header(f"{count:,} {keyco.corpus.name} records", "wall s", "CPU s", "peak MB", "speed-up")
    for jobs, cost in costs.items():
        figures = f"{cost.wall:.1f}", f"{cost.cpu:.1f}", f"{cost.peak_mb:.0f}"
        row(f"`--jobs {jobs}`", *figures, f"{costs['1'].wall / cost.wall:.2f}×")


def methods(keyco: Keyco) -> None:
    listing = "from keyco import METHODS; print(*METHODS)"
    corpus, output = keyco.corpus, keyco.folder / "out.jsonl"
    batch = write_lines(keyco.folder / "batch.jsonl", renamed(corpus.test, corpus.train))
    count = sum(1 for _ in read_lines(batch))
    header(f"{count:,} {corpus.name} records", "CPU s", "records per CPU s, start-up aside")
    for method in shell(keyco, listing).split():
        whole = keyco.annotate(batch, output, "--method", method)
        per_second = rate(count, whole, start_up(keyco, "--method", method))
        row(f"`{method}`", f"{whole.cpu:.2f}", f"{per_second:,.0f}")


def long_records(keyco: Keyco) -> None:
    text = " ".join(record["abstract"] for record in read_lines(keyco.corpus.train)) * 2
    header("one record", "50,000 characters, CPU s", "500,000", "growth", "peak MB")
    for method in "learned", "topiccorank":
        costs, first = [], start_up(keyco, "--method", method)
        for length in 50_000, 500_000:
            book = write_lines(
                keyco.folder / "book.jsonl", [{"id": "b", "abstract": text[:length]}]
            )
            costs.append(keyco.annotate(book, keyco.folder / "out.jsonl", "--method", method))
        short, long = (each.cpu - first.cpu for each in costs)
        figures = f"{short:.2f}", f"{long:.2f}", f"{long / short:.1f}×", f"{costs[1].peak_mb:.0f}"
        row(f"`{method}`, start-up aside", *figures)


def many_keyphrases(keyco: Keyco) -> None:
    """Train on 2,000 records with as many keyphrases each as a record may have."""
    chance, real = random.Random(0), list(read_lines(keyco.corpus.train))
    labels = sorted({label for record in real for label in record["keyphrases"]})
    records = (
        record | {"id": str(number), "keyphrases": chance.sample(labels, 500)}
        for number, record in enumerate(islice(cycle(real), 2_000))
    )
    path = write_lines(keyco.folder / "many.jsonl", records)
    cost = cost_of(Installation(keyco.folder / "many"), "import_records", "d", path)
    header("import and train", "CPU s", "peak MB")
    row("2,000 records of 500 keyphrases", f"{cost.cpu:.0f}", f"{cost.peak_mb:,.0f}")


def waits(keyco: Keyco) -> None:
    """The reviews change the domain, so this comes last."""
    code = f"from benchmarks.learning import time_reviews; time_reviews({str(keyco.corpus.test)!r})"
    times = json.loads(shell(keyco, code))
    name = keyco.corpus.name
    header("wait", "median, ms", "slowest, ms")
    for title, milliseconds in (
        ("`keyco --help`", [1000 * cost_of(keyco.installation, "--help").wall for _ in range(9)]),
        (f"{name}: storing one record's keyphrases", times["storing"]),
        (f"{name}: a process learning them", times["learning"]),
    ):
        row(title, f"{median(milliseconds):.1f}", f"{max(milliseconds):.1f}")


def shell(keyco: Keyco, code: str) -> str:
    installation = Installation(keyco.installation.home, {"PYTHONPATH": str(ROOT)})
    return installation.run("shell", "--no-imports", "-c", code).stdout


def main() -> None:
    parser = trial_options(__doc__)
    parser.add_argument("--batch", type=int, default=20_000, help="records, to time --jobs on")
    parser.add_argument("--accuracy", action="store_true", help="score the same runs too")
    options = parser.parse_args()
    with trials(options) as by_name:
        largest = by_name[options.corpora[-1]].keyco
        compare(by_name)
        processes(largest, options.batch)
        if "linguistics" in by_name:
            methods(by_name["linguistics"].keyco)
            long_records(by_name["linguistics"].keyco)
            many_keyphrases(by_name["linguistics"].keyco)
        scores = accuracy.report(by_name) if options.accuracy else {}
        for name in dict.fromkeys([options.corpora[0], options.corpora[-1]]):
            waits(by_name[name].keyco)
    accuracy.check_floors(scores)


if __name__ == "__main__":
    main()
