"""pg_trgm's index, which PostgreSQL keeps up by itself once it is there."""

import logging
import re
from collections.abc import Sequence

from django.db import DatabaseError, connection
from django.db.models import BooleanField, Q
from django.db.models.expressions import RawSQL

from indexer.services.db.heartbeat import every

logger = logging.getLogger(__name__)

_INDEX = "trigrams_of_records"
# No other query has these expressions, so the planner, which sees no values, can't pick the index
# for a word without a trigram, or for a small domain.
_TEXT, _ID = "(folded || '')", "(upper(identifier) || '')"
_TRIGRAM = re.compile(r"[^\W_]{3}")
_LOCK = int.from_bytes(b"keyco-3g")
_may_ask_for_extension = every(3600)


def search(terms: Sequence[str], id_part: str) -> Q | None:
    """Select the records with every term or that part of an id, if the index can."""
    if not (any(map(_TRIGRAM.search, terms)) and _TRIGRAM.search(id_part) and _is_valid()):
        return None
    columns = (_TEXT if _TRIGRAM.search(term) else "folded" for term in terms)
    in_text = " AND ".join(f"{column} LIKE %s" for column in columns)
    # As an array, it is read once, and not planned together with the outer query.
    found = RawSQL(
        "indexer_record.id = ANY(ARRAY(SELECT id FROM indexer_record "
        f"WHERE {in_text} OR {_ID} LIKE upper(%s)))",
        [f"%{connection.ops.prep_for_like_query(each)}%" for each in (*terms, id_part)],
        output_field=BooleanField(),
    )
    return Q(found)


def create_index() -> None:
    """Create it without stopping writers. What a stopped worker has left is made again."""
    if _is_valid() or not (schema := _extension_schema()):
        return
    if not _value(f"SELECT pg_try_advisory_lock({_LOCK})"):
        return
    with connection.cursor() as cursor:
        try:
            if not _is_valid():
                cursor.execute(f"DROP INDEX CONCURRENTLY IF EXISTS {_INDEX}")
                cursor.execute(
                    f"CREATE INDEX CONCURRENTLY {_INDEX} ON indexer_record "
                    f"USING gin ({_TEXT} {schema}.gin_trgm_ops, {_ID} {schema}.gin_trgm_ops)"
                )
        finally:
            cursor.execute(f"SELECT pg_advisory_unlock({_LOCK})")


def _extension_schema() -> object:
    """Return the quoted name of pg_trgm's schema. Nothing, if keyco's user can't create it."""
    query = "SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'pg_trgm'"
    if not _value(query) and _may_ask_for_extension():
        try:
            with connection.cursor() as cursor:
                cursor.execute("CREATE EXTENSION IF NOT EXISTS pg_trgm")
        except DatabaseError as error:
            logger.warning(
                "Searches by words read every text, until the database's owner runs "
                "`CREATE EXTENSION pg_trgm` in it (%s).",
                str(error).partition("\n")[0],
            )
    return _value(query)


def _is_valid() -> bool:
    return bool(
        _value(f"SELECT indisvalid FROM pg_index WHERE indexrelid = to_regclass('{_INDEX}')")
    )


def _value(query: str) -> object:
    with connection.cursor() as cursor:
        cursor.execute(query)
        return row[0] if (row := cursor.fetchone()) else None
