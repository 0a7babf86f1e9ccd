"""The spelling under which a keyphrase is shown, where no thesaurus or manager has set one."""

from collections import defaultdict

from django.db.models import Count

from indexer.models import Domain, Indexing, Label, StoredKeyphrase
from indexer.services.db.bulk import batches, update_rows
from indexer.services.db.changes import log_changes
from indexer.services.db.locking import ShortTransactions
from indexer.services.vocabulary.keyphrases import add_labels
from indexer.services.vocabulary.matching import PREFERRED


def respell(transactions: ShortTransactions) -> None:
    """Show each keyphrase as most of its records spell it, whatever order they came in."""
    for batch in batches(_corrections(transactions.domain).items(), 2000):
        with transactions.begin():
            labels = dict(batch)
            rows = StoredKeyphrase.objects.filter(pk__in=labels, stated_label="", renamed=False)
            relabel(
                transactions.domain, {pk: labels[pk] for pk in rows.values_list("pk", flat=True)}
            )


def relabel(domain: Domain, labels: dict[int, str]) -> None:
    """Give keyphrases labels that leave their keys as they are."""
    update_rows(StoredKeyphrase, ["label"], [(label, pk) for pk, label in labels.items()])
    for batch in batches(labels):
        Label.objects.filter(keyphrase__in=batch, kind=PREFERRED).delete()
    add_labels(domain, [(pk, PREFERRED, label) for pk, label in labels.items()])
    log_changes(domain, keyphrases=labels)


def _corrections(domain: Domain) -> dict[int, str]:
    shown = StoredKeyphrase.objects.filter(domain=domain, stated_label="", renamed=False)
    uses = (
        Indexing.objects.filter(keyphrase__in=shown)
        .exclude(spelling="")
        .values_list("keyphrase", "spelling")
        .annotate(Count("pk"))
        .order_by()
    )
    votes = defaultdict(list)
    for pk, spelling, count in uses:
        # In a tie, `Verbe` comes before `verbe`, and both before `VERBE`.
        votes[pk].append((-count, spelling.isupper(), spelling))
    best = {pk: min(spellings)[-1] for pk, spellings in votes.items()}
    labels = shown.order_by("pk").values_list("pk", "label")
    return {pk: best[pk] for pk, label in labels if best.get(pk, label) != label}
