"""What a batch of arriving records would change in a domain. Nothing is written here."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from indexer.models import (
    Domain,
    Indexing,
    Label,
    LabelKind,
    RecordStatus,
    Review,
    StoredRecord,
    StoredSource,
)
from indexer.services.db.bulk import batches
from indexer.services.transfer.importing.spool import IncomingRecord
from indexer.services.vocabulary.keyphrases import Meaning, look_up
from indexer.services.vocabulary.names import Name
from keyco.keyphrases import label_key
from keyco.records import Source


class Carried(NamedTuple):
    uri: str
    label: str
    spelling: str


class KnownRecord(NamedTuple):
    """A record that the domain holds already."""

    pk: int
    title: str
    digest: str
    indexed: bool
    keyphrases: Mapping[str, Carried]
    """Those that it shows, by key."""
    reviewed: bool
    source: Source | None


class Step(NamedTuple):
    """What becomes of one arriving record."""

    incoming: IncomingRecord
    stored: KnownRecord | None
    uses: Sequence[Name]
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
    meanings: dict[Name, Meaning] = field(default_factory=dict)
    """What the names stand for that it would put on records."""
    offers: set[str] = field(default_factory=set)
    """New keyphrases that a manager may want to merge with another."""


def plan_batch(domain: Domain, batch: Sequence[IncomingRecord]) -> Plan:
    meanings = look_up(domain, {name for each in batch for name in each.names})
    known = _stored(domain, [incoming.id for incoming in batch])
    plan = Plan()
    for incoming in batch:
        if stored := known.get(incoming.id):
            named = dict(_among_carried(stored, name, meanings[name]) for name in incoming.names)
            meanings |= named
            plan.steps.append(_revision(incoming, stored, named))
        else:
            source = incoming.source is not None
            plan.steps.append(Step(incoming, None, incoming.names, True, source))
    plan.meanings = {name: meanings[name] for step in plan.steps for name in step.uses}
    plan.offers = _with_rivals(domain, {m.key for m in plan.meanings.values() if not m.present})
    return plan


def _among_carried(stored: KnownRecord, name: Name, meaning: Meaning) -> tuple[Name, Meaning]:
    """A bare label means the concept that the record carries under it, even among homonyms."""
    if not name.uri and meaning.key not in stored.keyphrases:
        for key, (uri, label, spelling) in stored.keyphrases.items():
            if uri and name.key in (label_key(label), label_key(spelling)):
                return Name(name.label, uri), Meaning(key, None, label, True)
    return name, meaning


def _with_rivals(domain: Domain, keys: Collection[str]) -> set[str]:
    labels = Label.objects.filter(domain_id=domain.pk).exclude(kind=LabelKind.FORMER)
    pairs = labels.values_list("key", "keyphrase__key")
    return {key for batch in batches(keys) for key, of in pairs.filter(key__in=batch) if key != of}


def _revision(incoming: IncomingRecord, stored: KnownRecord, named: Mapping[Name, Meaning]) -> Step:
    # A list of titles, such as many catalogues export, is no reason to drop the abstracts.
    abridged = not incoming.abstract and incoming.title == stored.title
    new_text = incoming.digest != stored.digest and not abridged
    new_source = incoming.source is not None and incoming.source != stored.source
    differs = bool(named) and {each.key for each in named.values()} != stored.keyphrases.keys()
    labels_a_uri = any(name.label and not each.label for name, each in named.items())
    taken = tuple(named) if (differs or labels_a_uri) and not stored.reviewed else ()
    return Step(incoming, stored, taken, new_text, new_source, differs and stored.reviewed)


def _stored(domain: Domain, identifiers: Collection[str]) -> dict[str, KnownRecord]:
    rows = StoredRecord.objects.filter(domain_id=domain.pk, identifier__in=identifiers)
    texts = list(rows.values_list("identifier", "pk", "title", "digest", "status"))
    pks = [text[1] for text in texts]
    keyphrases: dict[int, dict[str, Carried]] = defaultdict(dict)
    indexing = Indexing.objects.filter(record__in=pks)
    for pk, key, *carried in indexing.values_list(
        "record", "keyphrase__key", "keyphrase__uri", "keyphrase__label", "spelling"
    ):
        keyphrases[pk][key] = Carried(*carried)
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
            keyphrases[pk],
            pk in reviewed,
            sources.get(pk),
        )
        for identifier, pk, title, digest, status in texts
    }
