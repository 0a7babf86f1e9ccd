"""A temporary file that holds an import's records until all of them have been read."""

import pickle
import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from indexer.services.vocabulary.names import Name
from keyco.formats import Place, Refusal
from keyco.records import Record, Source

_ROWS_PER_BATCH = 4000
_BYTES_PER_ROW = 2000


class IncomingRecord(NamedTuple):
    """A record on its way into a domain."""

    id: str
    title: str
    abstract: str
    language: str
    digest: str
    names: tuple[Name, ...]
    source: Source | None


class Spool:
    """Records by id, in order of arrival.

    An id that comes twice with one text is one record, with the keyphrases of both. With two
    texts neither is kept, because nothing says which is right.
    """

    def __init__(self) -> None:
        # The empty name gives a private file, which goes when it is closed or its process dies.
        self._file = sqlite3.connect("")
        self._file.execute("CREATE TABLE spooled (id TEXT UNIQUE, file, position, arrival)")
        self._count = self.repeats = 0
        self._clashes: dict[str, list[Place]] = {}

    def clear(self) -> None:
        self._file.execute("DELETE FROM spooled")
        self._count = self.repeats = 0
        self._clashes.clear()

    def close(self) -> None:
        self._file.close()

    def __len__(self) -> int:
        return self._count - len(self._clashes)

    def refusals(self) -> Iterator[str]:
        for identifier, places in self._clashes.items():
            for place in places:
                other = places[place is places[0]]
                yield str(Refusal(place, f"the id {identifier} has another text at {other}"))

    def batches(self) -> Iterator[list[IncomingRecord]]:
        """Yield as many records at a time as a short transaction can write."""
        batch: list[IncomingRecord] = []
        work = 0
        for identifier, data in self._file.execute(
            "SELECT id, arrival FROM spooled ORDER BY rowid"
        ):
            if identifier not in self._clashes:
                batch.append(incoming := pickle.loads(data))
                work += 1 + len(incoming.names) + len(data) // _BYTES_PER_ROW
            if work >= _ROWS_PER_BATCH:
                yield batch
                batch, work = [], 0
        if batch:
            yield batch

    def add(self, record: Record, place: Place) -> None:
        names = tuple(Name(each.label, each.uri) for each in record.keyphrases)
        incoming = IncomingRecord(
            record.id,
            record.title,
            record.abstract,
            record.language,
            record.digest,
            names,
            record.source,
        )
        row = (record.id, place.file, place.position, pickle.dumps(incoming))
        if self._file.execute("INSERT OR IGNORE INTO spooled VALUES (?, ?, ?, ?)", row).rowcount:
            self._count += 1
        else:
            self._add_again(incoming, place)

    def _add_again(self, incoming: IncomingRecord, place: Place) -> None:
        query = "SELECT file, position, arrival FROM spooled WHERE id = ?"
        file, position, data = self._file.execute(query, [incoming.id]).fetchone()
        first: IncomingRecord = pickle.loads(data)
        if first.digest != incoming.digest or incoming.id in self._clashes:
            self._clashes.setdefault(incoming.id, [Place(file, position)]).append(place)
            return
        self.repeats += 1
        names = tuple(dict.fromkeys(first.names + incoming.names))
        data = pickle.dumps(first._replace(names=names, source=first.source or incoming.source))
        self._file.execute("UPDATE spooled SET arrival = ? WHERE id = ?", [data, incoming.id])
