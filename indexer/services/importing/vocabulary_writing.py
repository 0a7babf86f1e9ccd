"""Carrying out a vocabulary plan in short transactions. A rerun completes a broken-off one."""

from collections.abc import Callable, Mapping, Sequence

from indexer.models import Domain, Indexing, Keyphrase, Label, Relation
from indexer.services.bulk import Turns, batches, insert_rows, update_rows
from indexer.services.changes import log_changes
from indexer.services.importing.entries import COLUMNS, Entry
from indexer.services.importing.target import mark_training_due
from indexer.services.importing.vocabulary_plan import VocabularyPlan
from indexer.services.keyphrases import add_labels, ids_by_key
from indexer.services.matching import PREFERRED
from indexer.services.merging import absorb, log_succession, release
from indexer.services.spelling import respell
from keyco.keyphrases import label_key
from keyco.progress import Progress

_BATCH = 1000
_MOVES = 200
_NOTHING = Entry("")

Revision = tuple[Entry, Entry]
"""An entry before and after."""


def write_vocabulary_plan(domain: Domain, plan: VocabularyPlan, progress: Progress) -> None:
    by_id = {entry.id: entry for entry in plan.before.values()}
    pairs = [(by_id.get(entry.id, _NOTHING), entry) for entry in plan.after.values()]
    changed = [(old, new) for old, new in pairs if old != new]
    adopted = {old.key: new.key for old, new in changed if old.key not in ("", new.key)}
    linked = [(old, new) for old, new in changed if _ties(old) != _ties(new)]
    stages: list[tuple[Callable[[Sequence[Revision]], None], list[Revision]]] = [
        (lambda batch: _write_entries(domain, batch), changed),
        (lambda batch: _write_ties(domain, batch, adopted), linked),
    ]
    if changed or plan.matched or plan.unmatched:
        mark_training_due(domain)
    turns, done = Turns(domain), 0
    for write, revisions in stages:
        for batch in batches(revisions, _BATCH):
            with turns.take():
                write(batch)
            done += len(batch)
            progress(done, len(changed) + len(linked))
    absorbed = {key: concept for key, concept in plan.matched.items() if key not in adopted}
    for moves, move in [(plan.unmatched, release), (absorbed, absorb)]:
        for keys in batches(moves.items(), _MOVES):
            with turns.take():
                move(domain, _by_id(domain, keys))
            progress(done, done)
    respell(domain, turns)


def _ties(entry: Entry) -> tuple[object, ...]:
    return entry.links, entry.successor, entry.stated_successor


def _write_entries(domain: Domain, revisions: Sequence[Revision]) -> None:
    # By key, because an indexer or a manager may have added or removed some since the plan.
    ids = ids_by_key(domain, {old.key or new.key for old, new in revisions})
    known = {ids[key]: (old, new) for old, new in revisions if (key := old.key or new.key) in ids}
    fresh = [new for old, new in revisions if not old.key and new.key not in ids]
    width = len(COLUMNS)
    update_rows(Keyphrase, COLUMNS, [(*new[:width], pk) for pk, (_, new) in known.items()])
    insert_rows(Keyphrase, ["domain_id", *COLUMNS], [(domain.pk, *new[:width]) for new in fresh])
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


def _succession(old: Entry, new: Entry) -> bool:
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
    succeeded = {pk: new for pk, (old, new) in present.items() if _ties(old)[1:] != _ties(new)[1:]}
    update_rows(
        Keyphrase,
        ["successor_id", "stated_successor"],
        [(ids.get(new.successor), new.stated_successor, pk) for pk, new in succeeded.items()],
    )
    log_changes(domain, keyphrases=present)
    if succeeded:
        log_succession(domain, succeeded)


def _by_id(domain: Domain, pairs: Sequence[tuple[str, str]]) -> dict[int, int]:
    ids = ids_by_key(domain, {key for pair in pairs for key in pair})
    return {ids[source]: ids[target] for source, target in pairs if source in ids and target in ids}
