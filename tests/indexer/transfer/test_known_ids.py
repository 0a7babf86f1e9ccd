"""An id that the domain knows arrives again."""

from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from indexer.models import Job, RecordImport, StoredRecord
from indexer.services.records.editing import delete_record
from tests.indexer.state import every_row, indexing, url
from tests.keyco.formats import samples

pytestmark = pytest.mark.usefixtures("untrained")

CASES = Path(__file__).parents[2] / "cases/imports"
JANUARY = {
    "1": ("Roman amphorae of Arles", "Wine trade in Gaul."),
    "2": ("Bronze axes", "Hoards of axes."),
}
FEBRUARY = {
    "1": ("Quantum error correction", "Surface codes for qubits."),
    "2": ("Deep learning", "Neural networks."),
}


@pytest.fixture
def january(keyco, domain):
    assert not keyco("import_records", "d", CASES / "january.csv").error


def texts():
    return {row.identifier: (row.title, row.abstract) for row in StoredRecord.objects.all()}


@pytest.mark.usefixtures("january")
@pytest.mark.parametrize("options", [[], ["--dry-run"]])
def test_a_different_work_is_refused_with_both_titles(keyco, options):
    before = every_row()

    run = keyco("import_records", "d", CASES / "february.csv", *options)

    assert run.counts == "0 added, 0 updated, 0 unchanged, 2 refused"
    for line, number in zip(run.err.splitlines(), "12", strict=True):
        assert f"february.csv, line {int(number) + 1}: the id {number} " in line
        assert JANUARY[number][0] in line
        assert FEBRUARY[number][0] in line
    assert run.error
    assert every_row() == before


@pytest.mark.usefixtures("january")
def test_a_prefix_lets_a_file_with_its_own_numbering_in(keyco):
    run = keyco("import_records", "d", CASES / "february.csv", "--id-prefix", "feb-")

    assert run.error == ""
    assert texts() == JANUARY | {f"feb-{number}": text for number, text in FEBRUARY.items()}


def test_an_id_that_its_prefix_makes_too_long_is_refused(keyco, dump):
    run = keyco("import_records", "d", dump(a=[], **{"b" * 500: []}), "--id-prefix", "x")

    assert (run.counts, list(texts())) == ("1 added, 0 updated, 0 unchanged, 1 refused", ["xa"])


@pytest.mark.usefixtures("january")
def test_a_work_that_replaces_another_does_not_inherit_its_keyphrases(keyco):
    run = keyco("import_records", "d", CASES / "february.csv", "--replace")

    assert (run.error, texts(), indexing()) == ("", FEBRUARY, {"1": [], "2": []})
    assert set(StoredRecord.objects.values_list("status", flat=True)) == {"pending"}
    assert "Replaced by another work: 2 “Bronze axes” → “Deep learning”" in run.out


@pytest.mark.usefixtures("january")
def test_replacing_a_title_alone_leaves_the_abstract_and_its_keyphrases(keyco, write):
    keyco("import_records", "d", write("csv", "id,title\n2,Les haches\n"), "--replace")

    assert (texts()["2"], indexing()["2"]) == (("Les haches", "Hoards of axes."), ["bronze"])


@pytest.mark.usefixtures("january")
def test_a_reviewed_record_is_not_replaced_by_another_work(keyco, anne):
    anne.index("1", "Wine")

    run = keyco("import_records", "d", CASES / "february.csv", "--replace")

    assert "which was reviewed" in run.err
    assert texts() == {"1": JANUARY["1"], "2": FEBRUARY["2"]}


