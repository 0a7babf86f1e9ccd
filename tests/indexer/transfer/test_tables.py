"""Tables through the commands and the preview: what is asked, and what the report says."""

from pathlib import Path

import pytest

from indexer.models import StoredRecord
from tests.indexer.factories import make_record
from tests.indexer.state import every_row, indexing, url
from tests.indexer.transfer.test_pages import latest, upload

pytestmark = pytest.mark.usefixtures("untrained")

CASES = Path(__file__).parents[2] / "cases/tables"
BETWEEN = CASES / "commas-between.csv"


def test_a_doubt_in_one_file_stops_the_import_of_all(keyco, domain):
    before = every_row()

    run = keyco("import_records", "d", CASES / "dspace.csv", BETWEEN)

    assert '“goats” + “rangelands”; choose with --separator ";" or --separator ","' in run.error
    assert every_row() == before

    keyco("import_records", "d", BETWEEN, "--separator", ",")
    assert sorted(indexing()["p1"]) == ["goats", "rangelands"]


def test_nothing_is_asked_about_keyphrases_that_are_not_used(keyco, domain):
    make_record(domain, keyphrases=["Vase"])

    assert not keyco("import_records", "d", BETWEEN, "--pending").error
    assert not keyco("annotate_batch", "d", BETWEEN).error
    assert "--separator" in keyco("evaluate", "d", BETWEEN).error


def test_the_report_accounts_for_every_row_and_column(keyco, domain, tmp_path):
    (path := tmp_path / "t.csv").write_text(
        "Export\n;Title;Year;Automatic Tags;Note;Manual Tags\n"
        "0;T;1999;robot;x;a|b\n\n1;U;NA;;;Rangel"
    )

    lines = keyco("import_records", "d", path, "--header-row", "2").out.splitlines()

    assert lines[2:13] == [
        "Columns: title=Title, keyphrases=Manual Tags",
        "Header row: 2",
        'Between cells: ";"',
        'Between keyphrases: "|"',
        "Columns kept as metadata: year=Year, Note",
        "Columns passed over as machine-made: Automatic Tags",
        "Other columns passed over: #1",
        "Rows above the header: 1",
        "Empty rows: 1",
        "Cells read as empty: NA (1)",
        f"Last cell that may be cut off, as no line break ends it: {path} ('Rangel')",
    ]


def test_the_preview_offers_both_separators(finish):
    page = finish(url("upload_records"), uploads=upload("t.csv", BETWEEN.read_text()))
    assert "t.csv can be read in two ways" in page
    assert 'type="radio" name="separator" value=","' in page
    assert "Confirm the import" not in page

    finish(latest("preview_import"), separator=",")
    assert not StoredRecord.objects.exists()

    finish(latest("confirm_import"), separator=",", id="id", title="title", keyphrases="keywords")
    assert sorted(indexing()["p1"]) == ["goats", "rangelands"]


def test_the_preview_offers_both_headers(finish):
    table = upload("t.csv", "id,title\nIdentifiant,Titre\n1,Les vases\n")

    assert "Identifiant | Titre" in finish(url("upload_records"), uploads=table)
    assert "id=Identifiant, title=Titre" in finish(latest("preview_import"), header_row="2")
