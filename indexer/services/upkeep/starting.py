"""Starting the jobs that make the lists."""

from collections.abc import Iterable

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from indexer.models import Domain, Job, OmissionList
from indexer.services.db.locking import locked
from indexer.services.jobs.scheduling import start_job
from indexer.services.upkeep.editions import suggestible_among
from keyco.errors import KeycoError

_KINDS = {OmissionList.ANY_KEYPHRASE: "find_omissions", OmissionList.NEW_CONCEPTS: "find_records"}


def searches(domain: Domain, which: OmissionList) -> QuerySet[Job]:
    """Return the jobs that make a list, newest first."""
    return domain.jobs.filter(kind=_KINDS[which]).order_by("-pk")


def search_for_omissions(domain: Domain, user: User) -> Job:
    return _started(domain, OmissionList.ANY_KEYPHRASE, user, {})


def search_for_concepts(domain: Domain, user: User, concepts: Iterable[int]) -> Job:
    if not (ids := sorted(suggestible_among(domain, concepts))):
        raise KeycoError(_("There is no approved keyphrase to find records for."))
    return _started(domain, OmissionList.NEW_CONCEPTS, user, {"concepts": ids})


def _started(domain: Domain, which: OmissionList, user: User, params: dict[str, list[int]]) -> Job:
    """Start it, unless the same search is under way."""
    with locked(domain):
        jobs = searches(domain, which).filter(status__in=Job.UNFINISHED, cancel_requested=False)
        same = next((job for job in jobs if job.params == params), None)
        return same or start_job(_KINDS[which], domain, user, params)
