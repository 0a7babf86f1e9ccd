"""Which keyphrases an indexer may put on a record."""

from collections.abc import Container, Iterable

from django.utils.translation import gettext as _

from indexer.models import Domain, KeyphraseStatus, StoredKeyphrase
from indexer.services.db.locking import locked
from indexer.services.vocabulary.keyphrases import add_names, find, is_present, look_up
from indexer.services.vocabulary.names import checked_name
from keyco.errors import KeycoError
from keyco.keyphrases import Keyphrase


def find_choosable(
    domain: Domain, keyphrase: Keyphrase, carried: Container[int] = ()
) -> StoredKeyphrase | None:
    """Return the keyphrase or its last successor, or nothing for a new one; or refuse it.

    A record may keep what it has `carried` so far, whatever has been decided since.
    """
    row = find(domain, keyphrase)
    if row and row.pk in carried:
        return row
    if row:
        row = row.successor or row
        check_choosable(domain, row)
    if not (row and is_present(row)):
        name = checked_name(keyphrase.label, keyphrase.uri)
        _check_open(domain, name.uri or name.label)
        return row if row and row.uri else None
    return row


def is_offered(domain: Domain, row: StoredKeyphrase) -> bool:
    """Say whether to offer it to an indexer: it may be chosen, and is not deprecated."""
    refused = {KeyphraseStatus.DEPRECATED, KeyphraseStatus.REJECTED}
    if domain.is_closed:
        refused.add(KeyphraseStatus.PROPOSED)
    allowed = row.in_thesaurus or not domain.thesauri_only
    return allowed and bool(row.label) and row.status not in refused


def check_choosable(domain: Domain, row: StoredKeyphrase) -> None:
    if row.status == KeyphraseStatus.REJECTED:
        raise KeycoError(_("A manager has rejected “%(label)s”.") % {"label": row})
    if row.status == KeyphraseStatus.PROPOSED or (domain.thesauri_only and not row.in_thesaurus):
        _check_open(domain, str(row))
    if row.status == KeyphraseStatus.DEPRECATED and len(row.successors) > 1:
        successors = StoredKeyphrase.objects.filter(pk__in=row.successors).order_by("key")
        raise KeycoError(
            _("“%(label)s” is deprecated. Choose among its successors: %(successors)s.")
            % {"label": row, "successors": ", ".join(map(str, successors))}
        )
    if row.status == KeyphraseStatus.DEPRECATED and domain.is_closed:
        raise KeycoError(
            _("“%(label)s” is deprecated in this domain’s closed vocabulary.") % {"label": row}
        )


def _check_open(domain: Domain, label: str) -> None:
    if domain.thesauri_only:
        raise KeycoError(_("“%(label)s” is not in this domain’s thesauri.") % {"label": label})
    if domain.is_closed:
        raise KeycoError(
            _("“%(label)s” is not in this domain’s closed vocabulary.") % {"label": label}
        )


def resolve(
    domain: Domain, keyphrases: Iterable[Keyphrase], *, proposed: bool
) -> list[StoredKeyphrase]:
    """Return a row for each keyphrase, in order, adding those that the vocabulary lacks.

    Two spellings of one keyphrase give its row twice.
    """
    with locked(domain):
        return [_resolved(domain, each, proposed) for each in keyphrases]


def _resolved(domain: Domain, keyphrase: Keyphrase, proposed: bool) -> StoredKeyphrase:
    row = find(domain, keyphrase)
    if row and is_present(row):
        return row
    # A draft names a keyphrase by its id and its label, which may not be its key.
    given = Keyphrase(row.spelling, row.uri) if row and keyphrase.id else keyphrase
    name = checked_name(given.label, given.uri)
    pk = add_names(domain, look_up(domain, [name]), proposed=proposed)[name.key]
    row = StoredKeyphrase.objects.get(pk=pk)
    return row.redirect or row
