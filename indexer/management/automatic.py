"""What the commands print about the automatic lane."""

from collections.abc import Iterator, Sequence

from indexer.management.base import KeycoCommand
from indexer.services.automatic.running import RunReport, auto_index
from indexer.services.domains import find_domain
from keyco.errors import KeycoError
from keyco.evaluation.forecast import MIN_PASSING, AtBar
from keyco.evaluation.summary import aligned, percent


def forecast_table(bars: Sequence[AtBar], records: int) -> str:
    rows = []
    for bar in bars:
        scores = ["-", "-", "-"]
        if reached := bar.reached:
            scores = [*map(percent, (reached.precision, reached.f1_lower_bound, reached.f1))]
        rows.append([f"{bar.min_f1:g}", percent(bar.share), *scores])
    table = aligned(["--min-f1", "go through", "precision", "F1 to count on", "mean F1"], rows)
    return (
        f"Cross-validation on {records:,} indexed records, in percent:\n{table}\n"
        "To count on: the lower end of the mean's 95 % confidence interval. "
        f"A dash: fewer than {MIN_PASSING} records go through."
    )


def forecast_line(f1: float | None) -> str:
    if f1 is None:
        return (
            "No cross-validation vouches for this bar: choose one that has an F1 in the table of "
            "auto_index --dry-run."
        )
    return f"Count on an F1 of {percent(f1)}."


def run_lines(slug: str, report: RunReport) -> Iterator[str]:
    yield (
        f"Automatic: {report.indexed:,}. Left in the queue: {report.sampled:,} as a sample, "
        f"{report.doubtful:,} under the bar, {report.in_hand:,} in someone's hand, "
        f"{report.sampled_before:,} of earlier samples."
    )
    if report.indexed or report.forecast_f1 is None:
        yield forecast_line(report.forecast_f1)
    if report.number:
        yield f"To take this run back: keyco undo_auto_index {slug} {report.number}"


def run_after_import(command: KeycoCommand, slug: str, min_f1: float, sample: float) -> None:
    """The import stands whatever becomes of the run, so a refusal is only reported."""
    try:
        with command.progress("Indexing automatically") as progress:
            report = auto_index(find_domain(slug), min_f1=min_f1, sample=sample, progress=progress)
    except KeycoError as error:
        command.stderr.write(f"The automatic run did not finish: {error}")
    else:
        command.say("\n".join(run_lines(slug, report)))
