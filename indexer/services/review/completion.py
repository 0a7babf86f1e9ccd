"""What the vocabulary offers for the words that an indexer has typed."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from django.db.models import F

from indexer.models import Domain, StoredKeyphrase, StoredRecord
from indexer.services.suggestions.suggesting import similar_keyphrases
from indexer.services.vocabulary.choosing import is_offered
from indexer.services.vocabulary.keyphrases import in_vocabulary
from indexer.services.vocabulary.searching import SHORTEST_INFIX, completions, misspelled
from keyco.keyphrases import Keyphrase, fold, label_key, tidy

LIMIT = 8
_SHORTEST_MISSPELLING = 5


@dataclass(frozen=True, slots=True)
class Offer:
    keyphrase: StoredKeyphrase
    uses: int
    found_as: str
    """The synonym or former label that matched, if its own label did not."""
    notation: str
    """Its notation, or its URI if nothing else tells it from a homonym."""

    @property
    def label(self) -> str:
        return self.keyphrase.label


@dataclass(frozen=True, slots=True)
class Completion:
    offers: list[Offer]
    new_phrase: str
    """The words as typed, if they may become a keyphrase."""
    likely: Offer | None = None
    """What the words spell or are about to, rather than a label that only holds them."""
    certain: bool = False
    """The words are its label or else its synonym, and can mean nothing else."""

    @property
    def likeliest_first(self) -> list[Offer]:
        return sorted(self.offers, key=lambda offer: offer != self.likely)


def complete(domain: Domain, typed: str, record: StoredRecord | None = None) -> Completion:
    """Return the keyphrases that are those words, then the close ones, then those holding them.

    Those of a thesaurus come before all others.
    """
    if not (folded := fold(typed).strip()):
        return Completion([], "")
    # Some keyphrases can't be offered, and others lead to one successor.
    found = completions(domain, folded, 5 * LIMIT)
    # Labels in other languages than the domain's and the record's are only listed: "pain" is bread.
    languages = {"", record.text_language if record else ""}
    matches = [(pk, text) for pk, text, language in found if language in languages]
    same = [match for match in matches if fold(match[1]) == folded]
    same.sort(key=lambda match: label_key(match[1]) != label_key(typed))
    close = [
        (each.id, _closest_label(each, folded))
        for each in similar_keyphrases(domain, typed)
        if each.id is not None
    ]
    offers = _offers(domain, [*same, *close, *matches, *((pk, text) for pk, text, _ in found)])
    if not offers and len(folded) >= _SHORTEST_MISSPELLING:
        offers = _offers(domain, [(pk, "") for pk in misspelled(domain, folded)])

    def offers_of(some: Sequence[tuple[int, str]]) -> list[Offer]:
        """Return their offers, or their successors', which are found as the same labels."""
        ids, texts = {pk for pk, _ in some}, {text for _, text in some}
        return [each for each in offers if each.keyphrase.pk in ids or each.found_as in texts]

    exact = [offer for offer in offers if label_key(offer.label) == label_key(typed)]
    named = exact or [
        each for each in offers_of(same) if label_key(each.found_as) == label_key(typed)
    ]
    near = sorted(
        _thesaurus_first(offers_of([*same, *close])), key=lambda each: bool(each.found_as)
    )
    meant = [*_thesaurus_first(named), *near]
    # Two letters may well be a word, such as "os", and begin too many labels to pick one.
    long_enough = len(folded) >= SHORTEST_INFIX or domain.is_closed
    if not meant and long_enough and not _ends_in_whole_word(folded, matches, record):
        begun = _thesaurus_first(offers_of([each for each in matches if _begins(each[1], typed)]))
        meant = sorted(begun, key=lambda each: (not _begins(each.label, typed), not each.uses))[:1]
    return Completion(
        _listed(meant, offers),
        new_phrase="" if exact or domain.is_closed else tidy(typed),
        likely=meant[0] if meant else None,
        certain=len(named) == 1,
    )


def _listed(meant: Sequence[Offer], offers: Sequence[Offer]) -> list[Offer]:
    """Return as many as there is room for. A thesaurus leaves half of it to free terms in use."""
    concepts = [each for each in offers if each.keyphrase.in_thesaurus]
    used = [each for each in offers if each.uses and not each.keyphrase.in_thesaurus]
    wanted = [*meant, *concepts[: LIMIT // 2], *used[: LIMIT // 2], *concepts, *offers]
    return _thesaurus_first([*dict.fromkeys(wanted)][:LIMIT])


def _closest_label(keyphrase: Keyphrase, folded: str) -> str:
    labels = keyphrase.label, *keyphrase.synonyms
    return max(labels, key=lambda label: SequenceMatcher(None, fold(label), folded).ratio())


def _thesaurus_first(offers: Iterable[Offer]) -> list[Offer]:
    return sorted(offers, key=lambda offer: not offer.keyphrase.in_thesaurus)


def _ends_in_whole_word(
    folded: str, matches: Iterable[tuple[int, str]], record: StoredRecord | None
) -> bool:
    """A word of the text or of a label may be all that is meant: "port" is not "Portugal"."""
    known = " ".join([record.folded if record else "", *(fold(text) for _, text in matches)])
    return bool(re.search(rf"(?<!\w){re.escape(folded.split()[-1])}(?![\w-])", known))


def _begins(label: str, typed: str) -> bool:
    """Say whether a label begins with the words. Whoever types an accent means all of them."""
    spelling = fold if fold(typed) == label_key(typed) else label_key
    return spelling(label).startswith(spelling(typed))


def _offers(domain: Domain, matches: list[tuple[int, str]]) -> list[Offer]:
    present = in_vocabulary(StoredKeyphrase.objects.filter(pk__in={pk for pk, _ in matches}))
    counted = StoredKeyphrase.objects.annotate(uses=F("summary__uses"))
    rows = counted.in_bulk(present.values_list("pk", flat=True))
    while wanted := {pk for row in rows.values() for pk in _successor_ids(row)} - rows.keys():
        rows |= counted.in_bulk(wanted)
    found: dict[int, str] = {}
    for pk, text in matches:
        reached = [pk] if pk in rows else []
        for row in map(rows.__getitem__, reached):
            reached += [each for each in _successor_ids(row) if each not in reached]
            if is_offered(domain, row):
                found.setdefault(row.pk, "" if text == row.label else text)
    offered = [rows[pk] for pk in found]
    return [Offer(row, row.uses, found[row.pk], _qualifier(row, offered)) for row in offered]


def _successor_ids(row: StoredKeyphrase) -> list[int]:
    """Return its last successor, or each of several."""
    return [row.successor_id] if row.successor_id else row.successors


def _qualifier(row: StoredKeyphrase, others: Iterable[StoredKeyphrase]) -> str:
    """Return its notation or, if it has none and another has its label, its URI."""
    homonym = any(other.label == row.label for other in others if other != row)
    return row.notation or (row.uri if homonym else "")
