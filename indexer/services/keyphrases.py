"""Finding and adding a domain's keyphrases."""

from collections.abc import Iterable, Mapping

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

import keyco.keyphrases
from indexer.models import Domain, Indexing, Keyphrase, Label
from indexer.services.bulk import batches, insert_rows
from indexer.services.changes import log_changes
from indexer.services.locking import locked
from indexer.services.matching import FORMER_URI, PREFERRED, Name, bearers_of, match
from keyco.errors import KeycoError
from keyco.keyphrases import MAX_LABEL_LENGTH, fold, label_key, tidy


def vocabulary_of(domain: Domain) -> QuerySet[Keyphrase]:
    """Return the keyphrases, without those that were never listed and are no longer used."""
    carried = Exists(Indexing.objects.filter(keyphrase=OuterRef("pk")))
    succeeds = Exists(Keyphrase.objects.filter(successor=OuterRef("pk")))
    return Keyphrase.objects.filter(Q(listed=True) | carried | succeeds, domain=domain)


def find(domain: Domain, keyphrase: keyco.keyphrases.Keyphrase) -> Keyphrase | None:
    """Return the row that an id, a URI, a label or a former label stands for."""
    rows = Keyphrase.objects.filter(domain=domain)
    if keyphrase.id is not None and (row := rows.filter(pk=keyphrase.id).first()):
        return row
    key = checked_name(keyphrase.label, keyphrase.uri).key
    bearers = bearers_of(domain, [key])[key]
    if row := rows.filter(key=match(key, bearers)).first():
        return row
    # Whoever types a label means the one keyphrase that shows it, whether a concept or not.
    showing = [bearer.key for bearer in bearers if bearer.kind == PREFERRED]
    return rows.get(key=showing[0]) if len(showing) == 1 else None


def find_acceptable(domain: Domain, keyphrase: keyco.keyphrases.Keyphrase) -> Keyphrase | None:
    """Like `find`, but refuse a bad name, and what a closed domain has not approved."""
    name = checked_name(keyphrase.label, keyphrase.uri)
    row = find(domain, keyphrase)
    if row is None or row.status == Keyphrase.Status.PROPOSED:
        _check_open(domain, name)
    return row


def _check_open(domain: Domain, name: Name) -> None:
    if domain.closed:
        raise KeycoError(
            _("“%(label)s” is not in this domain’s closed vocabulary.")
            % {"label": name.uri or name.label}
        )


def resolve(
    domain: Domain, keyphrases: Iterable[keyco.keyphrases.Keyphrase], *, status: str
) -> list[Keyphrase]:
    """Return a row for each keyphrase, in order, adding the unknown ones with `status`.

    Two spellings of one keyphrase give its row twice. A closed domain takes no proposal.
    """
    with locked(domain):
        return [find(domain, each) or _add(domain, each, status) for each in keyphrases]


def _add(domain: Domain, keyphrase: keyco.keyphrases.Keyphrase, status: str) -> Keyphrase:
    name = checked_name(keyphrase.label, keyphrase.uri)
    if status == Keyphrase.Status.PROPOSED:
        _check_open(domain, name)
    ids = add_keyphrases(domain, {name.key: name}, status)
    log_changes(domain, keyphrases=ids.values())
    return Keyphrase.objects.get(pk=ids[name.key])


def checked_name(label: str, uri: str = "") -> Name:
    """Return a name as it is stored, or refuse one that cannot be."""
    name = Name(tidy(label.replace("\0", " ")), uri.replace("\0", "").strip())
    if not (name.label or name.uri):
        raise KeycoError(_("A keyphrase cannot be empty."))
    if max(len(name.label), len(name.uri)) > MAX_LABEL_LENGTH:
        raise KeycoError(
            _("A keyphrase can have up to %(limit)d characters.") % {"limit": MAX_LABEL_LENGTH}
        )
    return name


def ids_by_key(domain: Domain, keys: Iterable[str]) -> dict[str, int]:
    rows = Keyphrase.objects.filter(domain_id=domain.pk).values_list("key", "pk")
    return {key: pk for batch in batches(keys) for key, pk in rows.filter(key__in=batch)}


def add_keyphrases(domain: Domain, names: Mapping[str, Name], status: str) -> dict[str, int]:
    """Store new keyphrases, and return their ids by key. The caller logs them."""
    insert_rows(
        Keyphrase,
        ["domain_id", "key", "label", "uri", "status"],
        [(domain.pk, key, *name, str(status)) for key, name in names.items()],
    )
    ids = ids_by_key(domain, names)
    add_labels(domain, [(ids[key], PREFERRED, name.label) for key, name in names.items()])
    return ids


def add_labels(domain: Domain, labels: Iterable[tuple[int, str, str]]) -> None:
    """Store labels, each given as a keyphrase's id, a kind and a text."""
    insert_rows(
        Label,
        ["domain_id", "keyphrase_id", "kind", "text", "key", "folded"],
        [
            (domain.pk, pk, kind, text, text, "")
            if kind == FORMER_URI
            else (domain.pk, pk, kind, text, label_key(text), fold(text))
            for pk, kind, text in labels
            if text
        ],
    )
