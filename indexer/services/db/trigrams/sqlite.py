"""FTS5's trigram index. It has each trigram's positions, so it finds a term without the texts.

It covers the records up to one id, and a trigger follows their edits. Later ones are scanned. A
deleted record is only a row id that matches nothing, until `empty_index` erases it.
"""

import sqlite3
from collections.abc import Sequence

from django.db import connection, transaction
from django.db.models import Q
from django.db.models.expressions import RawSQL

from indexer.models import Domain, RecordStatus
from indexer.services.db.storage_faults import require_room

CHARACTERS_PER_TRANSACTION = 500_000
_LONGEST_PHRASE = 40
_TABLES = {"trigrams_of_text": "folded", "trigrams_of_id": "identifier"}
_LAST_ID = "(SELECT last_id FROM trigrams_progress)"
_TRIGGER = "trigrams_follow_edits"


def holding(domain: Domain, terms: Sequence[str], id_part: str, scan: Q) -> Q:
    """Return what selects the same records as `scan`."""
    long_enough = [term for term in terms if len(term) >= 3]
    if not (long_enough and len(id_part) >= 3 and _is_kept_up()):
        return scan
    later = domain.records.filter(
        scan, status__in=RecordStatus.values, pk__gt=RawSQL(_LAST_ID, [])
    ).values("pk")
    scanning, parameters = later.query.sql_with_params()
    matching = (f"SELECT rowid FROM {table} WHERE {table} MATCH %s" for table in _TABLES)
    queries = " ".join(map(_phrase, long_enough)), _phrase(id_part)
    found = Q(pk__in=RawSQL(" UNION ALL ".join([*matching, scanning]), [*queries, *parameters]))
    is_exact = all(3 <= len(each) <= _LONGEST_PHRASE for each in (*terms, id_part))
    return found if is_exact else found & scan


def _phrase(term: str) -> str:
    """Lower the ASCII letters alone, as `lower` does in the index and LIKE in a scan."""
    lowered = term[:_LONGEST_PHRASE].encode().lower().decode()
    return '"' + lowered.replace('"', '""') + '"'


def extend_index() -> bool:
    """Index the next few records, and say whether there were any."""
    if sqlite3.sqlite_version_info < (3, 34):  # It has no trigram tokenizer.
        return False
    if not _is_kept_up():
        _start_anew()
    if behind := _is_behind():
        _index_next_records()
    return behind


def empty_index() -> None:
    """Call this before a VACUUM. FTS5 would keep a deleted text's trigrams until it next merges."""
    if _exists("trigrams_progress"):
        with transaction.atomic(), connection.cursor() as cursor:
            # Zeroing the freed pages would write the whole index to the log.
            cursor.execute("PRAGMA secure_delete=FAST")
            try:
                for table in _TABLES:
                    cursor.execute(f"INSERT INTO {table} ({table}) VALUES ('delete-all')")
                cursor.execute("UPDATE trigrams_progress SET last_id = 0")
            finally:
                cursor.execute("PRAGMA secure_delete=ON")


def remove_index(database: sqlite3.Connection) -> None:
    """Take it out of a copy of the database, half of which it would fill."""
    if database.execute("SELECT 1 FROM sqlite_master WHERE name = 'trigrams_progress'").fetchall():
        drops = "".join(f"DROP TABLE {table};" for table in (*_TABLES, "trigrams_progress"))
        database.executescript(
            f"PRAGMA secure_delete=OFF; DROP TRIGGER IF EXISTS {_TRIGGER}; {drops} VACUUM"
        )


def _is_kept_up() -> bool:
    """A migration that rebuilds the records' table drops the trigger."""
    return _exists(_TRIGGER)


def _exists(name: str) -> bool:
    with connection.cursor() as cursor:
        return bool(
            cursor.execute("SELECT 1 FROM sqlite_master WHERE name = %s", [name]).fetchall()
        )


def _is_behind() -> bool:
    """While deleted text waits to be erased, as `user_version` says, the index stays empty."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM indexer_record, pragma_user_version "
            f"WHERE id > {_LAST_ID} AND user_version = 0 LIMIT 1"
        )
        return bool(cursor.fetchall())


@transaction.atomic
def _start_anew() -> None:
    reindexing = "".join(
        f"INSERT INTO {table} ({table}, rowid, text) "
        f"VALUES ('delete', old.id, lower(old.{column}));"
        f"INSERT INTO {table} (rowid, text) VALUES (new.id, lower(new.{column}));"
        for table, column in _TABLES.items()
    )
    with connection.cursor() as cursor:
        for table in _TABLES:
            cursor.execute(
                f"CREATE VIRTUAL TABLE IF NOT EXISTS {table} USING fts5"
                "(text, content='', columnsize=0, tokenize='trigram case_sensitive 1')"
            )
        cursor.execute("CREATE TABLE IF NOT EXISTS trigrams_progress AS SELECT 0 AS last_id")
        empty_index()
        cursor.execute(
            f"CREATE TRIGGER IF NOT EXISTS {_TRIGGER} "
            "AFTER UPDATE OF folded, identifier ON indexer_record "
            f"WHEN old.id <= {_LAST_ID} "
            "AND (old.folded, old.identifier) != (new.folded, new.identifier) "
            f"BEGIN {reindexing} END"
        )


@transaction.atomic
def _index_next_records() -> None:
    with connection.cursor() as cursor:
        # The index must never take the room that a backup or an erasure needs.
        cursor.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        require_room(2 * cursor.fetchone()[0])
        cursor.execute(
            f"SELECT id, length(folded) FROM indexer_record WHERE id > {_LAST_ID} ORDER BY id"
        )
        last = characters = 0
        while characters < CHARACTERS_PER_TRANSACTION and (row := cursor.fetchone()):
            last, characters = row[0], characters + row[1]
        for table, column in _TABLES.items():
            cursor.execute(
                f"INSERT INTO {table} (rowid, text) SELECT id, lower({column}) "
                f"FROM indexer_record WHERE id > {_LAST_ID} AND id <= %s ORDER BY id",
                [last],
            )
        cursor.execute("UPDATE trigrams_progress SET last_id = max(last_id, %s)", [last])
