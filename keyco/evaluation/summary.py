"""An evaluation as plain text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple

from keyco.evaluation.results import Evaluation, Sweeps


def summarise(evaluation: Evaluation) -> str:
    """Return aligned tables, in percent."""
    return "\n\n".join(_sections(evaluation))


def _sections(evaluation: Evaluation) -> Iterator[str]:
    known = evaluation.cross_validated
    yield (
        f"Records: {evaluation.records:,}{f' ({known:,} cross-validated)' if known else ''}. "
        f"Keyphrases absent from the text: {percent(evaluation.absent_share)} %."
    )
    ranked = evaluation.ranked
    k = evaluation.limit
    measures = [f"P@{k}", f"R@{k}", f"F1@{k}", f"nDCG@{k}", "R-prec", "include"]
    for title, scores in (
        ("All keyphrases", {method: result.overall for method, result in ranked}),
        ("Present in the text", {method: result.present for method, result in ranked}),
        ("Absent from the text", {method: result.absent for method, result in ranked}),
    ):
        if rows := [[name, *map(percent, astuple(s))] for name, s in scores.items() if s]:
            yield aligned([title, *measures], rows)
    if rows := list(_own_lengths(evaluation)):
        yield aligned(["Own-length lists", "P", "R", "F1", "length"], rows)
    if evaluation.comparisons:
        yield aligned(["Paired t-test on F1", "lead", "p"], _comparisons(evaluation))
    if evaluation.sweeps:
        yield _sweeps(evaluation.sweeps)


def _own_lengths(evaluation: Evaluation) -> Iterator[list[str]]:
    for method, result in evaluation.ranked:
        if own := result.own_length:
            shares = own.precision, own.recall, own.f1
            yield [method, *map(percent, shares), f"{own.suggestions:.1f}"]


def _comparisons(evaluation: Evaluation) -> Iterator[list[str]]:
    for each in evaluation.comparisons:
        p = "<0.001" if each.p_value < 0.001 else f"{each.p_value:.3f}"
        sign = ">" if each.significant else "~"
        yield [f"{each.better} {sign} {each.worse}", percent(each.difference), p]


def _sweeps(sweeps: Sweeps) -> str:
    rows = {
        "topics: topiccorank": [point.f1 for point in sweeps.topics],
        "topics: -extract": [point.own_f1 for point in sweeps.topics],
        "keyphrases: topiccorank": [point.f1 for point in sweeps.keyphrases],
        "keyphrases: -assign": [point.own_f1 for point in sweeps.keyphrases],
    }
    return aligned(
        ["F1 by lambda", *(f"{point.value:g}" for point in sweeps.topics)],
        ([name, *map(percent, row)] for name, row in rows.items()),
    )


def percent(share: float) -> str:
    return f"{100 * share:.1f}"


def aligned(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, *rows]
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    return "\n".join(
        "  ".join([name.ljust(max(first, 20)), *map(str.rjust, cells, widths)])
        for name, *cells in lines
    )
