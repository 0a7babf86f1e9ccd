"""Indexing that was decided in another tool, and sent through the API.

Each decision is stored as a review by its sender, so it has a history and can be undone.
"""

from collections.abc import Sequence
from dataclasses import asdict, replace

from django.contrib.auth.models import User

import keyco.records
from indexer.models import Domain, Draft, Keyphrase, Record
from indexer.services.bulk import batches
from indexer.services.choices import Choice
from indexer.services.keyphrases import find_acceptable, resolve
from indexer.services.locking import Turns
from indexer.services.records import add_record
from indexer.services.reviews import finish

_PER_TRANSACTION = 5


def learn_records(domain: Domain, user: User, records: Sequence[keyco.records.Record]) -> None:
    """Index the records, which are recognised by their text. A refusal comes before any change."""
    for keyphrase in dict.fromkeys(each for record in records for each in record.keyphrases):
        find_acceptable(domain, keyphrase)
    turns = Turns(domain)
    for batch in batches(records, _PER_TRANSACTION):
        with turns.take():
            for record in batch:
                _learn(domain, user, record)


def _learn(domain: Domain, user: User, record: keyco.records.Record) -> None:
    row = Record.objects.filter(domain=domain, digest=record.digest).order_by("pk").first()
    row = row or add_record(domain, replace(record, keyphrases=()))
    keyphrases = resolve(domain, record.keyphrases, status=Keyphrase.Status.PROPOSED)
    if {each.pk for each in keyphrases} != set(row.indexing.values_list("keyphrase", flat=True)):
        choices = [asdict(Choice(str(each), each.pk)) for each in dict.fromkeys(keyphrases)]
        finish(Draft(record=row, user=user, version=row.version, choices=choices))
