"""Suggestions for a few records, from the domain's model as it is now."""

from collections.abc import Sequence
from contextlib import suppress

import keyco.explanations.companions
import keyco.methods
from indexer.models import Domain
from indexer.services.suggestions.live_models import domain_model
from indexer.services.suggestions.model_slots import ModelNotReady
from keyco.keyphrases import Keyphrase, handle_of
from keyco.learning.batch import BATCH_SIZE
from keyco.methods import DEFAULT_METHOD, uses_encoder
from keyco.records import Record
from keyco.suggestions import Limit, Ranking, Suggestion
from keyco.text.analysis import batches_by_language


def suggest(
    domain: Domain,
    record: Record,
    *,
    method: str = DEFAULT_METHOD,
    limit: Limit = 10,
    threshold: float = 0.0,
) -> Ranking:
    with domain_model(domain, [record] if uses_encoder(method) else [], asked=[record]) as model:
        return keyco.methods.suggest(model, record, method=method, limit=limit, threshold=threshold)


def suggest_all(
    domain: Domain, records: Sequence[Record], *, limit: Limit, threshold: float
) -> list[Ranking]:
    """Return what `suggest` gives for each. Other requests get the model between two batches."""
    rankings: dict[int, Ranking] = {}
    for _, positions in batches_by_language(records, domain.language, BATCH_SIZE):
        some = [records[at] for at in positions]
        with domain_model(domain, some, asked=records) as model:
            ranked = keyco.methods.suggest_all(model, some, limit=limit, threshold=threshold)
            rankings.update(zip(positions, ranked, strict=True))
    return [rankings[at] for at in range(len(records))]


def companions(
    domain: Domain, chosen: Sequence[int], *, limit: int, leave_out: str | None = None
) -> list[Suggestion]:
    """Return the keyphrases that go with those that have these ids, if there is a model yet."""
    handles = [handle_of(pk) for pk in chosen]
    with suppress(ModelNotReady), domain_model(domain, wait=False) as model:
        return keyco.explanations.companions.companions(
            model, handles, limit=limit, leave_out=leave_out
        )
    return []


def similar_keyphrases(domain: Domain, phrase: str, *, limit: int = 5) -> list[Keyphrase]:
    with suppress(ModelNotReady), domain_model(domain, wait=False) as model:
        return keyco.explanations.companions.similar_keyphrases(model, phrase, limit=limit)
    return []
