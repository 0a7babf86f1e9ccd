"""pg_trgm's index, which PostgreSQL keeps up by itself once it is there.

It gives records in no order, and each one's text is read to make sure. So it also holds the blocks
of ids that a record lies in, and a search asks it for the newest blocks first.
"""

import logging
import re
from collections.abc import Sequence

from django.db import DatabaseError, connection
from django.db.models import Max

from indexer.models import Domain
from indexer.services.db.heartbeat import every
from indexer.services.db.selections import Newest

logger = logging.getLogger(__name__)

FIRST_WINDOW, GROWTH = 1024, 16
BLOCK_BITS = (8, 10, 12, 14, 16, 18, 20)
"""There are blocks of 2 ** bits ids for each. A block's key is 32 times its number, plus that."""

_INDEX = "trigrams_of_records"
# No other query has these expressions, so the planner, which sees no values, can't pick the index
# for a word without a trigram, or for a small domain.
_TEXT, _ID = "(folded || '')", "(upper(identifier) || '')"
_TRIGRAM = re.compile(r"[^\W_]{3}")
_LOCK = int.from_bytes(b"keyco-3g")
_may_ask_for_extension = every(3600)


def search(domain: Domain, terms: Sequence[str], id_part: str) -> Newest | None:
    """List the records with every term or that part of an id, if the index can help."""
    if not (any(map(_TRIGRAM.search, terms)) and _TRIGRAM.search(id_part) and _is_valid()):
        return None

    def between(start: int, end: int) -> list[int]:
        hits = _hits(terms, id_part, _blocks(start, end) if start else [])
        own = (pk for pk, owner in hits if owner == domain.pk and start <= pk < end)
        return sorted(own, reverse=True)

    def newest(below: int, count: int | None) -> list[int]:
        found: list[int] = []
        end = top = min(below, domain.records.aggregate(last=Max("pk", default=0))["last"] + 1)
        size = FIRST_WINDOW
        while count and 2 * size < end:
            found += between(end - size, end)
            if len(found) >= count:
                return found[:count]
            end -= size
            # What the rate so far calls for. After few hits that is a wild guess, so it is bounded.
            needed = (count - len(found)) * (top - end) // max(len(found), 1)
            size = max(FIRST_WINDOW, min(needed * 5 // 4, GROWTH * size))
        return (found + between(0, end))[:count]

    return newest


def _hits(terms: Sequence[str], id_part: str, blocks: list[int]) -> list[tuple[int, int]]:
    """Return the id and the domain of each record found, in these blocks if any are given.

    The query has no other condition, by which the planner might prefer another index.
    """
    like = connection.ops.prep_for_like_query
    *in_text, in_id = (f"%{like(each)}%" for each in (*terms, id_part))
    columns = (_TEXT if _TRIGRAM.search(term) else "folded" for term in terms)
    has_terms = " AND ".join(f"{column} LIKE %s" for column in columns)
    within, keys = (f"AND {_block_keys()} && %s::bigint[]", [blocks]) if blocks else ("", [])
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT id, domain_id FROM indexer_record WHERE {has_terms} {within} UNION "
            f"SELECT id, domain_id FROM indexer_record WHERE {_ID} LIKE upper(%s) {within}",
            [*in_text, *keys, in_id, *keys],
        )
        return list(cursor.fetchall())


def _blocks(start: int, end: int) -> list[int]:
    """Return the keys of a few blocks that cover the ids from `start` up to `end`."""
    bits = max((each for each in BLOCK_BITS if 2 << each <= end - start), default=BLOCK_BITS[0])
    return [32 * number + bits for number in range(start >> bits, ((end - 1) >> bits) + 1)]


def _block_keys() -> str:
    return f"(ARRAY[{', '.join(f'32 * (id >> {bits}) + {bits}' for bits in BLOCK_BITS)}])"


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
                    f"USING gin ({_TEXT} {schema}.gin_trgm_ops, {_ID} {schema}.gin_trgm_ops, "
                    f"{_block_keys()})"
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
