"""Real corpora through the commands, scored by a tool that shares no code with keyco."""

import json
import runpy

import pytest


@pytest.fixture(scope="module")
def f1(shared_data):
    tool = runpy.run_path(str(shared_data / "tools/score.py"))

    def score(reference, lines):
        labels = {line["id"]: [each["label"] for each in line["suggestions"]] for line in lines}
        return tool["score"](tool["read_lines"](str(reference)), labels, 10)["f1"]

    return score


def test_each_method_reaches_its_floor_on_linguistics(keyco, shared_data, f1):
    floors = {"topiccorank": 25, "topiccorank-assign": 26, "topiccorank-extract": 15.5}
    corpus = shared_data / "corpora/linguistics"
    keyco("import_records", "d", corpus / "train", "--language", "fr")

    for method, floor in (floors | {"learned": 48}).items():
        lines = keyco("annotate_batch", "d", corpus / "test", "--method", method).lines
        assert len(lines) == 200
        assert f1(corpus / "test.jsonl", lines) >= floor, method


def test_learned_reaches_its_floor_on_the_small_archaeology_corpus(keyco, shared_data, f1):
    corpus = shared_data / "corpora/archaeology"
    keyco("import_records", "d", corpus / "train.jsonl")
    assert (
        f1(corpus / "test.jsonl", keyco("annotate_batch", "d", corpus / "test.jsonl").lines) >= 49
    )


def test_finnish_gets_assigned_suggestions_without_a_tagger(keyco, shared_data, dump, tmp_path):
    corpus = shared_data / "formats/annif"
    documents = (corpus / "documents.tsv").read_text("utf-8").splitlines(keepends=True)
    (tmp_path / "documents.tsv").write_text("".join(documents[:150]), "utf-8")
    keyco("import_vocabulary", "d", corpus / "subjects.tsv", "--language", "fi")
    keyco("import_records", "d", tmp_path / "documents.tsv")
    text = dump(json.dumps({"id": "1", "title": "Kalliomaalaukset ja kivikausi Suomessa"}))

    for method in "learned", "topiccorank":
        [line] = keyco("annotate_batch", "d", text, "--method", method).lines
        assert "kalliomaalaukset" in [each["label"] for each in line["suggestions"][:3]]
        assert all(each["kind"] == "assigned" and each["uri"] for each in line["suggestions"])
