"""Every URL pattern, as every kind of visitor.

A new page of a domain is expected to need a manager, and any other new page an admin, until it
is listed here. Its forms are followed through an expired session and a reload without being listed.
"""

import io
import re
import uuid
from contextlib import contextmanager

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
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
from tests.indexer.factories import make_domain, make_keyphrase, make_record
from tests.indexer.forms import PageForm, address_of, forms_on

PUBLIC = {"health", "login", "join", "set_language", "logout"}
SIGNED_IN = {"home", "account", "create_token", "new_token", "revoke_token"}
TRAINEE = {
    *("queue", "start", "score", "review", "skip", "autocomplete", "records", "record"),
    *("choose", "finish", "stale_draft", "rebase", "discard", "relatives"),
    *("paste", "paste_preview", "paste_keep"),
    *("refer", "assigned", "approvals", "take_back", "dismiss_answer"),
    *("vocabulary", "keyphrase", "quality"),
}
INDEXER = {
    *TRAINEE,
    *("undo", "start_approving"),
    *("upkeep", "new_concepts", "deprecated", "add_omission", "dismiss_omission", "undo_omission"),
}
ADMIN_IN_DOMAIN = {"delete_domain", "set_encoder"}
PUBLIC_API = {"/v1/ui/", "/v1/openapi.json"}

# Every object of the guarded domain has this id, so that any pattern finds its own.
PK = 9001
DRAFT = uuid.UUID(int=PK)
SECRET = "Nabataean"
PASSWORD = "amphora and oil lamp"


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
    people = {name: User.objects.create_user(name) for name in ("outsider", *Role.values)}
    people["admin"] = User.objects.create_superuser("admin")
    set_role(people["outsider"], other, Role.MANAGER)
    for role in Role:
        set_role(people[role], domain, role)
    member = User.objects.create(pk=PK, username=SECRET)
    models.Membership.objects.create(pk=PK, domain=domain, user=member)
    models.StoredKeyphrase.objects.create(pk=PK, domain=domain, key="unused", label=SECRET)
    record = models.StoredRecord.objects.create(pk=PK, domain=domain, identifier="r", title=SECRET)
    keyphrases = resolve(domain, [Keyphrase(f"{SECRET} script")], proposed=False)
    set_indexing(record, keyphrases)
    about = {"pk": PK, "domain": domain, "keyphrase": keyphrases[0]}
    models.Decision.objects.create(kind="approval", label=SECRET, **about)
    models.Conflict.objects.create(kind="deprecated", decision_id=PK, **about)
    reasons = {"spans": [], "companion": None, "neighbours": []}
    lacking = about | {"keyphrase": make_keyphrase(domain, f"{SECRET} pottery"), "reasons": reasons}
    models.StoredOmission.objects.create(list="any", record=record, score=0.5, **lacking)
    models.Review.objects.create(pk=PK, record=record, user=people["indexer"])
    models.Draft.objects.create(pk=DRAFT, record=record, user=people["indexer"], version=0)
    models.SendBack.objects.create(pk=PK, domain=domain, reason=SECRET)
    models.SentBackRecord.objects.create(send_back_id=PK, domain=domain, record=record)
    models.Assignment.objects.create(record=record, domain=domain, user=member, note=SECRET)
    job = models.Job.objects.create(
        pk=PK, domain=domain, kind="import_vocabulary", status="done", result={"error": SECRET}
    )
    domain.runs.create(number=PK, min_f1=0.6, sample=0, username=SECRET)
    models.RecordImport.objects.create(domain=domain, number=PK, files=[SECRET])
    domain.deliveries.create(number=PK, made_at=job.created_at, format="csv", username=SECRET)
    store_file(job, SECRET, io.BytesIO(), attempt=0)
    job.files.update(id=PK)
    return people


def answers(user, path, **options):
    """Return the responses to a GET and a POST, and undo what they did."""
    responses = []
    for method in ("GET", "POST"):
        with undone():
            client = Client(**options)
            if user:
                client.force_login(user)
            responses.append(client.generic(method, path))
            if responses[-1].streaming:
                responses[-1].streaming_content = []
    return responses


def outcome(responses):
    # A 303 leads from an address that only takes forms to the page above it.
    statuses = {response.status_code for response in responses} - {303}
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
    allowed = {
        "trainee": name in TRAINEE,
        "indexer": name in INDEXER,
        "manager": name not in ADMIN_IN_DOMAIN,
        "admin": True,
    }
    return "served" if allowed[role] else "forbidden"


def test_the_lists_name_real_pages():
    assert {name for name, _ in PAGES} >= PUBLIC | SIGNED_IN | INDEXER | ADMIN_IN_DOMAIN


@pytest.mark.parametrize("role", ["anonymous", "outsider", *Role.values, "admin"])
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
            for role in Role.values:
                assert outcome(answers(None, path, headers=tokens[role])) == "served", route


def taught_and_exported():
    """Return all that suggestions, statistics and exports are made from."""
    tables = (models.Indexing, models.StoredKeyphrase, models.Label, models.Decision)
    tables += (models.Review, models.Change, models.RecordEdit)
    records = models.StoredRecord.objects.exclude(status="pending").order_by("pk")
    return [
        list(records.values_list("status", "title", "abstract", "metadata", "language")),
        list(models.Domain.objects.order_by("pk").values()),
        *(list(table.objects.order_by("pk").values()) for table in tables),
    ]


