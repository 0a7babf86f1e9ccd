"""Finding words in records' texts and ids, through the database's trigram index.

Indexing a text costs more than importing it, so a worker makes the index afterwards. It is no part
of the migrations or of a backup, and a search finds the same records with it and without it.
"""

from collections.abc import Sequence

from django.db import connection
from django.db.models import Q, QuerySet

from indexer.models import Domain, StoredRecord
from indexer.services.db.trigrams import postgresql, sqlite

MIN_RECORDS = 10_000
"""A smaller domain is read in some 20 ms."""


def holding(domain: Domain, terms: Sequence[str], id_part: str) -> Q:
    """Select the domain's records whose folded text holds every term, or whose id that part."""
    scan = Q(*(Q(folded__contains=term) for term in terms)) | Q(identifier__icontains=id_part)
    if not _is_large(domain.records.all()):
        return scan
    if connection.vendor == "sqlite":
        return sqlite.holding(domain, terms, id_part, scan)
    return postgresql.holding(terms, id_part, scan)


def update_index() -> None:
    """Index what is not indexed yet, once a domain is large. It gives way to any import."""
    if not any(_is_large(each.records.all()) for each in Domain.objects.all()):
        return
    if connection.vendor == "sqlite":
        while not _is_importing() and sqlite.extend_index():
            pass
    elif not _is_importing():
        postgresql.create_index()


def _is_importing() -> bool:
    return any(each.importing for each in Domain.objects.all())


def _is_large(records: QuerySet[StoredRecord]) -> bool:
    return bool(records.values("domain")[MIN_RECORDS - 1 : MIN_RECORDS])
