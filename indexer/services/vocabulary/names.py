"""Labels and URIs, and the row that each has."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from indexer.models import Domain, Label, StoredKeyphrase
from indexer.services.db.bulk import among, batches, insert_rows
from keyco.errors import KeycoError
from keyco.keyphrases import MAX_LABEL_LENGTH, check_lengths, fold_key, label_key, tidy


class Name(NamedTuple):
    """A keyphrase as a record or a person gives it."""

    label: str
    uri: str
    coding: str = ""
    """What a file said of it besides, as `keyco.codings.as_text` writes that."""

    @property
    def key(self) -> str:
        return self.uri or label_key(self.label)


def checked_name(label: str, uri: str = "") -> Name:
    """Return a name as it is stored, or refuse one that cannot be."""
    name = Name(tidy(label.replace("\0", " ")), uri.replace("\0", "").strip())
    if not (name.label or name.uri):
        raise KeycoError(_("A keyphrase cannot be empty."))
    if len(name.label) > MAX_LABEL_LENGTH:
        raise KeycoError(
            _("A keyphrase can have up to %(limit)d characters.") % {"limit": MAX_LABEL_LENGTH}
        )
    check_lengths(name.label, name.uri)
    return name


def ids_by_key(domain: Domain, keys: Iterable[str]) -> dict[str, int]:
    rows = StoredKeyphrase.objects.filter(domain_id=domain.pk).values_list("key", "pk")
    return {key: pk for batch in batches(keys) for key, pk in rows.filter(key__in=among(batch))}


def labels_with_keys(domain: Domain, keys: Collection[str]) -> QuerySet[Label]:
    folded = among(map(fold_key, keys))
    return Label.objects.filter(domain_id=domain.pk, folded__in=folded, key__in=among(keys))


def redirected(ids: Iterable[int]) -> dict[int, int]:
    """Return what everyone sees for each of these keyphrases."""
    rows = StoredKeyphrase.objects.values_list("pk", "redirect")
    return {pk: to or pk for batch in batches(ids) for pk, to in rows.filter(pk__in=among(batch))}


def add_rows(domain: Domain, names: Mapping[str, Name]) -> tuple[dict[str, int], set[str]]:
    """Add proposals where there is no row. Return all ids by key, and the new keys to derive."""
    ids = ids_by_key(domain, names)
    new = {key: name for key, name in names.items() if key not in ids}
    insert_rows(
        StoredKeyphrase,
        ["domain_id", "key", "spelling", "uri", "proposed"],
        [(domain.pk, key, name.label, name.uri, True) for key, name in new.items()],
    )
    return ids | ids_by_key(domain, new), set(new)
