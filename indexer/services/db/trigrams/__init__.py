"""Finding words in records' texts and ids, through the database's trigram index.

Indexing a text costs more than importing it, so a worker makes the index afterwards. It is no part
of the migrations or of a backup, and a search finds the same records with it and without it.
"""

from collections.abc import Sequence

from django.db import connection
from django.db.models import Q

from indexer.models import Domain
from indexer.services.db.selections import Access, RecordSelection, of_records
from indexer.services.db.trigrams import postgresql, sqlite

MIN_RECORDS = 10_000
"""A smaller domain is read in some 20 ms."""


def holding(domain: Domain, terms: Sequence[str], id_part: str) -> RecordSelection:
    """Select the domain's records whose folded text holds every term, or whose id that part."""
    condition = Q(*(Q(folded__contains=term) for term in terms)) | Q(identifier__icontains=id_part)
    scan = of_records(domain, condition, Access.SCANNED)
    if not is_large(domain):
        return scan
    if connection.vendor == "sqlite":
        newest = sqlite.search(domain, terms, id_part, condition)
    else:
        newest = postgresql.search(domain, terms, id_part)
    return RecordSelection(newest, scan.among, Access.ORDERED) if newest else scan


def update_index() -> None:
    """Index what is not indexed yet, once a domain is large. It gives way to any import."""
    if not any(map(is_large, Domain.objects.all())):
        return
    if connection.vendor == "sqlite":
        while not _is_importing() and sqlite.extend_index():
            pass
    elif not _is_importing():
        postgresql.create_index()


def _is_importing() -> bool:
    return any(each.importing for each in Domain.objects.all())


def is_large(domain: Domain) -> bool:
    return bool(domain.records.values("domain")[MIN_RECORDS - 1 : MIN_RECORDS])
