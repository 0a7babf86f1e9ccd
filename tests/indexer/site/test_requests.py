import io
import logging

import pytest
from django.db import OperationalError, connection
from django.test import Client

from indexer.services import domains
from indexer.services.accounts.invitations import first_admin_link

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("path", ["/login/", "/nowhere/", "/v1/ui/", "/static/css/base.css"])
def test_no_response_allows_inline_or_foreign_script(client, path):
    rules = client.get(path)["Content-Security-Policy"].split("; ")
    assert {"default-src 'self'", "script-src 'self'", "frame-ancestors 'none'"} <= set(rules)


def test_health_follows_the_database(client):
    def refuse(*arguments):
        raise OperationalError("connection refused")

    assert client.get("/health").json() == {"status": "ok"}
    with connection.execute_wrapper(refuse):
        assert client.get("/health/").status_code == 503


def test_htmx_is_told_of_an_expired_sign_in_instead_of_being_redirected(client):
    assert client.get("/account/", headers={"HX-Request": "true"}).status_code == 401


def test_only_signed_in_uploads_may_pass_the_limit_on_size(client, admin_client, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE, settings.MAX_UPLOAD_BYTES = 2**20, 2 * 2**20

    def send(sender, mebibytes):
        return sender.post("/account/", {"file": io.BytesIO(b"x" * int(mebibytes * 2**20))})

    assert send(client, 1.5).status_code == 413
    assert send(admin_client, 1.5).status_code == 200
    assert "The limit is 2 MiB" in send(admin_client, 2.5).text


def test_the_api_gets_its_refusals_as_problem_documents(client, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 10
    response = client.post("/v1/projects/x/learn", "[" * 11, content_type="application/json")
    assert (response["Content-Type"], response.json()["status"]) == (
        "application/problem+json",
        413,
    )


@pytest.mark.parametrize("path", ["/d/a%00/queue/", "/login/?next=%00"])
def test_a_nul_in_an_address_is_a_bad_request(admin_client, path):
    assert admin_client.get(path).status_code == 400


def test_an_unknown_host_name_is_refused_with_the_remedy(client):
    response = client.get("/login/", headers={"Host": "other.example.org"})
    assert response.status_code == 400
    assert "KEYCO_PUBLIC_URL" in response.text


def test_an_error_page_has_the_chosen_theme(client):
    client.cookies["theme"] = "dark"
    assert 'data-theme="dark"' in client.get("/nowhere/").text


@pytest.mark.parametrize(
    ("referer", "page"),
    [
        ("http://testserver/d/d/jobs/7/?page=2", "/d/d/jobs/7/?page=2"),
        ("https://elsewhere.example.org/", "/d/d/settings/train/"),
    ],
)
def test_a_form_sent_while_signed_out_says_so_and_leads_back_to_its_page(client, referer, page):
    sign_in = client.post("/d/d/settings/train/", headers={"Referer": referer}, follow=True)
    assert "that was not done" in sign_in.text
    assert sign_in.context["next"] == page


def test_a_form_without_its_token_changes_nothing(admin_user):
    client = Client(enforce_csrf_checks=True)
    client.force_login(admin_user)
    assert "This form has expired" in client.post("/account/tokens/").text
    assert not admin_user.tokens.exists()


def test_a_fault_is_logged_and_the_page_gives_nothing_away(admin_client, monkeypatch, caplog):
    monkeypatch.setattr(domains, "overview", lambda user: {}["inner detail"])
    admin_client.raise_request_exception = False
    response = admin_client.get("/")
    assert (response.status_code, "Something went wrong" in response.text) == (500, True)
    assert "inner detail" in caplog.text
    assert "inner detail" not in response.text


def test_the_log_has_each_request_on_one_line_and_no_secret(client, caplog):
    caplog.set_level(logging.INFO)
    link = first_admin_link("")
    client.get(link)
    client.post("/login/", {"username": "typed-password-here", "password": "hunter-two"})
    client.get("/v1/projects", headers={"Authorization": "Bearer keyco_abcdef"})
    client.get("/two%0Alines")
    assert "GET /join/ 200" in caplog.text
    assert "GET /two%0Alines 404" in caplog.text
    for secret in (link.split("=")[1], "typed-password-here", "hunter-two", "keyco_abcdef"):
        assert secret not in caplog.text
