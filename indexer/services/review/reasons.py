"""A record's suggestions as an indexer reads them: the model's reasons and the vocabulary's."""

from collections.abc import Sequence
from dataclasses import dataclass

import keyco.explanations.reasons
from indexer.models import Domain, StoredKeyphrase, StoredRecord
from indexer.services.review.choices import choice_key
from indexer.services.suggestions.live_models import domain_model
from indexer.services.vocabulary.relations import relatives
from keyco.methods import uses_encoder
from keyco.records import Record
from keyco.suggestions import Explanation, Reasons, Span, Suggestion, Vertex

USUAL_LENGTHS = (10, 5)
LONGER_LENGTHS = (25, 12)
THRESHOLDS = (0.05, 0.02)
"""Below these a keyphrase and a phrase are padding, which only the longer lists hold.

Where indexers seldom add a keyphrase, even a text's best new phrase is unlikely.
"""
MAX_SENTENCE_LENGTH = 400
MAX_RELATIVES = 12
_SHOWN = "identifier", "title", "domain", "language", "identified_language"


@dataclass(frozen=True, slots=True)
class Relatives:
    broader: Sequence[str] = ()
    narrower: Sequence[str] = ()
    related: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Explained:
    key: str
    reasons: Reasons
    quote: tuple[str, str, str] | None
    """The sentence that holds it: what comes before it, itself, and what follows."""
    similar_records: list[StoredRecord]
    keyphrase: StoredKeyphrase | None
    relatives: Relatives


def key_of(item: Suggestion | Vertex) -> str:
    return choice_key(item.label, item.keyphrase.id if item.keyphrase else None)


def explain(domain: Domain, record: Record, method: str, *, more: bool = False) -> Explanation:
    """Return the two lists. A closed domain gives the extracted phrases' room to its keyphrases.

    A server that has no model yet raises `ModelNotReady`.
    """
    assigned, extracted = LONGER_LENGTHS if more else USUAL_LENGTHS
    if domain.is_closed:
        assigned, extracted = assigned + extracted, 0
    embedded = [record] if uses_encoder(method) else []
    with domain_model(domain, embedded, asked=[record], wait=False) as model:
        return keyco.explanations.reasons.explain(
            model,
            record,
            method=method,
            assigned=assigned,
            extracted=extracted,
            leave_out=record.id,
            thresholds=(0, 0) if more else THRESHOLDS,
        )


def with_details(domain: Domain, text: str, all_reasons: Sequence[Reasons]) -> list[Explained]:
    """Add to the reasons what the database knows, in a fixed number of queries."""
    identifiers = {each.record_id for reasons in all_reasons for each in reasons.neighbours}
    rows = domain.records.filter(identifier__in=identifiers).only(*_SHOWN)
    records = {row.identifier: row for row in rows}
    keyphrases = [reasons.suggestion.keyphrase for reasons in all_reasons]
    near = _relatives([each.id for each in keyphrases if each and each.id is not None])
    return [
        Explained(
            key_of(reasons.suggestion),
            reasons,
            _quote(text, reasons.sentence, reasons.suggestion.spans),
            [records[each.record_id] for each in reasons.neighbours if each.record_id in records],
            *near.get(keyphrase.id if keyphrase else None, (None, Relatives())),
        )
        for reasons, keyphrase in zip(all_reasons, keyphrases, strict=True)
    ]


def _quote(text: str, sentence: Span | None, spans: Sequence[Span]) -> tuple[str, str, str] | None:
    if sentence is None:
        return None
    first, last = sentence
    start, end = next((span for span in spans if first <= span[0] < last), (first, first))
    before, after = text[first:start], text[end:last]
    half = MAX_SENTENCE_LENGTH // 2
    return (
        before if len(before) <= half else "…" + before[-half:],
        text[start:end],
        after if len(after) <= half else after[:half] + "…",
    )


def _relatives(ids: Sequence[int]) -> dict[int | None, tuple[StoredKeyphrase, Relatives]]:
    links = relatives(ids)
    near = {other for each in links.values() for other in each.all()}
    rows = StoredKeyphrase.objects.only("label", "note", "thesaurus", "type").in_bulk([*ids, *near])

    def few(others: set[int]) -> list[str]:
        return _few([rows[other].label for other in others])

    return {
        pk: (rows[pk], Relatives(few(each.broader), few(each.narrower), few(each.related)))
        for pk, each in ((pk, links[pk]) for pk in ids)
    }


def _few(labels: list[str]) -> list[str]:
    labels = sorted(filter(None, labels))
    return labels if len(labels) <= MAX_RELATIVES else [*labels[:MAX_RELATIVES], "…"]
