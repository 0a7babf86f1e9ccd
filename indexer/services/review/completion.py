"""What the vocabulary offers for the words that an indexer has typed."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Case, Q, When
from django.db.models.functions import Length

from indexer.models import Domain, KeyphraseStatus, Label, StoredKeyphrase, StoredRecord
from indexer.services.suggestions.suggesting import similar_keyphrases
from indexer.services.vocabulary.indexing import count_of_uses
from indexer.services.vocabulary.keyphrases import in_vocabulary
from keyco.keyphrases import fold, label_key, tidy

LIMIT = 8
MAX_WORDS = 12
# Fewer letters than this are found in the middle of too many words to mean anything.
SHORTEST_INFIX = 3


@dataclass(frozen=True, slots=True)
class Offer:
    label: str
    keyphrase: int
    uses: int
    found_as: str
    """The synonym or former label that matched, if its own label did not."""
    notation: str
    """Or else its URI, where that is all that tells it from a homonym."""


@dataclass(frozen=True, slots=True)
class Completion:
    offers: list[Offer]
    new_phrase: str
    """The words as typed, if they may become a keyphrase."""
    certain: bool
    """The first offer alone has those words as its label, or else as a synonym."""
    likely: bool
    """The first offer is what the words spell or are about to, not a label that holds them."""


def complete(domain: Domain, typed: str, record: StoredRecord | None = None) -> Completion:
    """Return the keyphrases that are those words, then the close ones, then those holding them."""
    if not (folded := fold(typed).strip()):
        return Completion([], "", certain=False, likely=False)
    matches = _matches(domain, folded)
    same = [match for match in matches if fold(match[1]) == folded]
    same.sort(key=lambda match: label_key(match[1]) != label_key(typed))
    close = [(each.id, "") for each in similar_keyphrases(domain, typed) if each.id is not None]
    offers = _offers(domain, [*same, *close, *matches])
    exact = [offer for offer in offers if label_key(offer.label) == label_key(typed)]
    named = exact or [offer for offer in offers if label_key(offer.found_as) == label_key(typed)]
    offers = [*named, *(offer for offer in offers if offer not in named)]
    new_phrase = "" if exact or domain.closed else tidy(typed)
    meant = {pk for pk, _ in [*same, *close]}
    known_words = " ".join([record.folded if record else "", *(fold(text) for _, text in matches)])
    # A whole word may be all that is meant: "port" is not an unfinished "Portugal".
    if not re.search(rf"(?<!\w){re.escape(folded.split()[-1])}(?!\w)", known_words):
        meant |= {pk for pk, text in matches if _begins(text, typed)}
    likely = bool(named) or any(offer.keyphrase in meant for offer in offers[:1])
    return Completion(offers, new_phrase, certain=len(named) == 1, likely=likely)


def _begins(label: str, typed: str) -> bool:
    """Say whether a label begins with the words. Whoever types an accent means all of them."""
    spelling = fold if fold(typed) == label_key(typed) else label_key
    return spelling(label).startswith(spelling(typed))


def _matches(domain: Domain, folded: str) -> list[tuple[int, str]]:
    """Return the labels that hold every word: the nearer their start, the sooner."""
    words = folded.split()[:MAX_WORDS]
    starts_a_word = Q(folded__startswith=words[0])
    for separator in " '-(":
        starts_a_word |= Q(folded__contains=separator + words[0])
    labels = Label.objects.filter(*(Q(folded__contains=word) for word in words), domain=domain)
    if len(folded) < SHORTEST_INFIX:
        labels = labels.filter(folded__startswith=folded)
    ranked = labels.alias(
        closeness=Case(
            When(folded=folded, then=0),
            When(folded__startswith=folded, then=1),
            When(starts_a_word, then=2),
            default=3,
        ),
        uses=count_of_uses("keyphrase"),
    ).order_by("closeness", "-uses", Length("folded"), "id")
    # Several labels may lead to one keyphrase, or to one that cannot be offered.
    return list(ranked.values_list("keyphrase", "text")[: 5 * LIMIT])


def _offers(domain: Domain, matches: list[tuple[int, str]]) -> list[Offer]:
    present = in_vocabulary(StoredKeyphrase.objects.filter(pk__in={pk for pk, _ in matches}))
    counted = StoredKeyphrase.objects.annotate(uses=count_of_uses())
    rows = counted.in_bulk(present.values_list("pk", flat=True))
    while wanted := {pk for row in rows.values() for pk in _replacing(row)} - rows.keys():
        rows |= counted.in_bulk(wanted)
    refused = {
        KeyphraseStatus.DEPRECATED,
        KeyphraseStatus.REJECTED,
        *([KeyphraseStatus.PROPOSED] * domain.closed),
    }
    found: dict[int, str] = {}
    for pk, text in matches:
        reached = [pk] if pk in rows else []
        for row in map(rows.__getitem__, reached):
            reached += [each for each in _replacing(row) if each not in reached]
            if row.label and row.status not in refused:
                found.setdefault(row.pk, "" if text == row.label else text)
    best = [rows[pk] for pk in list(found)[:LIMIT]]
    return [Offer(row.label, row.pk, row.uses, found[row.pk], _mark(row, best)) for row in best]


def _replacing(row: StoredKeyphrase) -> list[int]:
    """Return its last successor, or each of several."""
    return [row.successor_id] if row.successor_id else row.successors


def _mark(row: StoredKeyphrase, others: Iterable[StoredKeyphrase]) -> str:
    homonym = any(other.label == row.label for other in others if other != row)
    return row.notation or (row.uri if homonym else "")
