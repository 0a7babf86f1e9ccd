"""What a batch of arriving records would change in a domain. Nothing is written here."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from indexer.models import (
    CURRENT_LABEL_KINDS,
    Domain,
    Indexing,
    RecordStatus,
    Review,
    StoredRecord,
)
from indexer.services.db.bulk import batches
from indexer.services.records.updates import RecordUpdate
from indexer.services.transfer.importing.known_ids import CheckedBatch
from indexer.services.transfer.importing.spool import IncomingRecord
from indexer.services.vocabulary.keyphrases import Meaning, look_up
from indexer.services.vocabulary.names import Name, labels_with_keys
from keyco.keyphrases import label_key


class Carried(NamedTuple):
    uri: str
    label: str
    spelling: str
    coding: str


class KnownRecord(NamedTuple):
    """A record that the domain holds already."""

    pk: int
    indexed: bool
    keyphrases: Mapping[str, Carried]
    """Those that it shows, by key."""
    reviewed: bool
    automatic: bool


class Step(NamedTuple):
    """What becomes of one arriving record."""

    incoming: IncomingRecord
    stored: KnownRecord | None
    uses: Sequence[Name]
    """Its new indexing. If empty, it keeps what it has."""
    update: RecordUpdate | None = None
    """Given, like `stored`, if the domain knows its id."""
    overruled: bool = False
    """Its keyphrases differ from those of a review, which stands."""
    emptied: bool = False
    """It loses the keyphrases of the work that it replaces, and brings none."""

    @property
    def reindexed(self) -> bool:
        return bool(self.uses) or self.emptied

    @property
    def changes(self) -> bool:
        update = self.update
        return self.reindexed or not update or update.new_content or update.new_source

    @property
    def teaches(self) -> bool:
        """Whether it changes the training data."""
        updated = self.update and self.update.new_content
        return self.reindexed or bool(updated and self.stored and self.stored.indexed)


@dataclass(slots=True)
class Plan:
    steps: list[Step] = field(default_factory=list)
    meanings: dict[Name, Meaning] = field(default_factory=dict)
    """What the names stand for that it would put on records."""
    offers: set[str] = field(default_factory=set)
    """New keyphrases that a manager may want to merge with another."""


def plan_batch(domain: Domain, checked: CheckedBatch) -> Plan:
    batch = checked.accepted
    meanings = look_up(domain, {name for each in batch for name in each.names})
    known = _stored(domain, checked.updates)
    plan = Plan()
    for incoming in batch:
        if stored := known.get(incoming.id):
            named = dict(_among_carried(stored, name, meanings[name]) for name in incoming.names)
            meanings |= named
            plan.steps.append(_step(incoming, stored, named, checked.updates[incoming.id]))
        else:
            plan.steps.append(Step(incoming, None, incoming.names))
    plan.meanings = {name: meanings[name] for step in plan.steps for name in step.uses}
    plan.offers = _with_rivals(domain, {m.key for m in plan.meanings.values() if not m.present})
    return plan


def _among_carried(stored: KnownRecord, name: Name, meaning: Meaning) -> tuple[Name, Meaning]:
    """A bare label means the concept that the record carries under it, even among homonyms."""
    if not name.uri and meaning.key not in stored.keyphrases:
        for key, (uri, label, spelling, _) in stored.keyphrases.items():
            if uri and name.key in (label_key(label), label_key(spelling)):
                return name._replace(uri=uri), Meaning(key, None, label, True)
    return name, meaning


def _with_rivals(domain: Domain, keys: Collection[str]) -> set[str]:
    return {
        key
        for batch in batches(keys)
        for key, of in labels_with_keys(domain, batch)
        .filter(kind__in=CURRENT_LABEL_KINDS)
        .values_list("key", "keyphrase__key")
        if key != of
    }


def _step(
    incoming: IncomingRecord,
    stored: KnownRecord,
    named: Mapping[Name, Meaning],
    update: RecordUpdate,
) -> Step:
    differs = bool(named) and {each.key for each in named.values()} != stored.keyphrases.keys()
    labels_a_uri = any(name.label and not each.label for name, each in named.items())
    # The same keyphrases may have come from a table before, which could not code them.
    codings = {each.coding for each in stored.keyphrases.values()}
    recoded = update.new_source and {name.coding for name in named} != codings
    # Automatic indexing that comes back without its marks is still the machine's.
    improves = (labels_a_uri or recoded) and not stored.automatic
    taken = tuple(named) if (differs or improves) and not stored.reviewed else ()
    emptied = update.afresh and (stored.indexed or stored.automatic) and not named
    return Step(incoming, stored, taken, update, differs and stored.reviewed, emptied)


def _stored(domain: Domain, identifiers: Collection[str]) -> dict[str, KnownRecord]:
    rows = StoredRecord.objects.filter(domain_id=domain.pk, identifier__in=identifiers)
    texts = list(rows.values_list("identifier", "pk", "status"))
    pks = [text[1] for text in texts]
    keyphrases: dict[int, dict[str, Carried]] = defaultdict(dict)
    indexing = Indexing.objects.filter(record__in=pks)
    for pk, key, *carried in indexing.values_list(
        "record", "keyphrase__key", "keyphrase__uri", "keyphrase__label", "spelling", "coding"
    ):
        keyphrases[pk][key] = Carried(*carried)
    reviews = Review.objects.standing().filter(record__in=pks)
    reviewed = set(reviews.values_list("record", flat=True))
    return {
        identifier: KnownRecord(
            pk,
            status == RecordStatus.INDEXED,
            keyphrases[pk],
            pk in reviewed,
            status == RecordStatus.AUTOMATIC,
        )
        for identifier, pk, status in texts
    }
