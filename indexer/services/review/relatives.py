"""Where an indexer can go in the thesauri from a keyphrase, or from a phrase."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from indexer.models import Domain, StoredKeyphrase
from indexer.services.review.completion import complete
from indexer.services.vocabulary.choosing import is_offered
from indexer.services.vocabulary.relations import relatives
from keyco.keyphrases import fold

MAX_LISTED = 200


@dataclass(frozen=True, slots=True)
class RelativeList:
    title: str
    keyphrases: list[StoredKeyphrase]
    left_out: int = 0


def relative_lists(domain: Domain, label: str, row: StoredKeyphrase | None) -> list[RelativeList]:
    """Return its broader, narrower and related concepts that may be chosen.

    What no thesaurus lists has none, and leads to the concepts that have its words.
    """
    if row and row.in_thesaurus:
        links = relatives([row.pk])[row.pk]
        linked = StoredKeyphrase.objects.in_bulk(links.all())
        titles = _("Broader"), _("Narrower"), _("Related")
        lists = [
            _listed(domain, title, [linked[pk] for pk in ids])
            for title, ids in zip(
                titles, (links.broader, links.narrower, links.related), strict=True
            )
        ]
    else:
        found = (offer.keyphrase for offer in complete(domain, label).offers)
        lists = [RelativeList(_("With the same words"), [k for k in found if k.in_thesaurus])]
    return [each for each in lists if each.keyphrases]


def _listed(domain: Domain, title: str, rows: list[StoredKeyphrase]) -> RelativeList:
    offered = [row for row in rows if is_offered(domain, row)]
    offered.sort(key=lambda row: (fold(row.label), row.key))
    return RelativeList(title, offered[:MAX_LISTED], len(offered[MAX_LISTED:]))
