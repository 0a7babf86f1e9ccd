"""RIS files and harvested pages, through the commands."""

from pathlib import Path

import pytest

from indexer.models import StoredRecord
from tests.indexer.state import indexing

pytestmark = pytest.mark.usefixtures("untrained")

CASES = Path(__file__).parents[2] / "cases/other"


def test_a_mesh_heading_is_the_same_keyphrase_wherever_its_star_stands(keyco, domain):
    keyco("import_records", "d", CASES / "mesh.ris")

    assert {record: sorted(labels) for record, labels in indexing().items()} == {
        "1": ["Sleep/physiology"],
        "2": ["Sleep/physiology"],
        "3": ["Sleep/drug effects", "Sleep/physiology"],
    }


def test_no_title_and_no_line_of_an_abstract_is_lost(keyco, domain):
    keyco("import_records", "d", CASES / "title-first.ris", CASES / "wrapped.ris")

    assert dict(StoredRecord.objects.values_list("title", "abstract")) == {
        "Goat diets": "Goats browse thorny shrubs.",
        "One": "",
        "Two": "Background text. Second paragraph US - based trials were included.",
        "Three": "Methods were CT - scans of the chest and the rest of the abstract.",
    }


def test_the_report_says_that_a_reply_is_one_page_of_a_list(keyco, domain):
    run = keyco("import_records", "d", CASES / "one-page.oai.xml")

    assert "Incomplete harvest: one page of a list of 5,000 records" in run.out
    assert "marks as deleted, passed over: 1" in run.out
