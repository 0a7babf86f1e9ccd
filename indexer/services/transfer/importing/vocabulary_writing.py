"""Carrying out a vocabulary plan in short transactions. A rerun completes a broken-off one."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from indexer.models import Domain, Indexing, Label, LooseLink, Relation, StoredKeyphrase
from indexer.services.db.bulk import batches, insert_rows, update_rows
from indexer.services.db.changes import log_changes
from indexer.services.db.locking import ShortTransactions
from indexer.services.transfer.importing.entries import COLUMNS, KeyphraseState
from indexer.services.transfer.importing.vocabulary_plan import VocabularyPlan
from indexer.services.vocabulary.keyphrases import add_labels, ids_by_key
from indexer.services.vocabulary.matching import PREFERRED
from indexer.services.vocabulary.merging import absorb, log_succession, release
from keyco.keyphrases import label_key
from keyco.progress import Progress

_BATCH = 1000
_MOVES = 200
_NOTHING = KeyphraseState("")

Revision = tuple[KeyphraseState, KeyphraseState]
"""An entry before and after."""


class OutdatedPlan(Exception):
    """Someone else has changed a keyphrase that the plan is about. Writing would undo that."""


class _Guard:
    """Transactions that begin only while the change log shows the plan to be current."""

    def __init__(
        self, transactions: ShortTransactions, plan: VocabularyPlan, keys: Iterable[str]
    ) -> None:
        self._transactions, self._revision = transactions, plan.revision
        self._keys = set(keys)
        self._ids = {plan.before[key].id for key in self._keys & plan.before.keys()}

    @contextmanager
    def begin(self) -> Iterator[None]:
        domain = self._transactions.domain
        with self._transactions.begin():
            others = domain.changes.filter(revision__gt=self._revision)
            edited = {pk for ids in others.values_list("keyphrases", flat=True) for pk in ids}
            rows = StoredKeyphrase.objects.values_list("key", flat=True)
            keys = {key for batch in batches(edited) for key in rows.filter(pk__in=batch)}
            if edited & self._ids or keys & self._keys:
                raise OutdatedPlan
            yield
            domain.refresh_from_db(fields=["revision"])
            self._revision = domain.revision


def write_vocabulary_plan(
    transactions: ShortTransactions, plan: VocabularyPlan, progress: Progress
) -> None:
    domain = transactions.domain
    by_id = {entry.id: entry for entry in plan.before.values()}
    pairs = [(by_id.get(entry.id, _NOTHING), entry) for entry in plan.after.values()]
    changed = [(old, new) for old, new in pairs if old != new]
    adopted = {old.key: new.key for old, new in changed if old.key not in ("", new.key)}
    linked = [(old, new) for old, new in changed if _ties(old) != _ties(new)]
    stages: list[tuple[Callable[[Sequence[Revision]], None], list[Revision]]] = [
        (lambda batch: _write_entries(domain, batch), changed),
        (lambda batch: _write_ties(domain, batch, adopted), linked),
    ]
    named = [key for old, new in changed for key in (old.key, new.key, new.successor)]
    named += [key for _, new in linked for _, key in new.links]
    named += [key for move in (*plan.matched.items(), *plan.unmatched.items()) for key in move]
    guard, done = _Guard(transactions, plan, named), 0
    for write, revisions in stages:
        for batch in batches(revisions, _BATCH):
            with guard.begin():
                write(batch)
            done += len(batch)
            progress(done, len(changed) + len(linked))
    absorbed = {key: concept for key, concept in plan.matched.items() if key not in adopted}
    for moves, move in [(plan.unmatched, release), (absorbed, absorb)]:
        for keys in batches(moves.items(), _MOVES):
            with guard.begin():
                move(domain, _by_id(domain, keys))
            progress(done, done)


def _ties(entry: KeyphraseState) -> tuple[object, ...]:
    return entry.successor, entry.stated_successor, entry.links, entry.loose_links


def _write_entries(domain: Domain, revisions: Sequence[Revision]) -> None:
    known = {old.id: (old, new) for old, new in revisions if old.id is not None}
    fresh = [new for old, new in revisions if old.id is None]
    width = len(COLUMNS)
    update_rows(StoredKeyphrase, COLUMNS, [(*new[:width], pk) for pk, (_, new) in known.items()])
    insert_rows(
        StoredKeyphrase, ["domain_id", *COLUMNS], [(domain.pk, *new[:width]) for new in fresh]
    )
    added = ids_by_key(domain, [new.key for new in fresh])
    entries = {pk: new for pk, (_, new) in known.items()} | {added[new.key]: new for new in fresh}
    Label.objects.filter(keyphrase__in=known).delete()
    add_labels(
        domain,
        [
            (pk, kind, text)
            for pk, entry in entries.items()
            for kind, text in [(PREFERRED, entry.label), *sorted(entry.labels)]
        ],
    )
    renamed = [
        pk for pk, (old, new) in known.items() if label_key(old.label) != label_key(new.label)
    ]
    Indexing.objects.filter(keyphrase__in=renamed, by_label=True).update(by_label=False)
    log_changes(domain, keyphrases=entries)
    if succeeded := [pk for pk, (old, new) in known.items() if _succession(old, new)]:
        log_succession(domain, succeeded)


def _succession(old: KeyphraseState, new: KeyphraseState) -> bool:
    return bool(old.successor) and old.status != new.status


def _write_ties(domain: Domain, revisions: Sequence[Revision], adopted: Mapping[str, str]) -> None:
    named = {
        key
        for _, new in revisions
        for key in [new.key, new.successor, *(target for _, target in new.links)]
    }
    found = ids_by_key(domain, {adopted.get(key, key) for key in named})
    ids = {key: found[current] for key in named if (current := adopted.get(key, key)) in found}
    present = {ids[new.key]: (old, new) for old, new in revisions if new.key in ids}
    Relation.objects.filter(source__in=present).delete()
    links = {
        (pk, kind, ids[target])
        for pk, (_, new) in present.items()
        for kind, target in new.links
        if ids.get(target, pk) != pk
    }
    insert_rows(Relation, ["source_id", "kind", "target_id"], sorted(links))
    LooseLink.objects.filter(source__in=present).delete()
    loose = [(pk, *link) for pk, (_, new) in present.items() for link in new.loose_links]
    insert_rows(LooseLink, ["source_id", "kind", "uri"], sorted(loose))
    succeeded = {pk: new for pk, (old, new) in present.items() if _ties(old)[:2] != _ties(new)[:2]}
    update_rows(
        StoredKeyphrase,
        ["successor_id", "stated_successor"],
        [(ids.get(new.successor), new.stated_successor, pk) for pk, new in succeeded.items()],
    )
    log_changes(domain, keyphrases=present)
    if succeeded:
        log_succession(domain, succeeded)


def _by_id(domain: Domain, pairs: Sequence[tuple[str, str]]) -> dict[int, int]:
    ids = ids_by_key(domain, {key for pair in pairs for key in pair})
    return {ids[source]: ids[target] for source, target in pairs if source in ids and target in ids}