def test_nothing_that_a_trainee_sends_is_taught_or_exported(people):
    trainee = people["trainee"]
    models.Review.objects.update(user=trainee)
    models.Draft.objects.update(user=trainee, version=1, choices=[{"label": "Ostrakon"}])
    before, submitted = taught_and_exported(), set()
    client = Client()
    client.force_login(trainee)
    words = dict.fromkeys(("label", "title", "abstract", "reason"), "Ostrakon")
    form = words | {"verdict": "accepted", "version": 1, "member": PK, "keyphrase": ""}
    for name, route in PAGES:
        if route.startswith("/d/"):
            with undone():
                client.post(address(route), form, follow=True)
                assert taught_and_exported() == before, route
                submitted |= {name for _ in models.TraineeReview.objects.all()}
    assert submitted == {"finish"}

    token = {"Authorization": f"Bearer {create_token(trainee)}"}
    documents = [{"document_id": "r", "text": SECRET, "subjects": [{"uri": "urn:x:1"}]}]
    refusals = {
        route
        for route in API
        if Client(headers=token).post(address(route), documents, "application/json").status_code
        == 403
    }
    assert refusals == {"/v1/projects/<project_id>/learn"}
    assert taught_and_exported() == before


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def signed_in():
    client = Client()
    client.force_login(User.objects.get(username="admin"))
    return client


@pytest.fixture
def forms(people):
    """Each page's forms, with the page's address; and an empty form for every other address."""
    people["admin"].set_password(PASSWORD)
    people["admin"].save()
    models.Draft.objects.update(user=people["admin"])
    models.Token.objects.create(pk=PK, user=people["admin"])
    make_record(models.Domain.objects.get(slug="guarded"))
    found = {}
    for name, route in PAGES:
        with undone():
            page = signed_in().get(address(route))
        for form in forms_on(page) if is_a_page(page) and name not in PUBLIC else ():
            found.setdefault((form.action, *form.values), (address(route), form))
    offered = {form.action for _, form in found.values()}
    others = {address(route) for name, route in PAGES if name not in PUBLIC} - offered
    return [*found.values(), *(("", PageForm(action, {}, None)) for action in sorted(others))]


def filled_in(form):
    """Return the form's values, with something valid in each field that is empty."""
    values = dict(form.values)
    for field in () if form.element is None else form.element.inputs:
        kind = getattr(field, "type", field.tag)
        if not field.name or values.get(field.name) or kind in ("hidden", "number"):
            continue
        if kind == "select":
            values[field.name] = field.value_options[-1]
        elif kind == "file":
            values[field.name] = SimpleUploadedFile("a.csv", b"id,title\n1,Ostraca\n")
        elif kind in ("checkbox", "radio"):
            values[field.name] = field.get("value", "on")
        else:
            values[field.name] = PASSWORD if kind == "password" else "Ostracon"
    return values


def stored():
    """Return every row, but for what merely opening a record or signing in changes."""
    tables = set(apps.get_app_config("indexer").get_models()) - {models.Draft, models.Claim}
    users = User.objects.order_by("pk").values_list("username", "password", "is_superuser")
    return [list(users), {table: list(table.objects.order_by("pk").values()) for table in tables}]


def is_a_page(response):
    return response.status_code == 200 and not response.streaming and "<main" in response.text


def test_a_form_sent_after_the_session_expired_does_nothing_and_ends_on_a_page(forms):
    assert {"/logout/", "/d/guarded/queue/start/"} <= {f.action for page, f in forms if page}
    before = stored()
    for page, form in forms:
        # A browser may be set to name no page that it comes from.
        for referer in {page and f"http://testserver{page}", ""}:
            with undone():
                client = Client(headers={"Referer": referer})
                end = client.post(form.action, filled_in(form), follow=True)
                if sign_in := forms_on(end, address_of(end)):
                    account = {"username": "admin", "password": PASSWORD}
                    end = client.post("/login/", sign_in[0].values | account, follow=True)
                # Without a page, the address may be that of a fragment or a download.
                assert is_a_page(end) if page else end.status_code == 200, form.action
                assert stored() == before, form.action


def test_the_page_that_a_form_produces_can_be_reloaded_and_switched_to_french(forms):
    acted, untouched = set(), stored()
    for page, form in forms:
        for values in (filled_in, lambda form: form.values)[: 2 if page else 1]:
            with undone():
                client = signed_in()
                end = client.post(form.action, values(form), follow=True)
                if page:
                    assert is_a_page(end), form.action
                elif end.status_code >= 400:
                    assert "<main" in end.text, form.action
                if (done := stored()) != untouched:
                    acted.add(form.action)

                if end.redirect_chain:
                    assert is_a_page(client.get(address_of(end), follow=True)), form.action
                else:
                    client.post(form.action, values(form))
                assert stored() == done, form.action

                for switch in forms_on(end, "/language/") if is_a_page(end) else ():
                    switched = client.post(switch.action, switch.values, follow=True)
                    assert is_a_page(switched), form.action
                    assert stored() == done, form.action
    assert {"/account/tokens/", f"/users/{PK}/reset/", "/d/guarded/paste/keep/"} <= acted
