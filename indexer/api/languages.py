"""Telling which of some languages a text is in."""

from ninja import Body, Router
from ninja.errors import HttpError

from indexer.api import schemas
from indexer.api.access import TokenRequest
from indexer.api.problems import documented
from keyco.plain import plain
from keyco.records import MAX_RECORD_LENGTH
from keyco.text.identification import language_probabilities
from keyco.text.languages import stated_language

router = Router(tags=["Languages"])


@router.post(
    "/detect-language", response=schemas.DetectedLanguages, openapi_extra=documented(400, 413)
)
def detect_language(
    request: TokenRequest, asked: Body[schemas.LanguageCandidates]
) -> schemas.DetectedLanguages:
    """Give the probability of each of up to 5 languages, best first. Null stands for all others."""
    if len(asked.text) > MAX_RECORD_LENGTH:
        raise HttpError(413, f"A text can have up to {MAX_RECORD_LENGTH:,} characters.")
    codes = {name: stated_language(name) for name in asked.languages}
    if unknown := [name for name, code in codes.items() if not code]:
        raise HttpError(400, f'language "{unknown[0]}" is not known; give an ISO 639 code')
    found = language_probabilities(plain(asked.text))
    scores: dict[str | None, float] = {name: found.get(code, 0) for name, code in codes.items()}
    scores[None] = max(1 - sum(found.get(code, 0) for code in set(codes.values())), 0)
    results = [
        schemas.DetectedLanguage(language=name, score=round(score, 4))
        for name, score in sorted(scores.items(), key=lambda pair: -pair[1])
    ]
    return schemas.DetectedLanguages(results=results)
