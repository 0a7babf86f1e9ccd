"""Pages of other sites may call the API with a token, and nothing else."""

import pytest

from indexer.services.accounts.tokens import create_token

ORIGIN = {"Origin": "https://catalogue.example.org"}
ASKING = {
    "Access-Control-Request-Method": "POST",
    "Access-Control-Request-Headers": "authorization",
}


def allowed(response):
    assert "Access-Control-Allow-Credentials" not in response
    return response.get("Access-Control-Allow-Origin")


def test_a_preflight_needs_no_token(client, db):
    response = client.options("/v1/projects/any/suggest", headers=ORIGIN | ASKING)
    assert (response.status_code, allowed(response)) == (200, "*")
    assert "POST" in response["Access-Control-Allow-Methods"]
    headers = response["Access-Control-Allow-Headers"].split(", ")
    assert {"authorization", "content-type"} <= set(headers)


def test_answers_and_errors_can_be_read(client, manager, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 100
    headers = ORIGIN | {"Authorization": f"Bearer {create_token(manager)}"}
    responses = [
        client.get("/v1/projects", headers=headers),
        client.get("/v1/projects?a=%00", headers=headers),
        client.get("/v1/projects", headers=ORIGIN),
        client.get("/v1/nothing", headers=headers),
        client.get("/v1/detect-language", headers=headers),
        client.post("/v1/detect-language", "x" * 101, "application/json", headers=headers),
    ]
    assert [each.status_code for each in responses] == [200, 400, 401, 404, 405, 413]
    assert set(map(allowed, responses)) == {"*"}


def test_a_cookie_does_not_sign_in(as_manager):
    assert as_manager.get("/v1/projects", headers=ORIGIN).status_code == 401


@pytest.mark.parametrize("path", ["/", "/login/", "/d/archeo/records/", "/v1x/", "/d/v1/"])
def test_no_page_is_open_to_other_sites(as_manager, path):
    assert allowed(as_manager.get(path, headers=ORIGIN)) is None
    assert allowed(as_manager.options(path, headers=ORIGIN | ASKING)) is None
