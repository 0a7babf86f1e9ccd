"""Suggesting and learning."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from django.http import HttpResponse, JsonResponse
from ninja import Body, Form, Query, Router
from ninja.errors import HttpError

from indexer.api import schemas
from indexer.api.access import TokenRequest, find_project
from indexer.api.documents import indexed_record, submit
from indexer.api.problems import documented
from indexer.models import Domain
from indexer.services.review.api_reviews import learn_records
from indexer.services.suggestions import suggesting
from indexer.services.vocabulary.languages import has_labels_in
from keyco.text.languages import stated_language

ERRORS = documented(400, 404, 413, 503)

_Sent = TypeVar("_Sent")
_Read = TypeVar("_Read")

router = Router(tags=["Indexing"])


@router.post(
    "/projects/{project_id}/suggest", response=schemas.SuggestionResultList, openapi_extra=ERRORS
)
def suggest(
    request: TokenRequest, project_id: str, form: Form[schemas.SuggestForm]
) -> HttpResponse:
    """Suggest keyphrases for one text, best first."""
    domain = _project_for(request, project_id, form)
    metadata: schemas.GivenMetadata = {
        name.removeprefix("metadata_"): values
        for name, values in request.POST.lists()
        if name.startswith("metadata_")
    }
    submission = submit(form.text, metadata, domain.language)
    ranking = suggesting.suggest(
        domain, submission.record, limit=form.limit, threshold=form.threshold
    )
    # A ready response: ninja would take longer to check the results than keyco to find them.
    return JsonResponse({"results": submission.results(ranking, form.language)})


@router.post(
    "/projects/{project_id}/suggest-batch",
    response=list[schemas.BatchSuggestionResult],
    openapi_extra=ERRORS,
)
def suggest_batch(
    request: TokenRequest,
    project_id: str,
    batch: Body[schemas.DocumentBatch],
    selection: Query[schemas.Selection],
) -> HttpResponse:
    """Suggest keyphrases for up to 32 documents."""
    domain = _project_for(request, project_id, selection)
    submissions = _read_each(
        batch.documents, lambda each: submit(each.text, each.metadata, domain.language)
    )
    records = [each.record for each in submissions]
    rankings = suggesting.suggest_all(
        domain, records, limit=selection.limit, threshold=selection.threshold
    )
    answers = [
        {"document_id": document.document_id, "results": each.results(ranking, selection.language)}
        for document, each, ranking in zip(batch.documents, submissions, rankings, strict=True)
    ]
    return JsonResponse(answers, safe=False)


@router.post(
    "/projects/{project_id}/learn",
    response={204: None},
    openapi_extra=documented(400, 403, 404, 409, 413),
)
def learn(
    request: TokenRequest, project_id: str, documents: Body[schemas.IndexedDocuments]
) -> HttpResponse:
    """Store up to 1,000 indexed documents. They count from the next request on."""
    domain = find_project(request, project_id)
    records = _read_each(documents, lambda each: indexed_record(domain, each))
    # As in Annif, a document without text or subjects has nothing to teach, and is no error.
    learn_records(domain, request.auth, [r for r in records if r.keyphrases and r.text.strip()])
    return HttpResponse(status=204, content_type="application/json")


def _read_each(documents: Sequence[_Sent], read: Callable[[_Sent], _Read]) -> list[_Read]:
    """Read the documents of a request. A refusal says which one it is about."""
    results = []
    for at, document in enumerate(documents):
        try:
            results.append(read(document))
        except HttpError as error:
            raise HttpError(error.status_code, f"documents.{at}: {error.message}") from None
    return results


def _project_for(request: TokenRequest, project_id: str, selection: schemas.Selection) -> Domain:
    domain = find_project(request, project_id)
    if selection.language and not has_labels_in(domain, stated_language(selection.language)):
        raise HttpError(400, f'language "{selection.language}" not supported by vocabulary')
    return domain
