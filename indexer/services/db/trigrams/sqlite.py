"""FTS5's trigram index. It gives the records that hold a term's trigrams, and their texts decide.

It leaves out the trigrams' positions, which would make it six times as large. Its row ids are the
records' ids negated: FTS5 reads forwards twice as fast, and a search wants the newest first.

It covers the records up to one id, and a trigger follows their edits. Later ones are scanned. A
deleted record is only a row id that matches nothing, until `empty_index` erases it.
"""

import re
import sqlite3
from collections.abc import Sequence
from itertools import chain, islice

from django.db import connection, transaction
from django.db.models import Q
from django.db.models.expressions import RawSQL

from indexer.models import Domain, StoredRecord
from indexer.services.db.selections import Newest
from indexer.services.db.storage_faults import require_room

CHARACTERS_PER_TRANSACTION = 100_000
"""An indexer's click waits for one such transaction, which takes some 10 ms."""
_MOST_TRIGRAMS = 40
_INDEX, _TERMS, _TRIGGER = "trigrams", "trigrams_terms", "trigrams_follow_records"
_LAST_ID = "(SELECT last_id FROM trigrams_progress)"

# Any trigram that starts with two given letters: one look into the index finds each.
_ANY_CONTINUATION = f"""(
    WITH RECURSIVE found(term) AS (
        SELECT %s UNION ALL
        SELECT (SELECT term FROM {_TERMS} WHERE term >= found.term || char(1) LIMIT 1)
        FROM found WHERE substr(term, 1, 2) = %s
    )
    SELECT group_concat('"' || replace(term, '"', '""') || '"', ' OR ')
    FROM found WHERE substr(term, 1, 2) = %s
)"""


def search(domain: Domain, terms: Sequence[str], id_part: str, condition: Q) -> Newest | None:
    """List the records that meet `condition`, if the index can help."""
    terms, id_part = list(map(_as_indexed, terms)), _as_indexed(id_part)
    # An id is indexed with its text, so one that holds the terms needs no query of its own.
    alternatives = [terms] if all(term in id_part for term in terms) else [terms, [id_part]]
    if any(max(map(len, each)) < 2 for each in alternatives) or not _is_kept_up():
        return None
    queries, arguments = zip(*map(_query, alternatives), strict=True)
    any_query = " || ' OR ' || ".join(queries)
    matching = StoredRecord.objects.filter(condition, domain=domain).values("pk")
    hit = matching.filter(pk=RawSQL(f"-{_INDEX}.rowid", []))
    check, check_parameters = hit.query.sql_with_params()

    def newest(below: int, count: int | None) -> list[int]:
        later = matching.filter(pk__gt=RawSQL(_LAST_ID, []), pk__lt=below).order_by("-pk")
        scan, parameters = later[:count].query.sql_with_params()
        with connection.cursor() as cursor:
            # In one statement, so that both parts see the index at the same stage.
            cursor.execute(
                f"SELECT * FROM ({scan}) UNION ALL SELECT * FROM ("
                f"SELECT -rowid FROM {_INDEX} WHERE {_INDEX} MATCH {any_query} "
                f"AND rowid > %s AND EXISTS ({check}) ORDER BY rowid LIMIT %s)",
                [*parameters, *chain(*arguments), -below, *check_parameters, count or -1],
            )
            return sorted((pk for (pk,) in cursor.fetchall()), reverse=True)[:count]

    return newest


def _query(terms: Sequence[str]) -> tuple[str, list[str]]:
    """Return SQL and parameters for an FTS5 query that every text with these terms matches.

    Every other trigram rules out nearly as many texts as all do, in two thirds of the time.
    """
    trigrams = dict.fromkeys(
        term[start : start + 3]
        for term in terms
        if len(term) >= 3
        for start in (*range(0, len(term) - 3, 2), len(term) - 3)
    )
    if not trigrams:
        return _ANY_CONTINUATION, [max(terms, key=len)] * 3
    phrases = ('"' + each.replace('"', '""') + '"' for each in islice(trigrams, _MOST_TRIGRAMS))
    return "%s", [" ".join(phrases)]


def _as_indexed(term: str) -> str:
    """SQLite lowers the ASCII letters alone, and reads two noncharacters as U+FFFD."""
    return re.sub("[\ufffe\uffff]", "\ufffd", term.encode().lower().decode())


def _entry(row: str) -> str:
    """Return SQL for a record's row id and text. The spaces let any two letters start a trigram."""
    return f"-{row}.id, lower({row}.folded || ' ' || {row}.identifier || ' ')"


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
                cursor.execute(f"INSERT INTO {_INDEX} ({_INDEX}) VALUES ('delete-all')")
                cursor.execute("UPDATE trigrams_progress SET last_id = 0")
            finally:
                cursor.execute("PRAGMA secure_delete=ON")


def remove_index(database: sqlite3.Connection) -> None:
    """Take it out of a copy of the database."""
    if database.execute("SELECT 1 FROM sqlite_master WHERE name = 'trigrams_progress'").fetchall():
        drops = "".join(f"DROP TABLE {table};" for table in (_TERMS, _INDEX, "trigrams_progress"))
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
    with connection.cursor() as cursor:
        cursor.execute(
            f"CREATE VIRTUAL TABLE IF NOT EXISTS {_INDEX} USING fts5"
            "(text, content='', columnsize=0, detail=none, tokenize='trigram case_sensitive 1')"
        )
        cursor.execute(
            f"CREATE VIRTUAL TABLE IF NOT EXISTS {_TERMS} USING fts5vocab({_INDEX}, instance)"
        )
        cursor.execute("CREATE TABLE IF NOT EXISTS trigrams_progress AS SELECT 0 AS last_id")
        empty_index()
        cursor.execute(
            f"CREATE TRIGGER IF NOT EXISTS {_TRIGGER} "
            "AFTER UPDATE OF folded, identifier ON indexer_record "
            f"WHEN old.id <= {_LAST_ID} "
            "AND (old.folded, old.identifier) != (new.folded, new.identifier) BEGIN "
            f"INSERT INTO {_INDEX} ({_INDEX}, rowid, text) VALUES ('delete', {_entry('old')});"
            f"INSERT INTO {_INDEX} (rowid, text) VALUES ({_entry('new')}); END"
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
        cursor.execute(
            f"INSERT INTO {_INDEX} (rowid, text) SELECT {_entry('indexer_record')} "
            f"FROM indexer_record WHERE id > {_LAST_ID} AND id <= %s ORDER BY id DESC",
            [last],
        )
        cursor.execute("UPDATE trigrams_progress SET last_id = max(last_id, %s)", [last])
