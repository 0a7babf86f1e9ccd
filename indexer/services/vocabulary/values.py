"""The keyphrases on records, as the library's writers take them."""

from collections import defaultdict
from collections.abc import Iterable

from indexer.models import Decision, DecisionKind, Label, LabelKind, StoredKeyphrase
from indexer.services.db.bulk import batches
from indexer.services.vocabulary.deriving.codings import CODED, coded
from keyco.keyphrases import Keyphrase


def exported_keyphrases(ids: Iterable[int]) -> dict[int, Keyphrase]:
    """Their synonyms are their former labels, by which a writer knows the fields they came from."""
    found = {}
    for batch in batches(ids):
        former = defaultdict(list)
        labels = Label.objects.filter(keyphrase__in=batch, kind=LabelKind.FORMER)
        # A rename that only changed a label's case leaves no former label.
        renames = Decision.objects.filter(
            keyphrase__in=batch, kind=DecisionKind.RENAME, withdrawn_at=None
        )
        for pk, text in (
            *labels.order_by("pk").values_list("keyphrase", "text"),
            *renames.order_by("pk").values_list("keyphrase", "label"),
        ):
            former[pk].append(text)
        rows = StoredKeyphrase.objects.filter(pk__in=batch)
        for pk, label, uri, *coding in rows.values_list("pk", "label", "uri", *CODED):
            found[pk] = coded(Keyphrase(label, uri, tuple(dict.fromkeys(former[pk]))), *coding)
    return found
