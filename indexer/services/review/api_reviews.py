"""Indexing that was decided in another tool, and sent through the API.

Each decision is stored as a review by its sender, so it has a history and can be undone.
"""

from collections.abc import Sequence
from dataclasses import asdict, replace

from django.contrib.auth.models import User

from indexer.models import Domain, Draft, StoredRecord
from indexer.services.db.bulk import batches
from indexer.services.db.locking import ShortTransactions
from indexer.services.records.writing import add_record
from indexer.services.review.choices import Choice
from indexer.services.review.finishing import finish
from indexer.services.vocabulary.choosing import find_choosable, resolve
from keyco.keyphrases import Keyphrase
from keyco.records import Record

_PER_TRANSACTION = 5


def learn_records(domain: Domain, user: User, records: Sequence[Record]) -> None:
    """Index the records, which are recognised by their text. A refusal comes before any change."""
    for record in records:
        _choosable(domain, record, _stored(domain, record))
    transactions = ShortTransactions(domain)
    for batch in batches(records, _PER_TRANSACTION):
        with transactions.begin():
            for record in batch:
                _learn(domain, user, record)


def _stored(domain: Domain, record: Record) -> StoredRecord | None:
    return StoredRecord.objects.filter(domain=domain, digest=record.digest).order_by("pk").first()


def _choosable(domain: Domain, record: Record, row: StoredRecord | None) -> list[Keyphrase]:
    """Return the record's keyphrases, with the last successor in place of a deprecated one."""
    carried = set(row.indexing.values_list("keyphrase", flat=True)) if row else set()
    found = {each: find_choosable(domain, each, carried) for each in record.keyphrases}
    return [replace(each, id=known.pk) if known else each for each, known in found.items()]


def _learn(domain: Domain, user: User, record: Record) -> None:
    row = _stored(domain, record) or add_record(domain, replace(record, keyphrases=()))
    keyphrases = resolve(domain, _choosable(domain, record, row), proposed=True)
    if {each.pk for each in keyphrases} != set(row.indexing.values_list("keyphrase", flat=True)):
        choices = [asdict(Choice(str(each), each.pk)) for each in dict.fromkeys(keyphrases)]
        finish(Draft(record=row, user=user, version=row.version, choices=choices))
