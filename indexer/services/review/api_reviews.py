"""Indexing that was decided in another tool, and sent through the API.

Each decision is stored as a review by its sender, so it has a history and can be undone.
"""

from collections.abc import Sequence
from dataclasses import asdict, replace

from django.contrib.auth.models import User

from indexer.models import Domain, Draft, Indexing, StoredRecord
from indexer.services.db.bulk import batches
from indexer.services.db.locking import ShortTransactions
from indexer.services.records.contents import content_of
from indexer.services.records.editing import correct_record
from indexer.services.records.recognising import find_record, updated_content
from indexer.services.records.writing import add_record
from indexer.services.review.choices import Choice
from indexer.services.review.finishing import finish
from indexer.services.review.trainees import is_trainee
from indexer.services.vocabulary.choosing import find_choosable, resolve
from keyco.errors import KeycoError
from keyco.keyphrases import Keyphrase
from keyco.records import Record

_PER_TRANSACTION = 5


class TraineeError(KeycoError):
    """A trainee has asked for what only an indexer may do."""


def learn_records(domain: Domain, user: User, records: Sequence[Record]) -> None:
    """Index records, known by their id or else by their text. A refusal comes before any change."""
    if is_trainee(user, domain):
        raise TraineeError("A trainee's indexing needs approval: do it on the review page.")
    _validate(domain, records)
    transactions = ShortTransactions(domain)
    for batch in batches(records, _PER_TRANSACTION):
        with transactions.begin():
            for record in batch:
                _learn(domain, user, record)


def _validate(domain: Domain, records: Sequence[Record]) -> None:
    """Raise what storing them, one after the other, would raise."""
    contents: dict[str, Record] = {}
    for record in records:
        row = find_record(domain, record)
        _choosable(domain, record, row)
        identifier = row.identifier if row else record.id or record.digest
        stored = contents.get(identifier, content_of(row) if row else None)
        content = updated_content(stored, record, domain.language)
        contents[content.id] = content


def _choosable(domain: Domain, record: Record, row: StoredRecord | None) -> list[Keyphrase]:
    """Return the record's keyphrases, with the last successor in place of a deprecated one."""
    carried = set(row.indexing.values_list("keyphrase", flat=True)) if row else set()
    found = {each: find_choosable(domain, each, carried) for each in record.keyphrases}
    return [replace(each, id=known.pk) if known else each for each, known in found.items()]


def _learn(domain: Domain, user: User, record: Record) -> None:
    row = find_record(domain, record)
    content = updated_content(content_of(row) if row else None, record, domain.language)
    if row:
        correct_record(row, content, user.get_username())
    else:
        row = add_record(domain, content)
    keyphrases = resolve(domain, _choosable(domain, record, row), proposed=True)
    carried = Indexing.objects.by_people().filter(record=row).values_list("keyphrase", flat=True)
    if {each.pk for each in keyphrases} != set(carried):
        choices = [asdict(Choice(str(each), each.pk)) for each in dict.fromkeys(keyphrases)]
        finish(Draft(record=row, user=user, version=row.version, choices=choices))
