"""Sending records back to the queue. They keep their keyphrases and status until their review."""

from collections.abc import Iterable

from django.db.models import Count, Exists, OuterRef

from indexer.models import (
    Claim,
    Domain,
    RecordStatus,
    SendBack,
    SentBackRecord,
    StoredRecord,
)
from indexer.services.db.bulk import among, batches, insert_rows
from indexer.services.db.locking import ShortTransactions
from indexer.services.records.queued import (
    open_for_review,
    sent_back_rows,
    settle_queue,
)
from indexer.services.records.reading import of_domain
from keyco.messages import to_json


def send_back(domain: Domain, records: Iterable[int], username: str, reason: str) -> int:
    """Put records into the queue, by their rows' ids. Return how many this has sent back.

    A pending record is passed over, and so is one that is there for this reason already. The
    reason may be a `Message`, which each indexer then reads in their own language.
    """
    transactions, stored_reason = ShortTransactions(domain), to_json(reason)
    row, count = SendBack(domain=domain, username=username, reason=stored_reason), 0
    for batch in batches(sorted(set(records))):
        with transactions.begin():
            if not (new := _not_yet_sent(domain, batch, stored_reason)):
                continue
            row.save()
            rows = [(row.pk, domain.pk, pk) for pk in new]
            insert_rows(SentBackRecord, ["send_back_id", "domain_id", "record_id"], rows)
            count += len(new)
    return count


def _not_yet_sent(domain: Domain, records: list[int], reason: object) -> list[int]:
    """Return the domain's records among them that have keyphrases, and not yet this reason."""
    alike = {pk for pk, each in domain.send_backs.values_list("pk", "reason") if each == reason}
    sent = SentBackRecord.objects.filter(record__in=among(records))
    rows = sent.values_list("record", "send_back", "review")
    there = {pk for pk, each, review in rows if each in alike and review is None}
    with_keyphrases = StoredRecord.objects.exclude(status=RecordStatus.PENDING)
    return [pk for pk in of_domain(domain, with_keyphrases, records) if pk not in there]


def take_out(row: SendBack) -> int:
    """Withdraw a `SendBack` from the records that are still unreviewed, and return their number.

    One that was also sent back for another reason stays in the queue for that.
    """
    transactions = ShortTransactions(row.domain)
    unreviewed = row.records.filter(domain=row.domain, review=None)
    records = list(unreviewed.values_list("record", flat=True))
    for batch in batches(records):
        with transactions.begin():
            unreviewed.filter(record__in=among(batch)).delete()
            settle_queue(batch)
    still_open = StoredRecord.objects.filter(open_for_review(), pk=OuterRef("record"))
    Claim.objects.filter(~Exists(still_open), record__domain=row.domain).delete()
    return len(records)


def open_send_backs(domain: Domain) -> list[tuple[SendBack, int]]:
    """Return those that still keep records in the queue, latest first, each with their number."""
    unreviewed = SentBackRecord.objects.unreviewed().filter(domain=domain)
    counts = dict(unreviewed.values_list("send_back").annotate(count=Count("*")))
    latest_first = domain.send_backs.order_by("-id")
    return [(each, counts[each.pk]) for each in latest_first if each.pk in counts]


def reasons_for(record: StoredRecord) -> list[SendBack]:
    """Return those that keep a record in the queue, oldest first."""
    if record.status == RecordStatus.PENDING:
        return []
    rows = sent_back_rows(record).select_related("send_back").order_by("pk")
    return [row.send_back for row in rows]
