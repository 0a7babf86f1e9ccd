"""The schemes that a domain indexes in. An export removes no subject of any other."""

from indexer.models import Domain, Indexing, Review
from indexer.services.vocabulary.deriving.uses import Use
from keyco.codings import from_text
from keyco.formats.marc.coding import scheme_name
from keyco.formats.schemes import UNSPECIFIED, names_authors


def own_schemes(domain: Domain) -> set[str]:
    """Return those of its thesauri, and those of the indexing that it has taken from files."""
    listed = domain.keyphrases.filter(listed=True).order_by()
    schemes = set(listed.values_list("scheme", flat=True).distinct())
    for read, coding, by_label in _uses(domain):
        carried = from_text(coding)
        schemes.add(scheme_name(carried.marc_field) if carried.marc_field else carried.scheme)
        # TEI's free terms name no scheme, so theirs is the group that they were read from.
        if by_label and read and (read == UNSPECIFIED or names_authors(read)):
            schemes.add(read)
    return schemes - {""}


def _uses(domain: Domain) -> set[tuple[str | None, str, bool]]:
    """Return what records carry or, before a review, carried: each after its source's scheme."""
    uses = Indexing.with_duplicates.filter(record__domain=domain)
    found: set[tuple[str | None, str, bool]] = set(
        uses.order_by().values_list("record__source__subjects", "coding", "by_label").distinct()
    )
    reviews = Review.objects.standing_in(domain).filter(record__source__isnull=False)
    for read, before in reviews.values_list("record__source__subjects", "uses_before").iterator():
        found |= {(read, use.coding, use.by_label) for use in (Use(*fields) for fields in before)}
    return found
