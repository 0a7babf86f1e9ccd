"""Sources that have come back from the catalogue, with keyphrases that keyco had given them.

An export leaves a pending record's source alone, and every record's uncontrolled keywords. What
keyco had put there itself must go all the same, once it is taken back.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any

from django.db.models import F

from indexer.models import RecordEdit, RecordStatus, Review, StoredRecord
from indexer.services.db.bulk import among, batches
from indexer.services.records.snapshots import decoded_source
from indexer.services.vocabulary.names import redirected
from indexer.services.vocabulary.values import exported_keyphrases
from keyco.keyphrases import label_key


def emptied_records(records: Collection[int]) -> set[str]:
    """Return the ids of records without people's keyphrases whose sources are to lose theirs."""
    bare = StoredRecord.objects.indexed().filter(indexing=None).values_list("identifier", flat=True)
    returned = _returns(records, "record__identifier", "record__status")
    return {
        *(each for batch in batches(records) for each in bare.filter(pk__in=among(batch))),
        *(identifier for identifier, status in returned if status != RecordStatus.INDEXED),
    }


def given_keywords(records: Collection[int]) -> dict[str, set[str]]:
    """Return, by id, the keys of the labels that reviews gave a MARC record which came back.

    One that it had as an uncontrolled keyword before is its own, and is left out.
    """
    first: dict[int, tuple[str, Any]] = {}
    for pk, identifier, source in _returns(
        records, "record", "record__identifier", "before__source"
    ):
        first.setdefault(pk, (identifier, source))
    if not (chosen := _chosen_labels(first)):
        return {}
    # Only then is pymarc loaded.
    from keyco.formats.marc.write_back import uncontrolled_keywords

    return {
        identifier: chosen[pk] - uncontrolled_keywords(decoded_source(source))
        for pk, (identifier, source) in first.items()
        if pk in chosen
    }


def _returns(records: Collection[int], *fields: str) -> Iterator[tuple[Any, ...]]:
    """Yield the edits that replaced a source after keyco had changed its record, oldest first."""
    edits = RecordEdit.objects.filter(
        made_at__gt=F("record__changed__first_changed_at"), before__has_key="source"
    )
    for batch in batches(records):
        yield from edits.filter(record__in=among(batch)).values_list(*fields)


def _chosen_labels(records: Collection[int]) -> defaultdict[int, set[str]]:
    """Return the keys of all labels under which each record's reviews may have gone out."""
    reviews = Review.objects.values_list("record", "chosen")
    entries = [
        (record, entry)
        for batch in batches(records)
        for record, chosen in reviews.filter(record__in=among(batch))
        for entry in chosen
    ]
    shown = redirected({entry["keyphrase"] for _, entry in entries})
    keyphrases = exported_keyphrases(set(shown.values()))
    keys = defaultdict(set)
    for record, entry in entries:
        keys[record].add(label_key(entry["label"]))
        if now := keyphrases.get(shown.get(entry["keyphrase"], 0)):
            keys[record].update(map(label_key, (now.label, *now.synonyms)))
    return keys
