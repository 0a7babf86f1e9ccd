"""Limits hold for what is stored, by every route."""

import json
import random

import pytest

from indexer.models import Draft, StoredRecord
from indexer.services.accounts.tokens import create_token
from indexer.services.review.choices import Choice
from indexer.services.review.drafts import set_choices
from keyco import records
from tests.indexer.state import indexing, text

pytestmark = pytest.mark.usefixtures("domain")


def labels(start, stop):
    return [f"Terme {number}" for number in range(start, stop)]


def noise(first, length):
    """Return letters of one script, which no database can compress."""
    chance = random.Random(0)
    return "".join(chr(first + chance.randrange(5000)) for _ in range(length))


@pytest.fixture
def learn(client, manager):
    headers = {"Authorization": f"Bearer {create_token(manager)}"}
    return lambda *documents: client.post(
        "/v1/projects/d/learn", json.dumps(documents), "application/json", headers=headers
    )


@pytest.mark.usefixtures("untrained")
def test_repeats_that_together_pass_a_limit_are_one_refused_record(keyco, dump):
    long = [{"metadata": {"note": letter * 300_000}} for letter in "xy"]
    first = dump(a=labels(0, 300), b=labels(0, 300), c=long[0])
    second = dump(a=labels(300, 600), b=[*labels(200, 500), "TERME 1"], c=long[1])

    run = keyco("import_records", "d", first, second)

    assert run.counts == "1 added, 0 updated, 0 unchanged, 2 refused"
    assert "record a has 600 keyphrases; the limit is 500" in run.err
    assert "record c has 600,004 characters of metadata" in run.err
    assert {name: len(carried) for name, carried in indexing().items()} == {"b": 500}


@pytest.mark.usefixtures("untrained")
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"title": "Vase " * 60_000}, {"title": "", "abstract": "Vase " * 50_000}),
        ({"metadata": {"a": "x" * 300_000}}, {"metadata": {"b": "x" * 300_000}}),
    ],
)
def test_what_two_imports_add_up_to_is_limited_too(keyco, dump, first, second):
    keyco("import_records", "d", dump(a=first))

    run = keyco("import_records", "d", dump(a=second, b=[]))

    assert run.counts == "1 added, 0 updated, 0 unchanged, 1 refused"
    assert "the limit is 500,000" in run.err


@pytest.mark.usefixtures("untrained")
@pytest.mark.parametrize(
    ("label", "uri", "fits"),
    [
        ("Vase", "urn:" + "x" * 996, True),
        ("Vase", "urn:" + "x" * 997, False),
        ("Vase", "urn:" + noise(0x4E00, 865), True),
        ("Vase", "urn:" + noise(0x4E00, 866), False),
        (noise(0x20000, 500), "urn:x", True),
        (noise(0xAC00, 280), "urn:x", True),
        (noise(0xAC00, 400), "urn:x", False),
    ],
    ids=lambda value: len(value) if isinstance(value, str) else value,
)
def test_a_name_fits_on_every_route_or_on_none(keyco, dump, learn, anne, label, uri, fits):
    run = keyco("import_records", "d", dump(a={"keyphrases": [label], "uris": [uri]}, b=[]))
    response = learn({"text": "Un texte", "subjects": [{"uri": uri, "label": label}]})

    assert run.counts.endswith("0 refused" if fits else "1 refused")
    assert response.status_code == (204 if fits else 400)
    if label != "Vase":
        anne.index("b", label)
        assert bool(indexing()["b"]) == fits


def test_merged_drafts_cannot_pass_the_limit(keyco, dump, anne, untrained):
    keyco("import_records", "d", dump(a=[]))
    anne.open("a")
    set_choices(Draft.objects.get(), map(Choice, labels(0, records.MAX_KEYPHRASES + 1)))

    assert "up to 500 keyphrases" in text(anne.finish())
    assert indexing() == {"a": []}


def test_a_record_that_was_stored_over_the_limit_disables_nothing(
    keyco, dump, anne, monkeypatch, tmp_path
):
    with monkeypatch.context() as patch:
        patch.setattr(records, "MAX_KEYPHRASES", 600)
        keyco("import_records", "d", dump(a=labels(0, 600), b=["Vase"], c=[]))

    assert not keyco("train", "d").error
    assert not keyco("import_records", "d", dump(d=["Vase"])).error
    assert len(keyco("annotate_batch", "d").lines) == 1
    assert len(keyco("export_records", "d").lines[0]["keyphrases"]) == 600
    anne.open("a")
    use = StoredRecord.objects.get(identifier="a").indexing.first()
    anne.choose("Terme 0", "", keyphrase=use.keyphrase_id)
    anne.finish()
    assert len(indexing()["a"]) == 599
