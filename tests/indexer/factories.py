"""Domains, records and keyphrases for tests, made through the services."""

import keyco.keyphrases
import keyco.records
from indexer.models import Keyphrase
from indexer.services.domains import create_domain
from indexer.services.keyphrases import resolve
from indexer.services.records import add_record


def make_domain(slug="linguistics", language="fr", name="", **settings):
    domain = create_domain(slug, language, name)
    for field, value in settings.items():
        setattr(domain, field, value)
    domain.save(update_fields=list(settings))
    return domain


def make_record(domain, identifier=None, title=None, abstract="", keyphrases=()):
    """Return a stored record, which is indexed if it is given the labels of keyphrases."""
    identifier = identifier or f"r{domain.records.count() + 1}"
    record = keyco.records.Record(
        identifier,
        f"Notice {identifier}" if title is None else title,
        abstract,
        keyphrases=tuple(map(keyco.keyphrases.Keyphrase, keyphrases)),
    )
    return add_record(domain, record)


def make_keyphrase(domain, label, uri="", status=Keyphrase.Status.APPROVED):
    """Return a keyphrase that counts without a record, unless it is only proposed."""
    [keyphrase] = resolve(domain, [keyco.keyphrases.Keyphrase(label, uri)], status=status)
    keyphrase.listed = status != Keyphrase.Status.PROPOSED
    keyphrase.save(update_fields=["listed"])
    return keyphrase
