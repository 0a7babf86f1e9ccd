"""What goes out by `export_records` and `export_vocabulary` comes back in."""

import json
from itertools import count

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from indexer.models import StoredRecord
from indexer.services.records.writing import set_indexing
from indexer.services.vocabulary import curating
from indexer.services.vocabulary.indexing import set_uses, uses_of
from keyco.formats import RECORD_FORMATS, VOCABULARY_FORMATS
from tests.indexer.factories import make_keyphrase, make_record
from tests.indexer.state import EXAMPLE, content, indexing, keyphrase, skos, vocabulary
from tests.keyco.formats.samples import assert_strictly_valid

pytestmark = pytest.mark.usefixtures("untrained")

# These hold only the records that came that way.
WRITTEN_BACK = {"tei", "unimarc", "unimarc-xml"}
BOTH_WAYS = [
    name for name, each in RECORD_FORMATS.items() if each.writable and name not in WRITTEN_BACK
]
SLUGS = (f"d{number}" for number in count())

words = st.sampled_from(
    [
        "vase",
        "Été",
        "l’amphore",
        "=1+1",
        "-5",
        "@x",
        '"cité"',
        "a,b",
        "<b>x</b>",
        "C++",
        "fer (métal",
        "ß",
        "中文",
        "R&D",
    ]
)
phrases = st.lists(words, min_size=1, max_size=3).map(" ".join)
records = st.fixed_dictionaries(
    {
        "title": phrases,
        "abstract": st.just("") | phrases,
        "keyphrases": st.lists(phrases, max_size=4, unique=True),
    }
)


def export_and_import(keyco, tmp_path, slug, format, what="records"):
    """Return the new domain that a domain's export was imported into."""
    formats = RECORD_FORMATS if what == "records" else VOCABULARY_FORMATS
    path, copy = tmp_path / f"out{formats[format].extensions[0]}", next(SLUGS)
    written = keyco(f"export_{what}", slug, "--output", path, "--format", format)
    read = keyco(f"import_{what}", copy, path, "--language", "fr")
    assert (written.err, written.error, read.err, read.error) == ("", "", "", "")
    return copy


@pytest.mark.parametrize("format", BOTH_WAYS)
@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(records=st.lists(records, min_size=1, max_size=4))
def test_export_then_import_gives_the_records_back(keyco, dump, tmp_path, format, records):
    slug = next(SLUGS)
    keyco("import_records", slug, dump(**{f"r{n}": record for n, record in enumerate(records)}))

    copy = export_and_import(keyco, tmp_path, slug, format)

    assert indexing(copy) == {f"r{n}": each["keyphrases"] for n, each in enumerate(records)}
    assert content(copy) == content(slug)


@pytest.mark.parametrize("format", [name for name in BOTH_WAYS if name != "deft"])
def test_uris_come_back_and_keep_homonyms_apart(keyco, dump, tmp_path, format):
    uris = [f"{EXAMPLE}a", f"{EXAMPLE}b", "", f"{EXAMPLE}c"]
    keyco("import_records", "d", dump(r={"keyphrases": ["Vase", "Vase", "Pot", ""], "uris": uris}))

    copy = export_and_import(keyco, tmp_path, "d", format)

    assert indexing(copy) == {"r": ["Vase <a>", "Vase <b>", "Pot", "<c>"]}


@pytest.mark.parametrize("format", BOTH_WAYS)
def test_a_domain_takes_its_own_export_without_a_change(keyco, dump, thesaurus, tmp_path, format):
    keyco("import_records", "d", dump(a=["vase", "Pot", "Feu"], b=[]))
    keyco("import_vocabulary", "d", thesaurus(a="Vase", b="Pot", c="Pot"))
    curating.rename(keyphrase("Feu"), "Foyer")
    path, before = tmp_path / f"out{RECORD_FORMATS[format].extensions[0]}", content()
    keyco("export_records", "d", "--output", path, "--format", format)

    assert keyco("import_records", "d", path).error == ""
    assert content() == before


def test_json_lines_drops_nothing(keyco, write, tmp_path):
    lines = [
        {
            "id": "b",
            "title": "Un  titre",
            "abstract": "Deux\nlignes.",
            "language": "fr",
            "keyphrases": [],
        },
        {
            "id": "a",
            "title": "",
            "abstract": "Pots.",
            "language": "en",
            "keyphrases": ["Z; y", "A"],
            "uris": [None, f"{EXAMPLE}a"],
        },
    ]
    keyco(
        "import_records", "d", write("jsonl", "\n".join(map(json.dumps, lines))), "--language", "fr"
    )

    keyco("export_records", "d", "--output", tmp_path / "out.jsonl")

    assert list(map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())) == lines


