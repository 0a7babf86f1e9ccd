"""A manager's decisions on keyphrases. Each counts from the next suggestion on.

`by` is the manager's user name. Repeating a decision changes nothing.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.translation import gettext as _

from indexer.models import DecisionKind, Domain, KeyphraseStatus, LabelKind, StoredKeyphrase
from indexer.services.db.locking import locked
from indexer.services.vocabulary.decisions import decide, standing_on, withdraw
from indexer.services.vocabulary.keyphrases import add_names, find, in_vocabulary, look_up
from indexer.services.vocabulary.names import checked_name, labels_with_keys
from keyco.errors import KeycoError
from keyco.keyphrases import Keyphrase, label_key

_AGAINST = DecisionKind.REJECTION, DecisionKind.EXCLUSION, DecisionKind.DEPRECATION


class NotSuggestedError(KeycoError):
    """Records would pass to a keyphrase that is not suggested. `anyway` lets them."""


def add(domain: Domain, label: str, *, by: str = "") -> StoredKeyphrase:
    """Add an approved keyphrase that no record has brought."""
    name = checked_name(label)
    with locked(domain):
        _check_unused(domain, name.label)
        pk = add_names(domain, look_up(domain, [name]), proposed=True)[name.key]
        row = StoredKeyphrase.objects.get(pk=pk)
        decide(row := row.redirect or row, DecisionKind.ADDITION, by, text=name.label)
        return row


def rename(keyphrase: StoredKeyphrase, label: str, *, by: str = "") -> None:
    """Change the label. Imports that bring the former one still find the keyphrase."""
    label = checked_name(label).label
    with _current(keyphrase):
        if label_key(label) != label_key(keyphrase.label):
            _check_unused(keyphrase.domain, label, keyphrase)
        if label != keyphrase.label:
            decide(keyphrase, DecisionKind.RENAME, by, text=label)


def add_synonym(keyphrase: StoredKeyphrase, label: str, *, by: str = "") -> None:
    label = checked_name(label).label
    with _current(keyphrase):
        kinds = LabelKind.PREFERRED, LabelKind.SYNONYM
        if not keyphrase.labels.filter(key=label_key(label), kind__in=kinds).exists():
            decide(keyphrase, DecisionKind.SYNONYM, by, text=label)


def remove_synonym(keyphrase: StoredKeyphrase, label: str, *, by: str = "") -> None:
    with _current(keyphrase):
        key = label_key(checked_name(label).label)
        if synonym := keyphrase.labels.filter(key=key, kind=LabelKind.SYNONYM).first():
            decide(keyphrase, DecisionKind.NO_SYNONYM, by, text=synonym.text)


def merge(
    source: StoredKeyphrase, target: StoredKeyphrase, *, anyway: bool = False, by: str = ""
) -> None:
    """Show `target` wherever records, imports or a thesaurus give `source`."""
    with _current(target):
        source.refresh_from_db()
        if source.redirect_id != target.pk:
            _check_not_merged(source)
            _check_target(source, target, anyway)
            decide(source, DecisionKind.MERGE, by, other=target)


def deprecate(
    keyphrase: StoredKeyphrase,
    successor: StoredKeyphrase | None,
    *,
    anyway: bool = False,
    by: str = "",
) -> None:
    """Stop suggesting a keyphrase. Its records keep it, and teach its successor instead."""
    with _current(keyphrase, *filter(None, [successor])):
        successors = [successor.pk] if successor else []
        if (keyphrase.status, keyphrase.successors) == (KeyphraseStatus.DEPRECATED, successors):
            return
        if successor:
            _check_no_circle(keyphrase, successor)
            _check_target(keyphrase, successor, anyway)
        decide(keyphrase, DecisionKind.DEPRECATION, by, other=successor)


def exclude(keyphrase: StoredKeyphrase, *, by: str = "") -> None:
    """Stop suggesting a keyphrase, which indexers can still choose."""
    with _current(keyphrase):
        if keyphrase.status == KeyphraseStatus.PROPOSED:
            raise KeycoError(_("Approve or reject the proposal first."))
        if keyphrase.status != KeyphraseStatus.EXCLUDED:
            decide(keyphrase, DecisionKind.EXCLUSION, by)


def reject(keyphrase: StoredKeyphrase, *, by: str = "") -> None:
    """Keep a proposal out of the vocabulary. Nobody can choose it again."""
    with _current(keyphrase):
        if keyphrase.status == KeyphraseStatus.PROPOSED:
            decide(keyphrase, DecisionKind.REJECTION, by)
        elif keyphrase.status != KeyphraseStatus.REJECTED:
            raise KeycoError(_("“%(label)s” is no longer a proposal.") % {"label": keyphrase})


def approve(keyphrase: StoredKeyphrase, *, by: str = "") -> None:
    """Withdraw what keeps it from being suggested; if it still is not approved, approve it."""
    with _current(keyphrase):
        for decision in standing_on(keyphrase).filter(kind__in=_AGAINST):
            withdraw(decision, by=by)
        keyphrase.refresh_from_db()
        if keyphrase.status != KeyphraseStatus.APPROVED:
            decide(keyphrase, DecisionKind.APPROVAL, by)


def keep_apart(keyphrase: StoredKeyphrase, *, by: str = "") -> None:
    """Decline the merges that are offered for a keyphrase."""
    with _current(keyphrase):
        if not keyphrase.kept_apart:
            decide(keyphrase, DecisionKind.NO_MERGE, by)


@contextmanager
def _current(*keyphrases: StoredKeyphrase) -> Iterator[None]:
    """Lock the domain, and read the keyphrases again: another manager may have been quicker."""
    with locked(keyphrases[0].domain):
        for keyphrase in keyphrases:
            keyphrase.refresh_from_db()
            _check_not_merged(keyphrase)
        yield


def _check_not_merged(keyphrase: StoredKeyphrase) -> None:
    if keyphrase.redirect:
        raise KeycoError(
            _("“%(label)s” has just been merged into “%(other)s”.")
            % {"label": keyphrase, "other": keyphrase.redirect}
        )


def _check_target(keyphrase: StoredKeyphrase, other: StoredKeyphrase, anyway: bool) -> None:
    if other.pk == keyphrase.pk or other.domain_id != keyphrase.domain_id:
        raise KeycoError(_("Choose another keyphrase of this domain."))
    if not (anyway or other.is_suggested):
        cause = other.get_status_display() if other.label else _("without a label")
        raise NotSuggestedError(
            _("“%(other)s” is not suggested (%(cause)s), so “%(label)s” would not be either.")
            % {"other": other, "cause": cause, "label": keyphrase}
        )


def _check_no_circle(keyphrase: StoredKeyphrase, successor: StoredKeyphrase) -> None:
    seen, following = {successor.pk}, successor.successors
    while len(following) == 1 and following[0] not in seen:
        if following[0] == keyphrase.pk:
            raise KeycoError(
                _("“%(label)s” is itself deprecated in favour of this keyphrase.")
                % {"label": successor}
            )
        seen.add(following[0])
        following = StoredKeyphrase.objects.get(pk=following[0]).successors


def _check_unused(domain: Domain, label: str, keyphrase: StoredKeyphrase | None = None) -> None:
    """Refuse a label that another keyphrase shows, or by which records find another."""
    showing = labels_with_keys(domain, [label_key(label)]).filter(kind=LabelKind.PREFERRED)
    found = find(domain, Keyphrase(label))
    ids = {*showing.values_list("keyphrase", flat=True), found and found.pk}
    others = StoredKeyphrase.objects.filter(pk__in=ids - {None, keyphrase and keyphrase.pk})
    if other := in_vocabulary(others).first():
        if label_key(other.label) == label_key(label):
            message = _(
                "The vocabulary has “%(label)s” already. Two keyphrases become one by a merge."
            )
        else:
            message = _("“%(label)s” is a former label of “%(other)s”.")
        raise KeycoError(message % {"label": label, "other": other})
