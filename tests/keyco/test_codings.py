"""A keyphrase's coding survives the model and JSON Lines."""

import io
import json

import pytest

from keyco import DomainModel, Keyphrase, Record, suggest
from keyco.formats import write_suggestions
from keyco.keyphrases import KeyphraseType, MarcField, Part
from tests.keyco.formats.samples import Read, written

JAZZ = Keyphrase(
    "Jazz -- France",
    scheme="rameau",
    type=KeyphraseType.TOPIC,
    notation="780",
    parts=(Part(KeyphraseType.TOPIC, "Jazz", "11"), Part(KeyphraseType.PLACE, "France")),
    marc_field=MarcField("unimarc", "606", "  ", (("3", "11"), ("a", "Jazz"), ("y", "France"))),
)
AS_JSON = {
    "scheme": "rameau",
    "type": "topic",
    "notation": "780",
    "parts": [
        {"role": "topic", "text": "Jazz", "authority": "11"},
        {"role": "place", "text": "France", "authority": ""},
    ],
    "marc_field": {
        "dialect": "unimarc",
        "tag": "606",
        "indicators": "  ",
        "subfields": [["3", "11"], ["a", "Jazz"], ["y", "France"]],
    },
}


def read_line(tmp_path, data):
    (tmp_path / "f.jsonl").write_bytes(data)
    return Read(tmp_path / "f.jsonl")


def test_json_lines_gives_a_coding_back(tmp_path):
    record = Record("a", "Jazz", "", "fr", (Keyphrase("Free"), JAZZ))

    data = written([record], "jsonl")

    assert json.loads(data)["codings"] == [None, AS_JSON]
    assert read_line(tmp_path, data).records[0].keyphrases == record.keyphrases


@pytest.mark.parametrize(
    "codings",
    [
        "lcsh",
        [None, None],
        ["lcsh"],
        [{"type": "animal"}],
        [{"scheme": 7}],
        [{"scheme": "\ud800"}],
        [{"parts": [{"text": "Jazz"}]}],
        [{"marc_field": AS_JSON["marc_field"] | {"indicators": "0"}}],
        [{"marc_field": AS_JSON["marc_field"] | {"subfields": [["a"]]}}],
    ],
)
def test_a_malformed_coding_refuses_its_record(tmp_path, codings):
    line = json.dumps({"title": "T", "keyphrases": ["Jazz"], "codings": codings})

    (refusal,) = read_line(tmp_path, line.encode()).refusals

    assert "coding" in refusal


def test_a_suggestion_is_written_with_the_coding_that_the_model_learned():
    bare = Keyphrase(JAZZ.label)
    training = [
        Record(f"r{n}", f"Jazz {n}", "", "", (k,)) for n, k in enumerate([bare, bare, JAZZ])
    ]
    model = DomainModel.build(training, language="en")
    record, output = Record("new", "Jazz in France"), io.BytesIO()

    write_suggestions([(record, suggest(model, record, limit=1))], output, "jsonl")

    assert json.loads(output.getvalue())["codings"] == [AS_JSON]
