"""The changes of records' keyphrases, for a catalogue that polls."""

import re
from datetime import timedelta

from django.http import HttpResponse, JsonResponse
from ninja import Query, Router
from ninja.errors import HttpError

from indexer.api import schemas
from indexer.api.access import TokenRequest, find_project
from indexer.api.problems import documented
from indexer.services.records.changed import Cursor, changes_after
from indexer.services.records.reading import keyphrases_of
from indexer.services.records.times import parse_time
from keyco.codings import coding_of
from keyco.keyphrases import Keyphrase
from keyco.thesauri.minted_uris import mint

_START = Cursor()
_TICK = timedelta(microseconds=1)
# Microseconds since 1970, and a record's row.
_CURSOR = re.compile("([0-9]{1,17})-([0-9]{1,18})")

router = Router(tags=["Changes"])


@router.get(
    "/projects/{project_id}/changes",
    response=schemas.ChangeList,
    openapi_extra=documented(400, 404),
)
def list_changes(
    request: TokenRequest, project_id: str, paging: Query[schemas.ChangePaging]
) -> HttpResponse:
    """The records whose keyphrases were changed in keyco, oldest change first.

    Keep each answer's `cursor`, and send it with the next request: no change is then missed.
    """
    domain, start = find_project(request, project_id), _start(paging)
    fields = "changed_at", "record", "record__identifier", "record__status"
    found = list(changes_after(domain, start).values_list(*fields)[: paging.limit + 1])
    rows = found[: paging.limit]
    keyphrases, provenances = keyphrases_of([pk for _, pk, *_ in rows], {})
    changes = [
        {
            "document_id": identifier,
            "changed_at": changed_at.isoformat(),
            "status": status,
            "machine_made": pk in provenances,
            "subjects": list(map(_subject, keyphrases[pk])),
        }
        for changed_at, pk, identifier, status in rows
    ]
    end = Cursor(*rows[-1][:2]) if rows else start
    cursor = f"{max(0, (end.changed_at - _START.changed_at) // _TICK)}-{end.record}"
    return JsonResponse({"changes": changes, "cursor": cursor, "more": len(found) > len(rows)})


def _start(paging: schemas.ChangePaging) -> Cursor:
    if not paging.cursor:
        return Cursor(parse_time(paging.since)) if paging.since else _START
    if not (found := _CURSOR.fullmatch(paging.cursor)):
        raise HttpError(400, "cursor: send it as an earlier answer gave it")
    return Cursor(_START.changed_at + int(found[1]) * _TICK, int(found[2]))


def _subject(keyphrase: Keyphrase) -> dict[str, object]:
    return {
        "uri": keyphrase.uri or mint(keyphrase.label),
        "label": keyphrase.label or None,
        "notation": keyphrase.notation or None,
        "coding": coding_of(keyphrase) or None,
    }
