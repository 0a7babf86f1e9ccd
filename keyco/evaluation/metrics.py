"""How good one ranking is, and the macro average over many."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from keyco.errors import KeycoError
from keyco.evaluation.matching import match_key, spaced_stems
from keyco.methods.lengths import own_length_list
from keyco.records import Record
from keyco.suggestions import AUTO, Limit, Ranking

MAX_LIMIT = 10_000


@dataclass(frozen=True, slots=True)
class Measures:
    """Each from 0 to 1. The first four are taken at the limit, k."""

    precision: float
    """Always out of k, however few suggestions there were."""
    recall: float
    f1: float
    ndcg: float
    r_precision: float
    """Precision at as many suggestions as there are reference keyphrases."""
    r_precision_include: float
    """The same, where a phrase is also right for one that it contains or is contained in."""


@dataclass(frozen=True, slots=True)
class JudgedRanking:
    """One record's ranking, held against its reference keyphrases."""

    overall: Measures
    present: Measures | None
    """For the phrases that the text holds; None if no reference keyphrase is one."""
    absent: Measures | None
    hits: tuple[bool, ...]
    """Which suggestions are right, best first."""
    probabilities: tuple[float, ...] | None
    """The suggestions' scores, from a method whose scores are probabilities."""
    wanted: int
    """The number of reference keyphrases."""
    limit: int
    """Its k, which with `AUTO` is its own length."""
    own_length: int | None
    """Where its expected F1 peaks, if it has one."""


class _Phrase(NamedTuple):
    key: str
    """Its `match_key`."""
    stems: str
    """Its `spaced_stems`."""


class Reference:
    """A record's own keyphrases, of which it has at least one, ready to judge rankings."""

    def __init__(self, record: Record, language: str) -> None:
        self._language = language
        self._text = spaced_stems(record.title, language) + spaced_stems(record.abstract, language)
        phrases = (_phrase(each.label, language) for each in record.keyphrases)
        self._wanted = list({phrase.key: phrase for phrase in phrases}.values())
        self._present, self._absent = self._split(self._wanted)

    def __len__(self) -> int:
        return len(self._wanted)

    @property
    def absent_count(self) -> int:
        return len(self._absent)

    def f1(self, labels: Sequence[str], limit: int) -> float:
        ranked = [_phrase(label, self._language) for label in labels[:limit]]
        return _f1(sum(_hits(ranked, self._wanted)), limit, len(self))

    def judge(self, ranking: Ranking, limit: Limit) -> JudgedRanking:
        """With `AUTO`, each k is the number of such phrases in the ranking's own-length list."""
        ranked = [_phrase(each.label, self._language) for each in ranking.suggestions]
        scores = tuple(each.score for each in ranking.suggestions)
        own_length = None
        if ranking.expected_count is not None:
            own_length = len(list(own_length_list(ranking.suggestions, ranking.expected_count)))
        listed = ranked[:own_length] if limit == AUTO else ranked
        present, absent = self._split(listed)
        k, k_present, k_absent = (
            max(len(part), 1) if limit == AUTO else limit for part in (listed, present, absent)
        )
        return JudgedRanking(
            overall=_score(ranked, self._wanted, k),
            present=_score(present, self._present, k_present) if self._present else None,
            absent=_score(absent, self._absent, k_absent) if self._absent else None,
            hits=tuple(_hits(ranked, self._wanted)),
            probabilities=None if ranking.expected_f1 is None else scores,
            wanted=len(self),
            limit=k,
            own_length=own_length,
        )

    def _split(self, phrases: Iterable[_Phrase]) -> tuple[list[_Phrase], list[_Phrase]]:
        present: list[_Phrase] = []
        absent: list[_Phrase] = []
        for phrase in phrases:
            is_present = phrase.stems.strip() and phrase.stems in self._text
            (present if is_present else absent).append(phrase)
        return present, absent


def check_limit(limit: Limit) -> None:
    if limit != AUTO and not 1 <= limit <= MAX_LIMIT:
        raise KeycoError(f"the limit goes from 1 to {MAX_LIMIT:,}, not {limit}")


def average(rows: Sequence[Measures]) -> Measures:
    """Return the macro average, in which every record weighs the same."""
    return Measures(
        *(fmean(getattr(row, field.name) for row in rows) for field in fields(Measures))
    )


@lru_cache(maxsize=100_000)
def _phrase(label: str, language: str) -> _Phrase:
    return _Phrase(match_key(label, language), spaced_stems(label, language))


def _score(ranked: Sequence[_Phrase], wanted: Sequence[_Phrase], limit: int) -> Measures:
    hits = _hits(ranked, wanted)
    count = len(wanted)
    found = sum(hits[:limit])
    return Measures(
        precision=found / limit,
        recall=found / count,
        f1=_f1(found, limit, count),
        ndcg=_dcg(hits[:limit]) / _dcg([True] * min(limit, count)),
        r_precision=sum(hits[:count]) / count,
        r_precision_include=_count_included(ranked[:count], wanted) / count,
    )


def _hits(ranked: Iterable[_Phrase], wanted: Iterable[_Phrase]) -> list[bool]:
    """Mark the right suggestions. A reference keyphrase is found only once."""
    unseen = {phrase.key for phrase in wanted}
    hits = []
    for phrase in ranked:
        hits.append(phrase.key in unseen)
        unseen.discard(phrase.key)
    return hits


def _f1(found: int, limit: int, wanted: int) -> float:
    return 2 * found / (limit + wanted)


def _dcg(hits: Iterable[bool]) -> float:
    return sum(1 / math.log2(rank + 1) for rank, hit in enumerate(hits, 1) if hit)


def _count_included(ranked: Sequence[_Phrase], wanted: Sequence[_Phrase]) -> int:
    """Pair equal phrases, then each other suggestion with the first keyphrase it nests with."""
    suggested = {phrase.key for phrase in ranked}
    unpaired = [phrase.stems for phrase in wanted if phrase.key not in suggested]
    for phrase, hit in zip(ranked, _hits(ranked, wanted), strict=True):
        nested = (stems for stems in unpaired if stems in phrase.stems or phrase.stems in stems)
        if not hit and (stems := next(nested, None)):
            unpaired.remove(stems)
    return len(wanted) - len(unpaired)
