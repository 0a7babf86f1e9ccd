"""Finding and adding a domain's keyphrases."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from indexer.models import Domain, Indexing, KeyphraseStatus, Label, StoredKeyphrase
from indexer.services.db.bulk import batches, insert_rows
from indexer.services.db.changes import log_changes
from indexer.services.db.locking import locked
from indexer.services.vocabulary.matching import FORMER_URI, PREFERRED, Name, label_matches, match
from keyco.errors import KeycoError
from keyco.keyphrases import MAX_LABEL_LENGTH, Keyphrase, fold, label_key, tidy


def vocabulary_of(domain: Domain) -> QuerySet[StoredKeyphrase]:
    return in_vocabulary(StoredKeyphrase.objects.filter(domain=domain))


def in_vocabulary(keyphrases: QuerySet[StoredKeyphrase]) -> QuerySet[StoredKeyphrase]:
    """Return the keyphrases, without those that were never listed and are no longer used."""
    carried = Exists(Indexing.objects.filter(keyphrase=OuterRef("pk")))
    succeeds = Exists(StoredKeyphrase.objects.filter(successor=OuterRef("pk")))
    return keyphrases.filter(Q(listed=True) | carried | succeeds)


def find(domain: Domain, keyphrase: Keyphrase) -> StoredKeyphrase | None:
    """Return the row that an id, a URI, a label or a former label stands for."""
    rows = StoredKeyphrase.objects.filter(domain=domain)
    if keyphrase.id is not None and (row := rows.filter(pk=keyphrase.id).first()):
        return row
    key = checked_name(keyphrase.label, keyphrase.uri).key
    matches = label_matches(domain, [key])[key]
    if row := rows.filter(key=match(key, matches)).first():
        return row
    # Whoever types a label means the one keyphrase that shows it, whether a concept or not.
    showing = [each.key for each in matches if each.kind == PREFERRED]
    return rows.get(key=showing[0]) if len(showing) == 1 else None


def find_acceptable(domain: Domain, keyphrase: Keyphrase) -> StoredKeyphrase | None:
    """Like `find`, but refuse a bad name, and what a closed domain has not approved."""
    name = checked_name(keyphrase.label, keyphrase.uri)
    row = find(domain, keyphrase)
    if row is None or row.status == KeyphraseStatus.PROPOSED:
        _check_open(domain, name)
    return row


def _check_open(domain: Domain, name: Name) -> None:
    if domain.closed:
        raise KeycoError(
            _("“%(label)s” is not in this domain’s closed vocabulary.")
            % {"label": name.uri or name.label}
        )


def resolve(
    domain: Domain, keyphrases: Iterable[Keyphrase], *, status: str
) -> list[StoredKeyphrase]:
    """Return a row for each keyphrase, in order, adding the unknown ones with `status`.

    Two spellings of one keyphrase give its row twice. A closed domain takes no proposal.
    """
    with locked(domain):
        return [find(domain, each) or _add(domain, each, status) for each in keyphrases]


def _add(domain: Domain, keyphrase: Keyphrase, status: str) -> StoredKeyphrase:
    name = checked_name(keyphrase.label, keyphrase.uri)
    if status == KeyphraseStatus.PROPOSED:
        _check_open(domain, name)
    ids = add_keyphrases(domain, {name.key: name}, status)
    log_changes(domain, keyphrases=ids.values())
    return StoredKeyphrase.objects.get(pk=ids[name.key])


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
    rows = StoredKeyphrase.objects.filter(domain_id=domain.pk).values_list("key", "pk")
    return {key: pk for batch in batches(keys) for key, pk in rows.filter(key__in=batch)}


def add_keyphrases(domain: Domain, names: Mapping[str, Name], status: str) -> dict[str, int]:
    """Store new keyphrases, and return their ids by key. The caller logs them."""
    insert_rows(
        StoredKeyphrase,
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


def labels_by_keyphrase(domain: Domain, *kinds: str) -> defaultdict[int, list[str]]:
    found = defaultdict(list)
    labels = Label.objects.filter(domain=domain, kind__in=kinds).order_by("pk")
    for pk, text in labels.values_list("keyphrase", "text"):
        found[pk].append(text)
    return found
