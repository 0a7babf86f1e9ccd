"""A manager's decisions on keyphrases. Each counts from the next suggestion on."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.translation import gettext as _

from indexer.models import Domain, KeyphraseStatus, Label, StoredKeyphrase
from indexer.services.db.changes import log_changes
from indexer.services.db.locking import locked
from indexer.services.vocabulary.keyphrases import (
    add_keyphrases,
    add_labels,
    checked_name,
    ids_by_key,
    vocabulary_of,
)
from indexer.services.vocabulary.matching import FORMER, FORMER_URI, PREFERRED
from indexer.services.vocabulary.merging import absorb, log_succession, successors
from indexer.services.vocabulary.spelling import relabel
from keyco.errors import KeycoError
from keyco.keyphrases import label_key

Status = KeyphraseStatus


def add(domain: Domain, label: str) -> StoredKeyphrase:
    """Add an approved keyphrase that no record has brought."""
    name = checked_name(label)
    with locked(domain):
        _make_room(domain, name.label)
        pk = add_keyphrases(domain, {name.key: name}, Status.APPROVED)[name.key]
        StoredKeyphrase.objects.filter(pk=pk).update(renamed=True, listed=True)
        log_changes(domain, keyphrases=[pk])
        return StoredKeyphrase.objects.get(pk=pk)


def rename(keyphrase: StoredKeyphrase, label: str) -> None:
    """Change the label. Imports that bring the former one still find the keyphrase."""
    name = checked_name(label, keyphrase.uri)
    if not name.label:
        raise KeycoError(_("A keyphrase cannot be empty."))
    with _current(keyphrase):
        if label_key(name.label) != label_key(keyphrase.label):
            _make_room(keyphrase.domain, name.label)
            keyphrase.labels.filter(kind=FORMER, key=label_key(name.label)).delete()
            _remember(keyphrase, keyphrase.label)
            keyphrase.indexing.update(spelling="", by_label=False)
        keyphrase.key, keyphrase.label, keyphrase.renamed = name.key, name.label, True
        keyphrase.save(update_fields=["key", "renamed"])
        relabel(keyphrase.domain, {keyphrase.pk: name.label})


def merge(source: StoredKeyphrase, target: StoredKeyphrase) -> None:
    """Make `source` a former label of `target`, which takes over its records."""
    with _current(source, target):
        _check_other(source, target)
        source.indexing.update(spelling="", by_label=False)
        _remember(target, source.label, source.uri)
        absorb(source.domain, {source.pk: target.pk})


def deprecate(keyphrase: StoredKeyphrase, successor: StoredKeyphrase | None) -> None:
    """Stop suggesting a keyphrase. Its records keep it, and teach its successor instead."""
    with _current(keyphrase, *filter(None, [successor])):
        if successor:
            _check_other(keyphrase, successor)
            if keyphrase.pk in successors(successor.pk):
                raise KeycoError(
                    _("“%(label)s” is itself deprecated in favour of this keyphrase.")
                    % {"label": successor}
                )
        _set_status(keyphrase, Status.DEPRECATED, successor)


def exclude(keyphrase: StoredKeyphrase) -> None:
    """Stop suggesting a keyphrase, which indexers can still choose."""
    with _current(keyphrase):
        _set_status(keyphrase, Status.EXCLUDED)


def approve(keyphrase: StoredKeyphrase) -> None:
    """Accept a proposal, or take back a deprecation or an exclusion."""
    with _current(keyphrase):
        StoredKeyphrase.objects.filter(pk=keyphrase.pk).update(listed=True)
        _set_status(keyphrase, Status.APPROVED)


def keep_apart(keyphrase: StoredKeyphrase) -> None:
    """Decline the merges that are offered for a keyphrase."""
    StoredKeyphrase.objects.filter(pk=keyphrase.pk).update(kept_apart=True)


def forget(keyphrase: StoredKeyphrase, label: int) -> None:
    """Drop a former label or URI, so that an import may bring it back as a keyphrase."""
    with _current(keyphrase):
        keyphrase.labels.filter(pk=label, kind__in=[FORMER, FORMER_URI]).delete()
        log_changes(keyphrase.domain, keyphrases=[keyphrase.pk])


@contextmanager
def _current(*keyphrases: StoredKeyphrase) -> Iterator[None]:
    """Lock the domain, and read the keyphrases again: another manager may have been quicker."""
    with locked(keyphrases[0].domain):
        for keyphrase in keyphrases:
            try:
                keyphrase.refresh_from_db()
            except StoredKeyphrase.DoesNotExist:
                raise KeycoError(
                    _("“%(label)s” has just been merged into another keyphrase.")
                    % {"label": keyphrase}
                ) from None
        yield


def _set_status(
    keyphrase: StoredKeyphrase, status: str, successor: StoredKeyphrase | None = None
) -> None:
    succeeded = keyphrase.successor != successor
    keyphrase.status, keyphrase.successor = status, successor
    keyphrase.save(update_fields=["status", "successor"])
    if succeeded:
        log_succession(keyphrase.domain, [keyphrase.pk])
    else:
        log_changes(keyphrase.domain, keyphrases=[keyphrase.pk])


def _remember(keyphrase: StoredKeyphrase, label: str, uri: str = "") -> None:
    """Let imports that bring this label or URI find the keyphrase."""
    keyphrase.labels.filter(kind=FORMER, key=label_key(label)).delete()
    add_labels(keyphrase.domain, [(keyphrase.pk, FORMER, label), (keyphrase.pk, FORMER_URI, uri)])


def _check_other(keyphrase: StoredKeyphrase, other: StoredKeyphrase) -> None:
    if other.pk == keyphrase.pk or other.domain_id != keyphrase.domain_id:
        raise KeycoError(_("Choose another keyphrase of this domain."))


def _make_room(domain: Domain, label: str) -> None:
    """Refuse a label that the vocabulary shows. A row that nothing uses any longer gives way."""
    showing = Label.objects.filter(domain=domain, key=label_key(label), kind=PREFERRED)
    ids = [
        *showing.values_list("keyphrase", flat=True),
        *ids_by_key(domain, [label_key(label)]).values(),
    ]
    if vocabulary_of(domain).filter(pk__in=ids).exists():
        raise KeycoError(
            _("The vocabulary has “%(label)s” already. Two keyphrases become one by a merge.")
            % {"label": label}
        )
    if ids:
        StoredKeyphrase.objects.filter(pk__in=ids).delete()
        log_changes(domain, keyphrases=set(ids))