@pytest.mark.usefixtures("january")
def test_a_correction_is_taken_and_named_and_blanks_nothing(keyco):
    first = keyco("import_records", "d", CASES / "no-abstract.csv")
    second = keyco("import_records", "d", CASES / "no-title.csv")

    assert texts() == {
        "1": ("Roman amphorae of Arles.", "Wine trade in Gaul."),
        "2": ("Bronze axes", "Hoards of axes from Brittany."),
    }
    assert indexing() == {"1": ["amphora", "Gaul"], "2": ["bronze"]}
    assert "Corrected: 1 “Roman amphorae of Arles” → “Roman amphorae of Arles.”" in first.out
    assert "Corrected: 2 “Bronze axes”" in second.out
    assert StoredRecord.objects.get(identifier="2").folded.startswith("bronze axes hoards")


@pytest.mark.usefixtures("january")
def test_a_placeholder_does_not_take_an_abstracts_place(keyco, dump):
    keyco("import_records", "d", dump(**{"2": {"title": "Bronze axes", "abstract": "N/A"}}))

    assert texts() == JANUARY


@pytest.mark.usefixtures("january")
@pytest.mark.parametrize(("option", "count"), [({"id_prefix": "feb-"}, 4), ({"replace": "on"}, 2)])
def test_the_preview_offers_both_ways_out(finish, option, count):
    def latest(name):
        return url(name, Job.objects.latest("pk").pk)

    upload = SimpleUploadedFile("february.csv", (CASES / "february.csv").read_bytes())
    assert "Some ids belong to different works" in finish(url("upload_records"), uploads=upload)
    options = {"id": "id", "title": "title", "abstract": "abstract", **option}

    assert "Some ids belong" not in finish(latest("preview_import"), **options)
    finish(latest("confirm_import"), **options)

    assert len(texts()) == count
    assert set(FEBRUARY.values()) <= set(texts().values())


@pytest.mark.usefixtures("january")
def test_no_report_quotes_a_record_once_it_is_deleted(keyco):
    for name in ("february.csv", "no-abstract.csv", "no-title.csv"):
        keyco("import_records", "d", CASES / name)
    keyco("undo_import", "d", 1)

    delete_record(StoredRecord.objects.get(identifier="1"))

    reports = str(list(RecordImport.objects.values()))
    assert (reports.count("amphorae"), reports.count("Bronze axes")) == (0, 3)


SOURCES = {
    "marc21": samples.marc21(samples.iso2709),
    "marc21-xml": samples.collection(samples.marc21(samples.marcxml)),
    "unimarc": samples.unimarc(samples.iso2709),
    "unimarc-xml": samples.collection(samples.unimarc(samples.marcxml)),
    "tei": f"<teiCorpus>{samples.each(samples.TEI, '<term>{}</term>')}</teiCorpus>".encode(),
}


@pytest.mark.parametrize("format", SOURCES)
def test_an_export_has_the_text_that_a_table_corrected(keyco, domain, write, tmp_path, format):
    (tmp_path / "in").write_bytes(SOURCES[format])
    keyco("import_records", "d", tmp_path / "in")
    table = "id,title,abstract\na1,La céramique du Fer : un bilan,Étude des amphores à vin.\n"
    assert keyco("import_records", "d", write("csv", table)).counts.startswith("0 added, 1 updated")

    keyco("export_records", "d", "--format", format, "--output", tmp_path / "out")
    keyco("import_records", "copy", tmp_path / "out", "--language", "fr")

    copied = keyco("export_records", "copy").lines
    assert copied == keyco("export_records", "d").lines
    assert copied[0]["abstract"] == "Étude des amphores à vin."


@pytest.mark.parametrize("format", SOURCES)
def test_an_export_has_the_ids_that_a_prefix_gave(keyco, domain, tmp_path, format):
    (tmp_path / "in").write_bytes(SOURCES[format])
    for prefix in ("", "x-"):
        keyco("import_records", "d", tmp_path / "in", "--id-prefix", prefix)

    keyco("export_records", "d", "--format", format, "--output", tmp_path / "out")
    run = keyco("import_records", "d", tmp_path / "out")

    assert (run.error, run.counts[:7], len(texts())) == ("", "0 added", 6)
    assert "Repeats" not in run.out
