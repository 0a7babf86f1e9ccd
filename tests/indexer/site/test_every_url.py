"""Every URL pattern, as every kind of visitor.

A new page of a domain is expected to need a manager, and any other new page an admin, until it
is listed here.
"""

import io
import re
import uuid

import pytest
from django.contrib.auth.models import User
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver

from indexer import models
from indexer.models import Role
from indexer.services.accounts.access import set_role
from indexer.services.accounts.tokens import create_token
from indexer.services.jobs.files import store_file
from indexer.services.records.writing import set_indexing
from indexer.services.vocabulary.choosing import resolve
from keyco.keyphrases import Keyphrase
from tests.indexer.factories import make_domain

PUBLIC = {"health", "login", "join", "set_language"}
SIGNED_IN = {"home", "logout", "account", "create_token", "revoke_token"}
INDEXER = {
    *("queue", "start", "score", "review", "skip", "autocomplete", "records", "record", "undo"),
    *("choose", "finish", "conflict", "rebase", "discard", "paste", "paste_preview", "paste_keep"),
    *("vocabulary", "keyphrase", "quality"),
}
ADMIN_IN_DOMAIN = {"delete_domain"}
PUBLIC_API = {"/v1/ui/", "/v1/openapi.json"}

# Every object of the guarded domain has this id, so that any pattern finds its own.
PK = 9001
DRAFT = uuid.UUID(int=PK)
SECRET = "Nabataean"


def patterns(resolver=None, prefix="/"):
    for entry in (resolver or get_resolver()).url_patterns:
        route = prefix + str(entry.pattern).lstrip("^").rstrip("$").replace("/?", "/")
        if isinstance(entry, URLResolver):
            yield from patterns(entry, route)
        else:
            yield entry.name, route


def address(route, slug="guarded"):
    values = {"slug": slug, "project_id": slug, "draft_id": DRAFT}
    return re.sub(r"<(?:\w+:)?(\w+)>", lambda found: str(values.get(found[1], PK)), route)


PAGES = [(name, route) for name, route in patterns() if not route.startswith("/v1/")]
API = [route for _, route in patterns() if route.startswith("/v1/")]


@pytest.fixture
def people(db):
    """Fill a domain with one object of each kind, and return its users by role."""
    domain, other = make_domain("guarded", name=SECRET), make_domain("other")
    people = {name: User.objects.create_user(name) for name in ("outsider", "indexer", "manager")}
    people["admin"] = User.objects.create_superuser("admin")
    set_role(people["outsider"], other, Role.MANAGER)
    set_role(people["indexer"], domain, Role.INDEXER)
    set_role(people["manager"], domain, Role.MANAGER)
    member = User.objects.create(pk=PK, username=SECRET)
    models.Membership.objects.create(pk=PK, domain=domain, user=member)
    models.StoredKeyphrase.objects.create(pk=PK, domain=domain, key="unused", label=SECRET)
    record = models.StoredRecord.objects.create(pk=PK, domain=domain, identifier="r", title=SECRET)
    keyphrases = resolve(domain, [Keyphrase(f"{SECRET} script")], proposed=False)
    set_indexing(record, keyphrases)
    about = {"pk": PK, "domain": domain, "keyphrase": keyphrases[0]}
    models.Decision.objects.create(kind="approval", label=SECRET, **about)
    models.Conflict.objects.create(kind="deprecated", decision_id=PK, **about)
    models.Review.objects.create(pk=PK, record=record, user=people["indexer"])
    models.Draft.objects.create(pk=DRAFT, record=record, user=people["indexer"], version=0)
    job = models.Job.objects.create(
        pk=PK, domain=domain, kind="import_vocabulary", status="done", result={"error": SECRET}
    )
    models.RecordImport.objects.create(domain=domain, number=PK, files=[SECRET])
    store_file(job, SECRET, io.BytesIO(), attempt=0)
    job.files.update(id=PK)
    return people


def answers(user, path, **options):
    """Return the responses to a GET and a POST, and undo what they did."""
    responses = []
    for method in ("GET", "POST"):
        with transaction.atomic():
            client = Client(**options)
            if user:
                client.force_login(user)
            responses.append(client.generic(method, path))
            if responses[-1].streaming:
                responses[-1].streaming_content = []
            transaction.set_rollback(True)
    return responses


def outcome(responses):
    statuses = {response.status_code for response in responses}
    if all(response.get("Location", "").startswith("/login/?next=") for response in responses):
        return "sign in"
    if statuses <= {404, 405}:
        return "not found"
    return "forbidden" if statuses <= {403, 405} else "served"


def expected(name, route, role):
    if name in PUBLIC:
        return "not found" if name == "join" else "served"
    if role == "anonymous":
        return "sign in"
    if name in SIGNED_IN:
        return "not found" if name == "revoke_token" else "served"
    if not route.startswith("/d/"):
        return "served" if role == "admin" else "forbidden"
    if role == "outsider":
        return "not found"
    allowed = {"indexer": name in INDEXER, "manager": name not in ADMIN_IN_DOMAIN, "admin": True}
    return "served" if allowed[role] else "forbidden"


def test_the_lists_name_real_pages():
    assert {name for name, _ in PAGES} >= PUBLIC | SIGNED_IN | INDEXER | ADMIN_IN_DOMAIN


@pytest.mark.parametrize("role", ["anonymous", "outsider", "indexer", "manager", "admin"])
def test_each_page_is_served_to_those_with_the_right_and_to_nobody_else(people, role):
    found, wanted = {}, {}
    for name, route in PAGES:
        responses = answers(people.get(role), address(route))
        found[route], wanted[route] = outcome(responses), expected(name, route, role)
        if role in ("anonymous", "outsider"):
            assert not any(SECRET in response.text for response in responses), route
    assert found == wanted


def test_a_domains_objects_cannot_be_reached_through_another_domain(people):
    routes = [route for _, route in PAGES if route.startswith("/d/") and "<int:" in route]
    found = {
        route: outcome(answers(people["outsider"], address(route, "other"))) for route in routes
    }
    assert set(found.values()) == {"not found"}, found


def test_the_api_needs_a_token_and_hides_other_domains(people):
    tokens = {
        role: {"Authorization": f"Bearer {create_token(user)}"} for role, user in people.items()
    }
    assert any("<project_id>" in route for route in API)
    for route in set(API) - PUBLIC_API:
        path = address(route)
        for with_session in (None, people["admin"]):
            assert {each.status_code for each in answers(with_session, path)} <= {401, 404, 405}, (
                route
            )
        outsiders = answers(None, path, headers=tokens["outsider"])
        assert not any(SECRET in response.text for response in outsiders), route
        if "<project_id>" in route:
            assert all(response.status_code >= 400 for response in outsiders), route
            for role in ("indexer", "manager"):
                assert outcome(answers(None, path, headers=tokens[role])) == "served", route
