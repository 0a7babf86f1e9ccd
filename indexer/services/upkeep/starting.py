"""Starting the jobs that make the lists."""

from collections.abc import Iterable

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from indexer.models import Domain, Job, OmissionList
from indexer.services.jobs.scheduling import start_job_once
from indexer.services.vocabulary.keyphrases import suggestible_among
from keyco.errors import KeycoError

_KINDS = {OmissionList.ANY_KEYPHRASE: "find_omissions", OmissionList.NEW_CONCEPTS: "find_records"}


def searches(domain: Domain, which: OmissionList) -> QuerySet[Job]:
    """Return the jobs that make a list, newest first."""
    return domain.jobs.filter(kind=_KINDS[which]).order_by("-pk")


def search_for_omissions(domain: Domain, user: User) -> Job:
    return start_job_once(_KINDS[OmissionList.ANY_KEYPHRASE], domain, user, {})


def search_for_concepts(domain: Domain, user: User, concepts: Iterable[int]) -> Job:
    if not (ids := sorted(suggestible_among(domain, concepts))):
        raise KeycoError(_("There is no approved keyphrase to find records for."))
    return start_job_once(_KINDS[OmissionList.NEW_CONCEPTS], domain, user, {"concepts": ids})
