"""What there is to use: a domain is a project, and has one vocabulary."""

from importlib.metadata import version

from django.db.models import Max
from ninja import Router

from indexer.api import schemas
from indexer.api.access import TokenRequest, find_project
from indexer.api.problems import documented
from indexer.models import Domain
from indexer.services.accounts.access import domains_of
from indexer.services.vocabulary.languages import languages_of
from indexer.services.vocabulary.summaries import summaries_of
from keyco.learning.index.metadata import FIELDS

TITLE = "keyco REST API"

router = Router(tags=["Projects"])


@router.get("/", response=schemas.ApiInfo, openapi_extra=documented())
def show_info(request: TokenRequest) -> schemas.ApiInfo:
    return schemas.ApiInfo(title=TITLE, version=version("keyco"))


@router.get("/vocabs", response=schemas.VocabularyList, openapi_extra=documented())
def list_vocabs(request: TokenRequest) -> schemas.VocabularyList:
    return schemas.VocabularyList(vocabs=list(map(_vocabulary, domains_of(request.auth))))


@router.get("/projects", response=schemas.ProjectList, openapi_extra=documented())
def list_projects(request: TokenRequest) -> schemas.ProjectList:
    """The domains that the token's owner belongs to."""
    return schemas.ProjectList(projects=list(map(_project, domains_of(request.auth))))


@router.get("/projects/{project_id}", response=schemas.Project, openapi_extra=documented(404))
def show_project(request: TokenRequest, project_id: str) -> schemas.Project:
    return _project(find_project(request, project_id))


def _vocabulary(domain: Domain) -> schemas.Vocabulary:
    size = summaries_of(domain).count()
    return schemas.Vocabulary(
        vocab_id=domain.slug, languages=languages_of(domain), size=size, loaded=True
    )


def _project(domain: Domain) -> schemas.Project:
    trained_at = domain.trainings.aggregate(last=Max("created_at"))["last"]
    return schemas.Project(
        project_id=domain.slug,
        name=domain.name,
        language=domain.language,
        backend=schemas.ProjectBackend(backend_id="learned"),
        vocab=_vocabulary(domain),
        vocab_language=domain.language,
        # Clients hide untrained projects, but the bundled ranker serves even an empty domain.
        is_trained=True,
        modification_time=trained_at or domain.created_at,
        metadata_fields=["title", *FIELDS, "translations"],
    )
