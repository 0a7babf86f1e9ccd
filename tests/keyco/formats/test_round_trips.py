"""Export, then import: what holds for every format that goes both ways."""

import io
import tempfile
import unicodedata
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keyco.errors import KeycoError
from keyco.formats import RECORD_FORMATS, format_for, write_records, write_suggestions
from keyco.keyphrases import Keyphrase, label_key, subdivided, tidy
from keyco.records import Record
from keyco.suggestions import Ranking, Suggestion
from tests.keyco.formats.samples import FILES, RECORDS, Read, assert_strictly_valid, written

WRITABLE = [name for name, each in RECORD_FORMATS.items() if each.writable]
ONLY_BACK = ("tei", "unimarc", "unimarc-xml")

pieces = st.sampled_from([*"aZé語😀 ,;|\"'=+-@<>&$\\/.:\n\t\r\u2028", " -- ", "]]>", "word"])
texts = st.lists(pieces, max_size=8).map(lambda p: unicodedata.normalize("NFC", "".join(p)).strip())
labels = texts.map(tidy).filter(bool)
uris = st.sampled_from(["", "", "http://e.org/1", "https://e.org/a;b,c?d=1&e", "urn:x:é"])
keyphrases = st.lists(
    st.builds(Keyphrase, labels, uris) | st.just(Keyphrase(uri="http://e.org/bare")),
    max_size=4,
    unique_by=(lambda k: k.key, lambda k: label_key(k.label)),
).map(tuple)
records = st.lists(
    st.builds(Record, labels, texts, texts, st.sampled_from(["fr", "ro"]), keyphrases).filter(
        lambda record: record.title or record.abstract
    ),
    min_size=1,
    max_size=3,
    unique_by=lambda record: record.id,
)


def uncoded(records):
    """Return the records without the codings that a format gives to their keyphrases."""
    return [
        replace(r, keyphrases=tuple(sorted((subdivided(k.label), k.uri) for k in r.keyphrases)))
        for r in records
    ]


def exported_and_read(records, format, filename="", **options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, filename or f"f{RECORD_FORMATS[format].extensions[0]}")
        with path.open("wb") as file:
            refusals = write_records(records, file, format, filename=path.name, **options)
        if format == "tei":
            assert_strictly_valid(path.read_bytes())
        return Read(path, **options), refusals


@settings(max_examples=60)
@given(records)
@pytest.mark.parametrize("format", ["jsonl", "csv", "tsv"])
def test_nothing_is_dropped(format, records):
    result, refusals = exported_and_read(records, format)

    assert (result.records, result.refusals, refusals) == (records, [], [])


@settings(max_examples=60)
@given(records)
@pytest.mark.parametrize("format", ["marc21", "marc21-xml"])
def test_marc_21_drops_only_line_breaks(format, records):
    result, refusals = exported_and_read(records, format)

    flat = [replace(r, title=tidy(r.title), abstract=tidy(r.abstract)) for r in records]
    assert (uncoded(result.records), result.refusals, refusals) == (uncoded(flat), [], [])


@settings(max_examples=60)
@given(records, st.sampled_from(["f.zip", "f.tar.gz"]))
def test_deft_keeps_ids_words_and_labels_or_refuses_the_record(records, filename):
    result, refusals = exported_and_read(records, "deft", filename)

    def held(record):
        labels = [k.label or k.uri for k in record.keyphrases]
        return record.id, tidy(record.title), tidy(record.abstract), labels

    fit = [
        held(record)
        for record in records
        if not (
            {"/", "\\"} & set(record.id) or record.id[0] in '."' or ";" in "".join(held(record)[3])
        )
    ]
    assert sorted(map(held, result.records)) == sorted(fit)
    assert len(refusals) == len(records) - len(fit)


@settings(max_examples=40)
@given(keyphrases=keyphrases)
@pytest.mark.parametrize("format", ONLY_BACK)
def test_a_record_that_goes_back_has_its_new_keyphrases(tmp_path_factory, format, keyphrases):
    path = tmp_path_factory.getbasetemp() / f"source-{format}"
    path.write_bytes(FILES[format][1])
    first, *others = Read(path, language="fr").records
    new = (replace(each, scheme=first.keyphrases[0].scheme) for each in keyphrases)
    changed = [replace(first, keyphrases=(first.keyphrases[0], *new)), *others]

    result, refusals = exported_and_read(changed, format, language="fr")

    assert (uncoded(result.records), result.refusals, refusals) == (uncoded(changed), [], [])


@pytest.mark.parametrize("format", [name for name in WRITABLE if name != "deft"])
def test_suggestions_are_written_but_never_read_as_indexing(load, format):
    ranking = Ranking((Suggestion("Suggested", 0.5), Suggestion("Also", 7.0)))
    has_source = "marc" in format or format == "tei"
    output = io.BytesIO()

    pairs = [(record, ranking) for record in load(*FILES[format]).records]
    assert write_suggestions(pairs, output, format, language="fr") == []

    result = load(FILES[format][0], output.getvalue())
    assert output.getvalue().count(b"Suggested") == 3
    assert result.labels == [row[3] if has_source else [] for row in RECORDS]
    assert all(len(entry.schemes) == has_source for entry in result.entries)


def test_a_name_ending_in_gz_is_compressed(load):
    data = written([Record("r", "T")], "csv", filename="f.csv.gz")

    assert data.startswith(b"\x1f\x8b")
    assert load("f.csv.gz", data).rows == [("r", "T", "", [])]


@pytest.mark.parametrize(
    ("filename", "format"),
    [("a.JSONL", "jsonl"), ("a.jsonl.gz", "jsonl"), ("a.csv", "csv"), ("a.tar.gz", "deft")],
)
def test_the_extension_tells_the_format(filename, format):
    assert format_for(filename) == format


@pytest.mark.parametrize(
    ("filename", "format", "cause"),
    [
        ("a.xml", "", "--format: tei, marc21-xml, unimarc-xml$"),
        ("a.mrc", "", "--format: marc21, unimarc$"),
        ("a.doc", "", "--format: jsonl"),
        ("a.ris", "ris", "choose from jsonl"),
        ("a.zip", "csv", "not an archive"),
    ],
)
def test_an_unclear_output_lists_the_choices(filename, format, cause):
    with pytest.raises(KeycoError, match=cause):
        format_for(filename, format)
