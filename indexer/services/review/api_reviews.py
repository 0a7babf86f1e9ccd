"""Indexing that was decided in another tool, and sent through the API.

Each decision is stored as a review by its sender, so it has a history and can be undone.
"""

from collections.abc import Sequence
from dataclasses import asdict, replace

from django.contrib.auth.models import User

from indexer.models import Domain, Draft, KeyphraseStatus, StoredRecord
from indexer.services.db.bulk import batches
from indexer.services.db.locking import ShortTransactions
from indexer.services.records.writing import add_record
from indexer.services.review.choices import Choice
from indexer.services.review.finishing import finish
from indexer.services.vocabulary.keyphrases import find_acceptable, resolve
from keyco.records import Record

_PER_TRANSACTION = 5


def learn_records(domain: Domain, user: User, records: Sequence[Record]) -> None:
    """Index the records, which are recognised by their text. A refusal comes before any change."""
    for keyphrase in dict.fromkeys(each for record in records for each in record.keyphrases):
        find_acceptable(domain, keyphrase)
    transactions = ShortTransactions(domain)
    for batch in batches(records, _PER_TRANSACTION):
        with transactions.begin():
            for record in batch:
                _learn(domain, user, record)


def _learn(domain: Domain, user: User, record: Record) -> None:
    row = StoredRecord.objects.filter(domain=domain, digest=record.digest).order_by("pk").first()
    row = row or add_record(domain, replace(record, keyphrases=()))
    keyphrases = resolve(domain, record.keyphrases, status=KeyphraseStatus.PROPOSED)
    if {each.pk for each in keyphrases} != set(row.indexing.values_list("keyphrase", flat=True)):
        choices = [asdict(Choice(str(each), each.pk)) for each in dict.fromkeys(keyphrases)]
        finish(Draft(record=row, user=user, version=row.version, choices=choices))
