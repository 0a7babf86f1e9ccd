"""A record's suggestions as an indexer reads them: the model's reasons and the vocabulary's."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q

import keyco.explanations.reasons
from indexer.models import Domain, Relation, StoredKeyphrase, StoredRecord
from indexer.services.review.choices import choice_key
from indexer.services.suggestions.live_models import domain_model
from keyco.records import Record
from keyco.suggestions import Explanation, Reasons, Span, Suggestion, Vertex

USUAL_LENGTHS = (10, 5)
LONGER_LENGTHS = (25, 12)
MAX_SENTENCE_LENGTH = 400
MAX_RELATIVES = 12


@dataclass(frozen=True, slots=True)
class Relatives:
    note: str = ""
    broader: Sequence[str] = ()
    narrower: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Explained:
    key: str
    reasons: Reasons
    quote: tuple[str, str, str] | None
    """The sentence that holds it: what comes before it, itself, and what follows."""
    similar_records: list[StoredRecord]
    relatives: Relatives


def key_of(item: Suggestion | Vertex) -> str:
    return choice_key(item.label, item.keyphrase.id if item.keyphrase else None)


def explain(domain: Domain, record: Record, method: str, *, more: bool = False) -> Explanation:
    """Return the two lists. A closed domain gives the extracted phrases' room to its keyphrases."""
    assigned, extracted = LONGER_LENGTHS if more else USUAL_LENGTHS
    if domain.closed:
        assigned, extracted = assigned + extracted, 0
    with domain_model(domain) as model:
        return keyco.explanations.reasons.explain(
            model,
            record,
            method=method,
            assigned=assigned,
            extracted=extracted,
            leave_out=record.id,
        )


def explained(domain: Domain, text: str, all_reasons: Sequence[Reasons]) -> list[Explained]:
    """Add to the reasons what the database knows, in three queries."""
    identifiers = {each.record_id for reasons in all_reasons for each in reasons.neighbours}
    rows = domain.records.filter(identifier__in=identifiers).only("identifier", "title", "domain")
    records = {row.identifier: row for row in rows}
    keyphrases = [reasons.suggestion.keyphrase for reasons in all_reasons]
    relatives = _relatives([each.id for each in keyphrases if each and each.id is not None])
    return [
        Explained(
            key_of(reasons.suggestion),
            reasons,
            _quote(text, reasons.sentence, reasons.suggestion.spans),
            [records[each.record_id] for each in reasons.neighbours if each.record_id in records],
            relatives.get(keyphrase.id if keyphrase else None, Relatives()),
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


def _relatives(ids: Sequence[int]) -> dict[int | None, Relatives]:
    broader, narrower = defaultdict(list), defaultdict(list)
    links = Relation.objects.filter(Q(source__in=ids) | Q(target__in=ids), kind="broader")
    for source, source_label, target, target_label in links.order_by("id").values_list(
        "source", "source__label", "target", "target__label"
    ):
        broader[source].append(target_label)
        narrower[target].append(source_label)
    return {
        pk: Relatives(note, _few(broader[pk]), _few(narrower[pk]))
        for pk, note in StoredKeyphrase.objects.filter(pk__in=ids).values_list("pk", "note")
    }


def _few(labels: list[str]) -> list[str]:
    labels = sorted(filter(None, labels))
    return labels if len(labels) <= MAX_RELATIVES else [*labels[:MAX_RELATIVES], "…"]
