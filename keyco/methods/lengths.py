"""A list's expected F1, and the length at which it peaks."""

from collections.abc import Iterable, Iterator, Sequence

from keyco.suggestions import Suggestion


def expected_f1(suggestions: Sequence[Suggestion], expected_count: float) -> float:
    """Return 2·Σ p / (k + n), for k suggestions with probabilities p, and n keyphrases."""
    if not suggestions:
        return 0.0
    hits = sum(each.score for each in suggestions)
    return round(2 * hits / (len(suggestions) + expected_count), 4)


def own_length_list(ranked: Iterable[Suggestion], expected_count: float) -> Iterator[Suggestion]:
    """Yield the best suggestions, up to where their expected F1 peaks.

    One more raises it only if its probability is over half of it. Probabilities only fall, so
    the first that does not raise it is past the peak.
    """
    hits = 0.0
    for length, suggestion in enumerate(ranked):
        if length and suggestion.score <= hits / (length + expected_count):
            return
        hits += suggestion.score
        yield suggestion
