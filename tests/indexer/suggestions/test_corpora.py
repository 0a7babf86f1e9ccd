"""Real corpora through the commands, scored by a tool that shares no code with keyco."""

import json
import runpy

import pytest


@pytest.fixture
def f1_of(keyco, shared_data, dump):
    """Return a function that gives each method's F1 at 10 on a fifth of a training part."""
    tool = runpy.run_path(str(shared_data / "tools/score.py"))

    def f1_of(corpus, methods):
        lines = (shared_data / "corpora" / corpus / "train.jsonl").read_bytes().splitlines()
        records = [json.loads(line) for line in lines]
        held_out = dump(*records[::5])
        del records[::5]
        keyco("import_records", "d", dump(*records))
        reference, scores = list(tool["read_lines"](str(held_out))), {}
        for method in methods:
            labels = {
                line["id"]: [each["label"] for each in line["suggestions"]]
                for line in keyco("annotate_batch", "d", held_out, "--method", method).lines
            }
            scores[method] = tool["score"](reference, labels, 10)["f1"]
        return scores

    return f1_of


# About four fifths of what each method scores: a broken one falls below, a refitted one does not.
@pytest.mark.parametrize(
    ("corpus", "least"),
    [
        (
            "linguistics",
            {"learned": 43, "topiccorank": 25, "topiccorank-assign": 25, "topiccorank-extract": 14},
        ),
        ("archaeology", {"learned": 43}),
    ],
)
def test_no_method_is_broken_on_held_out_training_records(f1_of, corpus, least):
    scores = f1_of(corpus, least)
    assert all(scores[method] >= least[method] for method in least), scores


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
