"""Other people's clients against a local keyco."""

import re
from pathlib import Path

import pytest
import schemathesis
from annif_client import AnnifClient
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from indexer.services.accounts.tokens import create_token

CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]


@pytest.fixture
def token(live_server, manager, monkeypatch):
    monkeypatch.setenv("no_proxy", "localhost")
    return create_token(manager)


def test_annif_client_lists_suggests_and_learns(live_server, token):
    # Always given the address: its default is a public server.
    annif = AnnifClient(api_base=live_server.url.replace("//", f"//keyco:{token}@") + "/v1/")
    assert annif.api_info["title"] == "keyco REST API"
    assert [project["project_id"] for project in annif.projects] == ["archeo"]
    assert annif.get_project("archeo")["language"] == "fr"
    with pytest.raises(ValueError, match="not found"):
        annif.suggest("none", "Une amphore")

    single = annif.suggest("archeo", "Une amphore à vin", limit=3, threshold=0.01)
    assert "Amphore" in [each["label"] for each in single]
    documents = [{"document_id": "1", "text": "Une amphore à vin"}]
    batch = annif.suggest_batch("archeo", documents, limit=3, threshold=0.01)
    assert batch == [{"document_id": "1", "results": single}]

    detected = annif.detect_language("Les amphores du port d'Arles", ["en", "fr"])
    assert detected["results"][0]["language"] == "fr"

    subject = {"uri": "http://example.org/fibula", "label": "Fibule"}
    assert annif.learn("archeo", [{"text": "Une fibule", "subjects": [subject]}]).status_code == 204
    assert subject["uri"] in [each["uri"] for each in annif.suggest("archeo", "Des fibules")]


def test_schemathesis_finds_no_server_error_and_no_undocumented_answer(live_server, token):
    schema = schemathesis.openapi.from_url(f"{live_server.url}/v1/openapi.json")
    operations = [found.ok() for found in schema.get_all_operations()]
    assert len(operations) == 9
    statuses = set()
    for operation in operations:
        takes_a_body = operation.method.upper() == "POST"
        modes = list(schemathesis.GenerationMode)[: 1 + takes_a_body]
        cases = st.one_of([operation.as_strategy(generation_mode=mode) for mode in modes])

        @settings(max_examples=25 if takes_a_body else 2, suppress_health_check=list(HealthCheck))
        @given(cases)
        def call(case):
            if case.path_parameters:
                case.path_parameters["project_id"] = "archeo"
            response = case.call(headers={"Authorization": f"Bearer {token}"})
            case.validate_response(response, checks=CHECKS)
            statuses.add(response.status_code)

        call()
    assert statuses == {200, 204, 400}


def test_the_manuals_example_teaches_the_domain(live_server, domain, token):
    manual = (Path(__file__).parents[3] / "docs/api.md").read_text("utf-8")
    (example,) = re.findall("```python\n(.*?)```", manual, re.DOTALL)
    assert "127.0.0.1:8000" in example
    local = live_server.url.removeprefix("http://")
    exec(example.replace("127.0.0.1:8000", local), {"token": token})
    assert domain.records.get(title="Les amphores du port d'Arles").keyphrases.count() == 1
