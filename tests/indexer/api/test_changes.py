"""The changes that a catalogue polls for."""

import pytest
from django.test import Client

from indexer.services.accounts.tokens import create_token
from indexer.services.records.editing import delete_record
from indexer.services.records.writing import replace_uses
from indexer.services.vocabulary import curating
from tests.indexer.factories import make_automatic, make_domain, make_record
from tests.indexer.state import keyphrase


@pytest.fixture
def poll(manager):
    client = Client(headers={"Authorization": f"Bearer {create_token(manager)}"})
    return lambda **query: client.get("/v1/projects/archeo/changes", query).json()


def ids(answer):
    return [change["document_id"] for change in answer["changes"]]


def test_a_change_gives_all_the_keyphrases_that_its_record_has_now(poll, domain):
    start = poll()["cursor"]
    make_record(make_domain("other"), "elsewhere", keyphrases=["Vase"])
    make_record(domain, "new")
    make_automatic(domain, "new", ["Âge du Fer"])
    replace_uses(domain.records.get(identifier="Monnaie-Lyon"), [])

    automatic, cleared = poll(cursor=start)["changes"]

    assert poll(since=cleared.pop("changed_at"))["changes"][0].items() > cleared.items()
    assert cleared == {
        "document_id": "Monnaie-Lyon",
        "status": "pending",
        "machine_made": False,
        "subjects": [],
    }
    assert automatic["machine_made"]
    assert [(each["uri"], each["label"]) for each in automatic["subjects"]] == [
        ("urn:keyco:phrase:%C3%82ge%20du%20Fer", "Âge du Fer")
    ]


def test_pages_miss_nothing_while_records_change_and_go(poll, domain):
    start = poll()["cursor"]
    curating.rename(keyphrase("Gaule", "archeo"), "Gallia")
    first = poll(cursor=start, limit=4)
    assert (ids(first)[::3], first["more"]) == (["Amphore-Arles", "Sépulture-Lyon"], True)

    delete_record(domain.records.get(identifier="Sépulture-Lyon"))
    replace_uses(domain.records.get(identifier="Amphore-Arles"), [])
    second = poll(cursor=first["cursor"], limit=3, since="2000-01-01")
    assert (ids(second), second["more"]) == (
        ["Monnaie-Arles", "Monnaie-Lyon", "Amphore-Arles"],
        False,
    )
    assert poll(cursor=second["cursor"]) == {**second, "changes": []}


@pytest.mark.parametrize(
    "query",
    [
        {"cursor": "x"},
        {"cursor": "1"},
        {"cursor": f"{'9' * 30}-1"},
        {"cursor": f"1-{'9' * 30}"},
        {"since": "soon"},
        {"limit": 0},
        {"limit": 1001},
    ],
)
def test_a_request_that_cannot_be_understood_is_refused(poll, query):
    assert poll(**query)["status"] == 400
