"""The tray: the part of the review page that shows a draft's choices."""

from collections.abc import Set
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from indexer.models import Draft, StoredKeyphrase
from indexer.services.review.choices import (
    Choice,
    accepted,
    choices_of,
    entry_key,
    ids_of,
    verdicts,
)
from indexer.services.review.claims import rival
from indexer.services.review.completion import complete
from indexer.services.review.reasons import key_of
from indexer.services.suggestions import suggesting
from indexer.services.upkeep.editions import successor_ids
from indexer.views.site.access import DomainRequest
from keyco.errors import KeycoError

COMPANIONS = 6


def own_draft(request: DomainRequest, draft_id: UUID) -> Draft | None:
    found = Draft.objects.filter(pk=draft_id, user=request.user, record__domain=request.domain)
    draft = found.select_related("record").defer("record__folded").first()
    if draft:
        draft.user, draft.record.domain = request.user, request.domain
    return draft


def tray(request: DomainRequest, draft: Draft, refusal: str = "") -> HttpResponse:
    return render(request, "review/tray.html", tray_context(draft) | {"refusal": refusal})


def tray_context(draft: Draft) -> dict[str, object]:
    """Return the part of the page that follows the choices."""
    choices = choices_of(draft)
    chosen = accepted(choices)
    ambiguous = next((choice for choice in chosen if choice.ambiguous), None)
    companions = [] if ambiguous else _companions(draft, choices)
    ids = [*companions, *(each.keyphrase for each in chosen)]
    rows = StoredKeyphrase.objects.select_related("successor").in_bulk(ids)
    with_rows = [(choice, rows.get(choice.keyphrase)) for choice in chosen]
    return {
        "draft": draft,
        "choices": choices,
        "chosen": with_rows,
        "successors": _successors(with_rows),
        "companions": [rows[pk] for pk in companions],
        "ambiguous": ambiguous,
        "completion": ambiguous and complete(draft.record.domain, ambiguous.label, draft.record),
        "rival": rival(draft.record, draft.user),
    }


def check_seen(request: DomainRequest, draft: Draft, changed: Set[str] = frozenset()) -> None:
    """Refuse to go on if the page's tray is not the draft, other than in the `changed` keys.

    A page sends the keys of its chips, in order. Another tab may have changed the draft since.
    """
    if (seen := request.POST.get("seen")) is None:
        return
    on_page = [keys.split() for keys in seen.split(",") if keys]
    saved = [list(choice.keys) for choice in accepted(choices_of(draft))]
    if [*filter(changed.isdisjoint, on_page)] != [*filter(changed.isdisjoint, saved)]:
        raise KeycoError(_("Your choices were changed in another tab. Check them here."))


def _successors(
    chosen: list[tuple[Choice, StoredKeyphrase | None]],
) -> list[tuple[Choice, StoredKeyphrase]]:
    """Pair each chosen keyphrase that is deprecated with each that may take its place."""
    pairs = [(choice, pk) for choice, row in chosen if row for pk in successor_ids(row)]
    rows = StoredKeyphrase.objects.in_bulk([pk for _choice, pk in pairs])
    return [(choice, rows[pk]) for choice, pk in pairs if rows[pk].is_suggested]


def _companions(draft: Draft, choices: list[Choice]) -> list[int]:
    """Return what goes with the choices, other than what is decided or listed already."""
    ids = ids_of(choices)
    if not ids:
        return []
    seen = {*verdicts(choices), *(entry_key(each) for each in draft.shown if each.get("listed"))}
    found = suggesting.companions(
        draft.record.domain, ids, limit=COMPANIONS + len(seen), leave_out=draft.record.identifier
    )
    new = (each.keyphrase for each in found if key_of(each) not in seen)
    return [each.id for each in new if each and each.id][:COMPANIONS]
