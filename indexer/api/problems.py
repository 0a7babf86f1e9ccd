"""Errors as `application/problem+json` (RFC 9457)."""

import logging
from collections.abc import Sequence
from http import HTTPStatus

from django.core.exceptions import BadRequest, SuspiciousOperation
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from ninja.errors import AuthenticationError, HttpError, ValidationError

from indexer.api.schemas import Problem
from indexer.services.db.storage_faults import NO_STORAGE, storage_fault
from indexer.services.records.updates import IdentityError
from indexer.services.review.api_reviews import TraineeError
from indexer.services.suggestions.model_slots import ModelNotReady
from keyco.errors import KeycoError

MEDIA_TYPE = "application/problem+json"

logger = logging.getLogger(__name__)


def problem(status: int, detail: str) -> HttpResponse:
    title = HTTPStatus(status).phrase
    body = {"type": "about:blank", "title": title, "status": status, "detail": detail}
    return JsonResponse(body, status=status, content_type=MEDIA_TYPE)


def problem_for(request: HttpRequest, error: Exception | type[Exception]) -> HttpResponse:
    match error:
        case AuthenticationError():
            response = problem(401, "Send an API token, as `Bearer` or as the Basic password.")
            # Java's client signs in only if Basic comes first.
            response["WWW-Authenticate"] = 'Basic realm="keyco", Bearer'
            return response
        case HttpError():
            return problem(error.status_code, error.message)
        case ValidationError():
            first = error.errors[0]
            return problem(400, f"{_field(first['loc'])}: {first['msg']}")
        case ModelNotReady():
            response = problem(503, "The project's model is still being built. Repeat the call.")
            response["Retry-After"] = "5"
            return response
        case TraineeError():
            return problem(403, str(error))
        case IdentityError():
            return problem(409, str(error))
        case KeycoError() | BadRequest() | SuspiciousOperation() | MultiPartParserError():
            return problem(400, str(error))
        case Exception() if fault := storage_fault(error):
            logger.error("%s %s failed: %s", request.method, request.path, fault)
            return problem(507, NO_STORAGE)
    logger.exception("%s %s failed", request.method, request.path)
    return problem(500, "The server's log has the cause.")


def _field(location: Sequence[str | int]) -> str:
    """Name a field as the request has it: `documents.0.text`.

    Ninja starts with the request's part and the view's parameter. Pydantic adds a union's member.
    """
    part, *path = map(str, location)
    if part in ("body", "form", "query") and len(path) > 1 and path[0] != "documents":
        del path[0]
    return ".".join(step for step in path if not step.startswith("constrained-")) or part


def documented(*statuses: int) -> dict[str, object]:
    """Return the OpenAPI description of an operation's errors."""
    content = {MEDIA_TYPE: {"schema": Problem.model_json_schema()}}
    return {
        "responses": {
            status: {"description": HTTPStatus(status).phrase, "content": content}
            for status in (401, *statuses)
        }
    }
