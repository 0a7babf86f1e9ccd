"""Deriving keyphrases again after a layer has changed. Call this inside `locking.locked`."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from indexer.models import Conflict, Domain, Indexing, Label, LabelKind, StoredKeyphrase
from indexer.services.db.bulk import among, batches, insert_rows, update_rows
from indexer.services.db.changed_records import mark_changed
from indexer.services.db.changes import log_changes
from indexer.services.vocabulary.deriving.codings import CODED
from indexer.services.vocabulary.deriving.keyphrases import Derived, derive
from indexer.services.vocabulary.deriving.loading import load_layers
from indexer.services.vocabulary.deriving.uses import show_uses_again
from indexer.services.vocabulary.descriptions import ThesaurusEntry
from indexer.services.vocabulary.names import redirected
from indexer.services.vocabulary.relations import relatives
from indexer.services.vocabulary.summaries import (
    DerivedSummary,
    joined_labels,
    store_summaries,
    stored_uses,
)
from keyco.keyphrases import fold_key, label_key


class _Columns(NamedTuple):
    """The derived columns of a `StoredKeyphrase`. The last three hold JSON."""

    label: str
    note: str
    heading: str
    scheme: str
    type: str
    notation: str
    status: str
    listed: bool
    kept_apart: bool
    thesaurus_id: int | None
    redirect_id: int | None
    successor_id: int | None
    matches: dict[str, list[int]]
    homonyms: list[int]
    successors: list[int]

    def for_sql(self) -> tuple[object, ...]:
        return *self[:-3], *map(json.dumps, self[-3:])


class _LabelColumns(NamedTuple):
    kind: str
    text: str
    key: str
    folded: str
    language: str


def derive_again(
    domain: Domain,
    keys: Iterable[str],
    *,
    relinked: Collection[int] = (),
    mark: bool = True,
    entries: Mapping[str, ThesaurusEntry] | None = None,
) -> None:
    """Write and log what differs now. `relinked` are keyphrases whose relations have changed.

    Records that are now exported otherwise are marked as changed, unless `mark` is off: an import
    of records is no change made in keyco. `entries` that were just stored need not be read again.
    """
    layers = load_layers(domain, keys, entries=entries)
    ids = {key: row.id for key, row in layers.items() if row.id is not None}
    derived = {ids[key]: each for key, each in derive(layers).items() if key in ids}
    before = _stored_columns(derived)
    after = {pk: _columns(each, ids) for pk, each in derived.items()}

    rewritten = {pk for pk in after if before[pk] != after[pk]}

    def differing(*columns: str) -> set[int]:
        pick = attrgetter(*columns)
        return {pk for pk in rewritten if pick(before[pk]) != pick(after[pk])}

    update_rows(StoredKeyphrase, _Columns._fields, [(*after[pk].for_sql(), pk) for pk in rewritten])
    labels = {pk: list(_labels(each)) for pk, each in derived.items()}
    changed = rewritten | _store_labels(domain, labels)
    outdated = changed | after.keys() - stored_uses(after.keys() - changed).keys()
    store_summaries(domain, {pk: _summary(after[pk], labels[pk]) for pk in sorted(outdated)})
    _store_conflicts(domain, derived)
    records = show_uses_again(differing("redirect_id", "matches", "homonyms"))
    if mark:
        mark_changed(domain, records | _records_with(differing("label", *CODED)))
    records |= _records_with(differing("successor_id"))
    moved = differing("redirect_id")
    heads = {each[pk].redirect_id or pk for each in (before, after) for pk in moved}
    heads |= differing("listed")
    changed |= heads | set(redirected(relinked).values())
    changed |= {pk for links in relatives(heads).values() for pk in links.all()}
    if changed or records:
        log_changes(domain, records=sorted(records.values()), keyphrases=sorted(changed))


def _columns(derived: Derived, ids: Mapping[str, int]) -> _Columns:
    return _Columns(
        derived.label,
        derived.note,
        derived.heading,
        derived.scheme,
        derived.type,
        derived.notation,
        str(derived.status),
        derived.listed,
        derived.kept_apart,
        derived.thesaurus,
        ids.get(derived.redirect),
        ids.get(derived.successor),
        {text: [ids[key] for key in pair] for text, pair in derived.matches.items()},
        [ids[key] for key in derived.homonyms],
        [ids[key] for key in derived.successors],
    )


def _stored_columns(ids: Iterable[int]) -> dict[int, _Columns]:
    rows = StoredKeyphrase.objects.values_list("pk", *_Columns._fields)
    found = (row for batch in batches(ids) for row in rows.filter(pk__in=among(batch)))
    return {row[0]: _Columns._make(row[1:]) for row in found}


def _labels(derived: Derived) -> Iterator[_LabelColumns]:
    own = ((kind, text, "") for kind, text in derived.labels)
    foreign = (
        (LabelKind.TRANSLATION if preferred else LabelKind.FOREIGN_SYNONYM, text, language)
        for language, text, preferred in derived.translations
    )
    for kind, text, language in (*own, *foreign):
        key = label_key(text)
        yield _LabelColumns(str(kind), text, key, fold_key(key), language)


def _store_labels(domain: Domain, labels: Mapping[int, Sequence[_LabelColumns]]) -> set[int]:
    """Return the keyphrases whose labels have changed."""
    stored = defaultdict(set)
    rows = Label.objects.values_list("keyphrase", *_LabelColumns._fields)
    for batch in batches(labels):
        for row in rows.filter(keyphrase__in=among(batch)):
            stored[row[0]].add(row[1:])
    changed = {pk for pk, each in labels.items() if set(each) != stored.get(pk, set())}
    for batch in batches(changed & stored.keys()):
        Label.objects.filter(keyphrase__in=among(batch)).delete()
    insert_rows(
        Label,
        ["domain_id", "keyphrase_id", *_LabelColumns._fields],
        [(domain.pk, pk, *label) for pk in sorted(changed) for label in labels[pk]],
    )
    return changed


def _summary(columns: _Columns, labels: Sequence[_LabelColumns]) -> DerivedSummary:
    preferred = [each.folded for each in labels if each.kind == LabelKind.PREFERRED]
    return DerivedSummary(
        columns.status,
        columns.listed,
        in_thesaurus=columns.thesaurus_id is not None,
        unlabelled=not preferred,
        sort_key="".join(preferred),
        labels=joined_labels(each.folded for each in labels),
    )


def _store_conflicts(domain: Domain, derived: Mapping[int, Derived]) -> None:
    """Rows that still hold stay, since a manager's page names them by id."""
    columns = ["keyphrase_id", "decision_id", "kind", "detail"]
    new = dict.fromkeys(
        (pk, each.decision.id if each.decision else None, str(each.kind), each.detail)
        for pk in sorted(derived)
        for each in derived[pk].conflicts
    )
    for batch in batches(derived):
        rows = Conflict.objects.filter(keyphrase__in=among(batch)).values_list(*columns, "pk")
        stored = {row[:-1]: row[-1] for row in rows}
        if settled := [pk for row, pk in stored.items() if row not in new]:
            Conflict.objects.filter(pk__in=settled).delete()
        new = {row: None for row in new if row not in stored}
    insert_rows(Conflict, ["domain_id", *columns], [(domain.pk, *row) for row in new])


def _records_with(keyphrases: Iterable[int]) -> dict[int, str]:
    uses = Indexing.objects.order_by().values_list("record", "record__identifier")
    return dict(
        row for batch in batches(keyphrases) for row in uses.filter(keyphrase__in=among(batch))
    )
