"""The tray: the part of the review page that shows a draft's choices."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render

from indexer.models import Draft
from indexer.services.review.choices import Choice, accepted, choice_key, choices_of, verdicts
from indexer.services.review.reasons import key_of
from indexer.services.suggestions import suggesting
from indexer.views.site.access import DomainRequest
from keyco.suggestions import Suggestion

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
    return {
        "draft": draft,
        "chosen": accepted(choices),
        "verdicts": verdicts(choices),
        "companions": _companions(draft, choices),
    }


def _companions(draft: Draft, choices: list[Choice]) -> list[Suggestion]:
    """Return what goes with the choices, other than what is decided or listed already."""
    ids = [choice.keyphrase for choice in accepted(choices) if choice.keyphrase is not None]
    if not ids:
        return []
    seen = {*verdicts(choices), *(choice_key(e["label"], e["keyphrase"]) for e in draft.shown)}
    found = suggesting.companions(
        draft.record.domain, ids, limit=COMPANIONS + len(seen), leave_out=draft.record.identifier
    )
    return [each for each in found if key_of(each) not in seen][:COMPANIONS]
