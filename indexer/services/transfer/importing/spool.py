"""A temporary file that holds an import's records until all of them have been read."""

import pickle
import sqlite3
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from indexer.services.vocabulary.names import Name
from keyco.codings import as_text
from keyco.errors import KeycoError
from keyco.formats import Place, Refusal
from keyco.messages import Message
from keyco.records import Record, check_counts

_ROWS_PER_BATCH = 2000
_BYTES_PER_ROW = 2000


class IncomingRecord(NamedTuple):
    """A record on its way into a domain."""

    record: Record
    """Without its keyphrases."""
    names: tuple[Name, ...]
    place: Place

    @property
    def id(self) -> str:
        return self.record.id


class Spool:
    """Records by id, in order of arrival.

    An id that comes twice with one text is one record, with the keyphrases and metadata of both,
    if one record can hold them. With two texts neither is kept: nothing says which is right.
    """

    def __init__(self, id_prefix: str = "") -> None:
        self._id_prefix = id_prefix
        # The empty name gives a private file, which goes when it is closed or its process dies.
        self._file = sqlite3.connect("")
        self._file.execute("CREATE TABLE spooled (id TEXT UNIQUE, arrival)")
        self._count = self.repeats = 0
        self._clashes: dict[str, list[Place]] = {}
        self._overfull: dict[str, Refusal] = {}
        self._overlong: list[Refusal] = []

    def clear(self) -> None:
        self._file.execute("DELETE FROM spooled")
        self._count = self.repeats = 0
        self._clashes.clear()
        self._overfull.clear()
        self._overlong.clear()

    def close(self) -> None:
        self._file.close()

    def __len__(self) -> int:
        return self._count - len(self._clashes.keys() | self._overfull.keys())

    def refusals(self) -> Iterator[str]:
        for identifier, places in self._clashes.items():
            for place in places:
                other = places[place is places[0]]
                yield str(
                    Refusal(
                        place,
                        Message(
                            "the id {id} has another text at {other}", id=identifier, other=other
                        ),
                    )
                )
        yield from map(str, (*self._overfull.values(), *self._overlong))

    def batches(self) -> Iterator[list[IncomingRecord]]:
        """Yield as many records at a time as a short transaction can write."""
        batch: list[IncomingRecord] = []
        work = 0
        for identifier, data in self._file.execute(
            "SELECT id, arrival FROM spooled ORDER BY rowid"
        ):
            if identifier not in self._clashes and identifier not in self._overfull:
                batch.append(incoming := _unpacked(identifier, data))
                work += 1 + len(incoming.names) + len(data) // _BYTES_PER_ROW
            if work >= _ROWS_PER_BATCH:
                yield batch
                batch, work = [], 0
        if batch:
            yield batch

    def add(self, record: Record, place: Place) -> None:
        names = tuple(Name(each.label, each.uri, as_text(each)) for each in record.keyphrases)
        try:
            record = replace(record, id=self._id_prefix + record.id, keyphrases=())
        except KeycoError as error:
            self._overlong.append(Refusal(place, str(error)))
            return
        incoming = IncomingRecord(record, names, place)
        row = (record.id, _packed(incoming))
        if self._file.execute("INSERT OR IGNORE INTO spooled VALUES (?, ?)", row).rowcount:
            self._count += 1
        else:
            self._add_again(incoming)

    def _add_again(self, again: IncomingRecord) -> None:
        query = "SELECT arrival FROM spooled WHERE id = ?"
        first = _unpacked(again.id, self._file.execute(query, [again.id]).fetchone()[0])
        if first.record.digest != again.record.digest or again.id in self._clashes:
            self._clashes.setdefault(again.id, [first.place]).append(again.place)
            return
        self.repeats += 1
        try:
            data = _packed(_joined(first, again))
            self._file.execute("UPDATE spooled SET arrival = ? WHERE id = ?", [data, again.id])
        except KeycoError as error:
            reason = Message(
                "together with its repeats from {place} on, {cause}", place=first.place, cause=error
            )
            self._overfull.setdefault(again.id, Refusal(again.place, reason))


def _packed(incoming: IncomingRecord) -> bytes:
    """As plain tuples, which pickle several times as fast as their classes."""
    record, names, place = incoming
    content = record.title, record.abstract, record.language, (), record.source, record.metadata
    return pickle.dumps((content, list(map(tuple, names)), place.file, place.position))


def _unpacked(identifier: str, data: bytes) -> IncomingRecord:
    content, names, *place = pickle.loads(data)
    record = Record(identifier, *content)
    return IncomingRecord(record, tuple(map(Name._make, names)), Place(*place))


def _joined(first: IncomingRecord, again: IncomingRecord) -> IncomingRecord:
    one, other = first.record, again.record
    names = tuple(dict.fromkeys(first.names + again.names))
    record = replace(
        one,
        language=one.language or other.language,
        source=one.source or other.source,
        metadata={
            name: tuple(dict.fromkeys(one.metadata.get(name, ()) + other.metadata.get(name, ())))
            for name in {**one.metadata, **other.metadata}
        },
    )
    check_counts(record, len({name.key for name in names}))
    return IncomingRecord(record, names, first.place)
