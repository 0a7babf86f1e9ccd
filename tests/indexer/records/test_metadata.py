"""A record keeps its language and its metadata."""

import json
from pathlib import Path

import pymarc
import pytest

from indexer.services.suggestions import annotating, annotating_jobs
from indexer.services.suggestions.training_data import indexed_records
from tests.indexer.factories import make_domain

pytestmark = pytest.mark.usefixtures("untrained")

POLISH = Path(__file__).parents[2] / "cases/other/polish.jsonl"
GERMAN = "Einführung in die Geologie Deutschlands"
METADATA = {"authors": ["Martin, A.", "Weber, B."], "year": ["2019"]}


@pytest.fixture
def domain(db):
    return make_domain("d", "en")


def exported(keyco, field):
    return [line.get(field) for line in keyco("export_records", "d").lines]


def test_polish_stays_polish_in_an_english_domain(keyco, domain, tmp_path):
    keyco("import_records", "d", POLISH)

    keyco("export_records", "d", "--format", "marc21", "--output", tmp_path / "out.mrc")

    (marc,) = pymarc.MARCReader((tmp_path / "out.mrc").read_bytes())
    assert (marc["008"].data[35:38], exported(keyco, "language")) == ("pol", ["pl"])


def test_a_language_is_stated_or_else_identified_or_else_the_domains(keyco, domain, dump):
    path = dump(
        a={"title": GERMAN, "language": "gsw"},
        b={"title": GERMAN, "language": ""},
        c={"title": "Editorial", "language": ""},
    )

    keyco("import_records", "d", path)

    assert exported(keyco, "language") == ["gsw", "de", "en"]
    annotated = keyco("annotate_batch", "d", path, "--format", "jsonl").lines
    assert [line["language"] for line in annotated] == ["gsw", "de", "en"]


def test_only_a_file_that_states_a_language_changes_a_stated_one(keyco, domain, dump):
    found = []
    for language, title in (("", GERMAN), ("lb", GERMAN), ("", f"{GERMAN}.")):
        keyco("import_records", "d", dump(a={"title": title, "language": language}))
        found += exported(keyco, "language")

    assert found == ["de", "lb", "lb"]


def test_metadata_comes_back_as_lists_of_texts(keyco, domain, dump):
    given = {"year": 2019, "source": " Gallia ", "x\0y": ["a", "a", None, {"b": 1}], "none": []}

    keyco("import_records", "d", dump(a={"metadata": given}, b=[]))

    stored = {"source": ["Gallia"], "x y": ["a", '{"b": 1}'], "year": ["2019"]}
    assert exported(keyco, "metadata") == [stored, None]


def test_metadata_that_is_no_object_is_refused(keyco, domain, dump):
    assert "must be an object" in keyco("import_records", "d", dump(a={"metadata": ["x"]})).error


def test_a_file_changes_only_the_names_that_it_has(keyco, domain, dump):
    keyco("import_records", "d", dump(a={"metadata": METADATA}))

    run = keyco("import_records", "d", dump(a={"metadata": {"year": "2020", "authors": []}}))

    assert run.counts == "0 added, 1 updated, 0 unchanged, 0 refused"
    assert exported(keyco, "metadata") == [METADATA | {"year": ["2020"]}]
    assert "1 unchanged" in keyco("import_records", "d", dump(a=[])).counts


def test_repeats_pool_their_metadata(keyco, domain, dump):
    paths = [dump(a={"metadata": {"authors": name}}) for name in METADATA["authors"]]

    keyco("import_records", "d", *paths)

    assert exported(keyco, "metadata") == [{"authors": METADATA["authors"]}]


def test_training_and_workers_get_the_language_and_the_metadata(
    keyco, domain, dump, monkeypatch, run_jobs
):
    fields = {"metadata": METADATA, "language": "pl"}
    keyco("import_records", "d", dump(a=fields | {"keyphrases": ["Vase"]}, b=fields))
    seen, answer = list(indexed_records(domain)), annotating.Request.answer
    monkeypatch.setattr(
        annotating.Request, "answer", lambda *given: seen.extend(given[2]) or answer(*given)
    )
    monkeypatch.setattr(
        annotating_jobs, "wait_for", lambda job, _: (run_jobs(), job.refresh_from_db())
    )

    assert not keyco("annotate_batch", "d", "--queue").error

    assert [(r.id, r.language, json.dumps(r.metadata)) for r in seen] == [
        (name, "pl", json.dumps(METADATA)) for name in "ab"
    ]