@pytest.mark.parametrize(
    ("path", "format", "free_terms"),
    [
        ("corpora/archaeology/tei", "tei", "inist-francis"),
        ("formats/unimarc-iso2709/short.bnr.1993.mrc", "unimarc", "610"),
        ("formats/unimarc-xml/bnf-bib.xml", "unimarc-xml", "610"),
        ("formats/marc21-iso2709/marc.dat", "marc21", "653"),
    ],
)
def test_a_review_goes_back_into_the_record_as_it_came(
    keyco, shared_data, tmp_path, path, format, free_terms
):
    source = shared_data / path
    sources = sorted(source.iterdir())[:3] if source.is_dir() else [source]
    keyco("import_records", "d", *sources, "--language", "fr")
    record = StoredRecord.objects.filter(status="indexed").earliest("pk")
    kept = [use.keyphrase for use in record.indexing.all()][1:]
    set_indexing(record, [*kept, make_keyphrase(record.domain, "Ajouté")])
    path = tmp_path / f"out{RECORD_FORMATS[format].extensions[0]}"
    keyco("export_records", "d", "--output", path, "--format", format)
    if format == "tei":
        assert_strictly_valid(path.read_bytes())

    keyco("import_records", "same", path, "--language", "fr", "--subjects", record.source.subjects)
    keyco("import_records", "free", path, "--language", "fr", "--subjects", free_terms)

    expected = indexing("d")
    if free_terms != record.source.subjects:
        expected[record.identifier].remove("Ajouté")
    assert indexing("same") == expected
    assert "Ajouté" in indexing("free")[record.identifier]
    assert [row[:3] for row in content("same")[0]] == [row[:3] for row in content("d")[0]]


def test_what_a_format_cannot_hold_is_refused_by_id(keyco, domain, tmp_path):
    make_record(domain, "kept", keyphrases=["Vase"])
    make_record(domain, "lost", keyphrases=["Vase; pot"])

    run = keyco("export_records", "d", "--output", tmp_path / "out.zip", "--format", "deft")
    keyco("import_records", "copy", tmp_path / "out.zip", "--language", "fr")

    assert "lost" in run.err
    assert run.error.startswith("1 refused")
    assert indexing("copy") == {"kept": ["Vase"]}


def test_status_chooses_the_records(keyco, domain, tmp_path):
    make_record(domain, "done", keyphrases=["Vase"])
    make_record(domain, "waiting")

    keyco("export_records", "d", "--output", tmp_path / "out.jsonl", "--status", "pending")

    assert json.loads((tmp_path / "out.jsonl").read_text())["id"] == "waiting"


@pytest.mark.parametrize(
    ("slug", "name", "cause"),
    [
        ("d", "out.xml", "give --format"),
        ("typo", "out.jsonl", "the domains are: d"),
        ("d", "out.tei", "no record can be written"),
    ],
)
def test_a_refused_export_leaves_an_earlier_file(keyco, domain, tmp_path, slug, name, cause):
    make_record(domain)
    (tmp_path / name).write_text("earlier")

    assert cause in keyco("export_records", slug, "--output", tmp_path / name).error
    assert (tmp_path / name).read_text() == "earlier"


@pytest.mark.parametrize("format", ["skos-rdfxml", "skos-turtle"])
def test_the_vocabulary_comes_back_from_skos(keyco, dump, thesaurus, tmp_path, format):
    path = thesaurus(
        a='Vase; skos:altLabel "<b>Pot</b>"@fr; skos:broader :b; skos:related :c',
        b="Récipient",
        c="Vase; owl:deprecated true; dct:isReplacedBy :b",
    )
    keyco("import_vocabulary", "d", path)
    keyco("import_records", "d", dump(r=["fer (métal"]))
    make_keyphrase(keyphrase("Vase <a>").domain, "Proposé", status="proposed")

    copy = export_and_import(keyco, tmp_path, "d", format, "vocabulary")

    assert vocabulary(copy) == {
        "Vase <a>": "approved",
        "Récipient <b>": "approved",
        "Vase <c>": "deprecated",
        "fer (métal": "approved",
    }
    assert skos(copy) == skos("d") != []
    assert keyphrase("Vase <c>", copy).successor == keyphrase("Récipient <b>", copy)
    assert keyphrase("Vase <a>", copy).labels.get(kind="synonym").text == "<b>Pot</b>"


def test_a_review_that_chose_nothing_removes_the_subjects_that_came_in(keyco, dump, tmp_path):
    keyco("import_records", "plain", dump(a=["Vase"]))
    marc = export_and_import(keyco, tmp_path, "plain", "marc21")
    record = StoredRecord.objects.get(domain__slug=marc)
    record.reviews.create(uses_before=uses_of([record.pk])[record.pk])
    set_uses({record.pk: []})

    assert indexing(export_and_import(keyco, tmp_path, marc, "marc21")) == {"a": []}
