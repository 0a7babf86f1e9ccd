"""Domains, records and keyphrases for tests, made through the services."""

from indexer.models import DecisionKind, KeyphraseStatus
from indexer.services.domains import create_domain
from indexer.services.records.writing import add_record, replace_uses
from indexer.services.vocabulary.choosing import resolve
from indexer.services.vocabulary.decisions import decide
from indexer.services.vocabulary.deriving.uses import Use
from keyco.keyphrases import Keyphrase
from keyco.records import Record


def make_domain(slug="linguistics", language="fr", name="", **settings):
    domain = create_domain(slug, language, name)
    for field, value in settings.items():
        setattr(domain, field, value)
    domain.save(update_fields=list(settings))
    return domain


def make_record(domain, identifier=None, title=None, abstract="", keyphrases=()):
    """Return a stored record, which is indexed if it is given the labels of keyphrases."""
    identifier = identifier or f"r{domain.records.count() + 1}"
    record = Record(
        identifier,
        f"Notice {identifier}" if title is None else title,
        abstract,
        keyphrases=tuple(map(Keyphrase, keyphrases)),
    )
    return add_record(domain, record)


def make_automatic(domain, identifier, labels):
    """Give a pending record these keyphrases in a run of its own, and return it."""
    record = domain.records.get(identifier=identifier)
    rows = resolve(domain, map(Keyphrase, labels), proposed=True)
    run = domain.runs.create(number=domain.runs.count() + 1, min_f1=0.6, sample=0, indexed=1)
    replace_uses(record, [Use(row.pk, run_id=run.pk, probability=0.9) for row in rows])
    return record


def make_keyphrase(domain, label, uri="", status=KeyphraseStatus.APPROVED):
    """Return a keyphrase that counts without a record, unless it is only proposed."""
    [keyphrase] = resolve(domain, [Keyphrase(label, uri)], proposed=True)
    if status != KeyphraseStatus.PROPOSED:
        kinds = {"approved": "approval", "excluded": "exclusion", "deprecated": "deprecation"}
        for kind in dict.fromkeys([DecisionKind.APPROVAL, kinds[status]]):
            decide(keyphrase, kind, "manager")
    return keyphrase


TOPICS = {
    "Amphore": "Les amphores à vin et leur commerce dans le port de {}.",
    "Sépulture": "Une nécropole et ses sépultures à {}.",
    "Monnaie": "Un trésor de monnaies en bronze trouvé à {}.",
}


def archaeology_domain():
    """Return a domain with two indexed records on each of `TOPICS`."""
    domain = make_domain("archeo", name="Archéologie <b>x</b>")
    for label, text in TOPICS.items():
        for town in ("Arles", "Lyon"):
            make_record(domain, f"{label}-{town}", text.format(town), "", [label, "Gaule"])
    return domain
