"""What a batch of arriving records would change in a domain. Nothing is written here."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from indexer.models import (
    Domain,
    Indexing,
    RecordStatus,
    Review,
    StoredKeyphrase,
    StoredRecord,
    StoredSource,
)
from indexer.services.db.bulk import batches
from indexer.services.transfer.importing.spool import IncomingRecord
from indexer.services.vocabulary.matching import (
    FORMER,
    PREFERRED,
    LabelMatch,
    Name,
    label_matches,
    match,
    rivals,
    sole_concept,
)
from keyco.keyphrases import label_key
from keyco.records import Source


class Use(NamedTuple):
    """A keyphrase on a record, as `Indexing` stores it."""

    key: str
    spelling: str
    by_label: bool


class KnownRecord(NamedTuple):
    """A record that the domain holds already."""

    pk: int
    title: str
    digest: str
    indexed: bool
    spellings: Mapping[str, str]
    """Its keyphrases' keys, with those of the labels that it gave them."""
    reviewed: bool
    source: Source | None


class Step(NamedTuple):
    """What becomes of one arriving record."""

    incoming: IncomingRecord
    stored: KnownRecord | None
    uses: Sequence[Use]
    """Its new indexing. If empty, it keeps what it has."""
    new_text: bool
    new_source: bool
    overruled: bool = False
    """Its keyphrases differ from those of a review, which stands."""

    @property
    def changes(self) -> bool:
        return bool(self.uses) or self.new_text or self.new_source

    @property
    def teaches(self) -> bool:
        """Whether it changes the training data."""
        return bool(self.uses or (self.new_text and self.stored and self.stored.indexed))


@dataclass(slots=True)
class Plan:
    steps: list[Step] = field(default_factory=list)
    ids: dict[str, int] = field(default_factory=dict)
    """The stored keyphrases that the batch names, by key."""
    new: dict[str, Name] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    """Labels for stored URIs that had none."""
    unlabelled: set[str] = field(default_factory=set)
    offers: set[str] = field(default_factory=set)
    """Keyphrases that a manager may want to merge with another."""


def plan_batch(domain: Domain, batch: Sequence[IncomingRecord]) -> Plan:
    keys = {name: name.key for name in {name for each in batch for name in each.names}}
    matches = label_matches(domain, set(keys.values()))
    uses = {name: _use(name, key, matches[key]) for name, key in keys.items()}
    known = _stored(domain, [incoming.id for incoming in batch])
    plan = Plan()
    for incoming in batch:
        if stored := known.get(incoming.id):
            given = []
            for name in incoming.names:
                key = keys[name]
                carried = [] if name.uri else _carried(stored, key, matches[key])
                given += carried or [uses[name]]
            plan.steps.append(_revision(incoming, stored, _distinct(given)))
        else:
            indexing = _distinct([uses[name] for name in incoming.names])
            plan.steps.append(Step(incoming, None, indexing, True, incoming.source is not None))
    _plan_keyphrases(domain, plan, uses, matches)
    return plan


def _use(name: Name, key: str, matches: Sequence[LabelMatch]) -> Use:
    found = match(key, matches)
    if found == key or found == sole_concept(matches):
        return Use(found, name.label, not name.uri)
    return Use(found, "", False)


def _carried(stored: KnownRecord, key: str, matches: Sequence[LabelMatch]) -> list[Use]:
    """A bare label means the keyphrase that the record carries under it, even among homonyms."""
    named = {each.key for each in matches if each.kind in (PREFERRED, FORMER)}
    return [
        Use(carried, "", False)
        for carried, spelling in stored.spellings.items()
        if carried in named or spelling == key
    ]


def _distinct(uses: Sequence[Use]) -> list[Use]:
    """Keep each keyphrase once: as its URI gave it, if both that and its label are there."""
    kept: dict[str, Use] = {}
    for use in uses:
        if kept.setdefault(use.key, use).by_label and not use.by_label:
            kept[use.key] = use
    return list(kept.values())


def _revision(incoming: IncomingRecord, stored: KnownRecord, uses: Sequence[Use]) -> Step:
    # A list of titles, such as many catalogues export, is no reason to drop the abstracts.
    abridged = not incoming.abstract and incoming.title == stored.title
    new_text = incoming.digest != stored.digest and not abridged
    new_source = incoming.source is not None and incoming.source != stored.source
    differs = bool(uses) and {use.key for use in uses} != stored.spellings.keys()
    taken = uses if differs and not stored.reviewed else ()
    return Step(incoming, stored, taken, new_text, new_source, differs and stored.reviewed)


def _plan_keyphrases(
    domain: Domain,
    plan: Plan,
    uses: Mapping[Name, Use],
    matches: Mapping[str, Sequence[LabelMatch]],
) -> None:
    labels = {}
    used = {use.key for step in plan.steps for use in step.uses}
    for batch in batches(used | {use.key for use in uses.values()}):
        rows = StoredKeyphrase.objects.filter(domain_id=domain.pk, key__in=batch)
        for key, pk, label in rows.values_list("key", "pk", "label"):
            plan.ids[key], labels[key] = pk, label
    # Sorted, so that new keyphrases are numbered alike in every run; labelled names come first.
    for name, (key, spelling, _) in sorted(uses.items(), key=lambda u: (not u[0].label, u[0])):
        if key in used and key not in plan.ids:
            labels[key] = plan.new.setdefault(key, name).label
            if not name.uri and rivals(key, matches[key]):
                plan.offers.add(key)
        elif spelling and labels.get(key) == "":
            labels[key] = plan.labels[key] = spelling
    plan.unlabelled = {key for key, label in labels.items() if not label}


def _stored(domain: Domain, identifiers: Collection[str]) -> dict[str, KnownRecord]:
    rows = StoredRecord.objects.filter(domain_id=domain.pk, identifier__in=identifiers)
    texts = list(rows.values_list("identifier", "pk", "title", "digest", "status"))
    pks = [text[1] for text in texts]
    spellings: dict[int, dict[str, str]] = defaultdict(dict)
    indexing = Indexing.objects.filter(record__in=pks)
    for pk, key, spelling in indexing.values_list("record", "keyphrase__key", "spelling"):
        spellings[pk][key] = label_key(spelling)
    reviews = Review.objects.standing().filter(record__in=pks)
    reviewed = set(reviews.values_list("record", flat=True))
    sources = {
        row.record_id: row.as_value()
        for row in StoredSource.objects.filter(record__in=pks).iterator()
    }
    return {
        identifier: KnownRecord(
            pk,
            title,
            digest,
            status == RecordStatus.INDEXED,
            spellings[pk],
            pk in reviewed,
            sources.get(pk),
        )
        for identifier, pk, title, digest, status in texts
    }
