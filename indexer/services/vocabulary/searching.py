"""Finding keyphrases by what their labels hold, in one pass over the domain's summaries."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, overload

from django.db.models import (
    Aggregate,
    Case,
    Count,
    Exists,
    OuterRef,
    Q,
    QuerySet,
    TextField,
    Value,
    When,
)
from django.db.models.functions import Length, StrIndex, Substr
from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from indexer.models import Domain, KeyphraseSummary, Label, LabelKind
from indexer.services.db.bulk import among
from indexer.services.vocabulary.names import ids_by_key, redirected
from indexer.services.vocabulary.search_terms import exact_forms, search_terms
from indexer.services.vocabulary.summaries import (
    LABEL_END,
    LABEL_START,
    WORD_START,
    spaced,
    summaries_of,
)
from keyco.keyphrases import label_key

UNLABELLED = "unlabelled"
"""Searched for like a status."""
SHORTEST_INFIX = 3
"""Fewer letters than this are found in the middle of too many words to complete them."""
MAX_WORDS = 12
MAX_SORTED = 4000
"""A search sorts this many finds. With more, an index that is in order soon yields a page."""

_ALPHABETICAL = "unlabelled", "sort_key", "pk"
_ORDERS = {"use": ("-uses", *_ALPHABETICAL), "label": _ALPHABETICAL, "newest": ("-pk",)}


@dataclass(frozen=True, slots=True)
class FoundIds:
    """The ids that a search finds, read a slice at a time: `first`, and then the `rest`."""

    total: int
    first: list[int]
    rest: QuerySet[KeyphraseSummary, int]

    def __len__(self) -> int:
        return self.total

    def __iter__(self) -> Iterator[int]:
        return iter(self[:])

    @overload
    def __getitem__(self, part: int) -> int: ...

    @overload
    def __getitem__(self, part: slice) -> list[int]: ...

    def __getitem__(self, part: int | slice) -> int | list[int]:
        if isinstance(part, int):
            return self[part : part + 1][0]
        start, stop, _ = part.indices(self.total)
        rest_start, rest_stop = (max(0, at - len(self.first)) for at in (start, stop))
        return [*self.first[start:stop], *self.rest[rest_start:rest_stop]]


class _JoinedIds(Aggregate):
    """The ids with spaces between them, so that one pass both counts and lists them."""

    function = "GROUP_CONCAT"
    template = "%(function)s(CAST(%(expressions)s AS text), ' ')"
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, function="STRING_AGG")


class MatchingLabel(NamedTuple):
    keyphrase: int
    text: str
    language: str


def search(domain: Domain, text: str = "", status: str = "", order: str = "use") -> FoundIds:
    """Return the keyphrases with a label that holds every word, or with that URI.

    By use, those whose label is the text itself come first.
    """
    of_status = Q(unlabelled=True) if status == UNLABELLED else Q(status=status) if status else Q()
    rows = summaries_of(domain).filter(of_status)
    if not (words := search_terms(text)):
        return FoundIds(rows.count(), [], _ids(rows, order))

    def with_ids(ids: Iterable[int]) -> QuerySet[KeyphraseSummary]:
        return KeyphraseSummary.objects.filter(of_status, present=True, pk__in=among(ids))

    rows = rows.filter(with_words(words))
    found = rows.aggregate(total=Count("*"), ids=_JoinedIds("pk"))
    if (total := found["total"]) <= MAX_SORTED:
        by_uri = redirected(ids_by_key(domain, [text.strip()]).values()).values()
        ids = set(with_ids(by_uri).values_list("pk", flat=True))
        ids.update(map(int, found["ids"].split() if total else ()))
        rows, total = with_ids(ids), len(ids)
    first: list[int] = []
    if order == "use":
        labels = Label.objects.filter(domain=domain, folded__in=exact_forms(text))
        exact = set(labels.values_list("keyphrase", "key"))
        first += _ids(with_ids([pk for pk, _ in exact]).filter(with_words(words)), order)
        first.sort(key=lambda pk: (pk, label_key(text)) not in exact)
    return FoundIds(total, first, _ids(rows.exclude(pk__in=among(first)), order))


def completions(domain: Domain, folded: str, limit: int) -> list[MatchingLabel]:
    """Return the labels that complete a folded text, the best keyphrase's first.

    Up to `limit` keyphrases that have this very label precede as many that hold its words. If a
    thesaurus fills those, as many free terms in use follow.
    """
    words = folded.split()[:MAX_WORDS]
    exact = Label.objects.filter(domain=domain, folded=folded).values("keyphrase")
    ids = list(_ids(KeyphraseSummary.objects.filter(pk__in=exact), "use")[:limit])
    completing = _completing(domain, folded, words)
    best = dict(completing.values_list("pk", "in_thesaurus")[:limit])
    ids += best
    if sum(best.values()) == limit:
        ids += completing.filter(in_thesaurus=False, uses__gt=0).values_list("pk", flat=True)[
            :limit
        ]
    is_short = len(folded) < SHORTEST_INFIX
    matching = Q(folded__startswith=folded) if is_short else _label_holding(words)
    labels = Label.objects.filter(matching, keyphrase__in=ids).order_by("pk")

    def rank(label: Any) -> tuple[int, ...]:
        foreign, own = bool(label.language), label.kind == LabelKind.PREFERRED
        begins = label.folded.startswith(folded)
        return ids.index(label.keyphrase), not own, foreign, not begins, len(label.folded)

    found = labels.values_list("keyphrase", "text", "language", "kind", "folded", named=True)
    return [MatchingLabel(*label[:3]) for label in sorted(found, key=rank)]


def misspelled(domain: Domain, folded: str) -> list[int]:
    """Return the keyphrases whose label is one slip from a folded text, after its first letter."""
    lengths = len(folded) - 1, len(folded) + 1
    alike = summaries_of(domain).filter(unlabelled=False, sort_key__startswith=folded[0])
    rows = alike.alias(length=Length("sort_key")).filter(length__range=lengths)
    labels = dict(rows.values_list("pk", "sort_key"))
    return [pk for *_, pk in extract(folded, labels, scorer=OSA.distance, score_cutoff=1)]


def _completing(domain: Domain, folded: str, words: Sequence[str]) -> QuerySet[KeyphraseSummary]:
    """Return the keyphrases that hold the words, a thesaurus's first.

    A label that begins with the text precedes one in which it begins a word, and then the rest.
    Ties go to the most used, and then to the shortest.
    """
    rows, beginning = summaries_of(domain), LABEL_START + spaced(folded)
    begins_label = Q(labels__contains=beginning)
    begins_word = Q(labels__contains=WORD_START + spaced(words[0]))
    from_beginning = Substr("labels", StrIndex("labels", Value(beginning)) + len(LABEL_START))
    length_of_begun = StrIndex(from_beginning, Value(LABEL_END))
    if len(folded) < SHORTEST_INFIX:
        return rows.filter(begins_label).order_by("-in_thesaurus", "-uses", length_of_begun, "pk")
    place = Case(When(begins_label, then=0), When(begins_word, then=1), default=2)
    length = Case(When(begins_label, then=length_of_begun), default=Length("sort_key"))
    return rows.filter(with_words(words)).order_by("-in_thesaurus", place, "-uses", length, "pk")


def with_words(words: Sequence[str]) -> Q:
    """Select the summaries of the keyphrases that have every word in one label."""
    in_any_label = Q(*(Q(labels__contains=spaced(word)) for word in words))
    if len(words) == 1:
        return in_any_label
    own_labels = Label.objects.filter(keyphrase=OuterRef("pk"))
    return in_any_label & Q(Exists(own_labels.filter(_label_holding(words))))


def _label_holding(words: Sequence[str]) -> Q:
    return Q(*(Q(folded__contains=word) for word in words))


def _ids(rows: QuerySet[KeyphraseSummary], order: str) -> QuerySet[KeyphraseSummary, int]:
    return rows.order_by(*_ORDERS[order]).values_list("pk", flat=True)
