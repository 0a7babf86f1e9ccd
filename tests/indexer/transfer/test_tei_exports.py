"""TEI records, from their import through a review to their export."""

import pytest
from lxml import etree

from indexer.models import StoredRecord
from indexer.services.records.writing import set_indexing
from indexer.services.vocabulary import curating
from tests.indexer.factories import make_keyphrase
from tests.indexer.state import keyphrase
from tests.keyco.formats.samples import assert_strictly_valid
from tests.keyco.formats.test_tei_indexing import HEADER, INIST, ONE_LABORATORY

pytestmark = pytest.mark.usefixtures("untrained")

OTHER = (
    '<keywords scheme="cc"><term key="52537">Céramique.</term></keywords>'
    '<keywords scheme="inist-francis" xml:lang="fr">'
    '<term xml:id="ikwfr1" type="controlled">Italie</term></keywords>'
)


@pytest.fixture
def imported(keyco, tmp_path):
    def imported(documents, *options):
        for number, document in enumerate(documents):
            path = tmp_path / f"{number}.xml"
            path.write_text(document.replace("a1", f"a{number}").replace("Amphores", f"T{number}"))
            assert not keyco("import_records", "d", path, *options).error
        return list(StoredRecord.objects.order_by("pk"))

    return imported


@pytest.fixture
def exported(keyco, tmp_path):
    def exported():
        """Return each list of each record, as its scheme and its terms' labels and attributes."""
        keyco("export_records", "d", "--output", tmp_path / "out.xml", "--format", "tei")
        assert_strictly_valid(data := (tmp_path / "out.xml").read_bytes())
        return [
            [
                (
                    each.get("scheme"),
                    {term.text: term.get("type") or term.get("key") for term in each},
                )
                for each in document.iter("{*}keywords")
            ]
            for document in etree.fromstring(data).iter("{*}TEI")
        ]

    return exported


def test_a_review_and_a_rename_reach_an_inist_record(imported, exported):
    record, _ = imported([HEADER.format(INIST), HEADER.format(OTHER)], "--language", "fr")
    chosen = [keyphrase("Gaule"), keyphrase("Italie"), make_keyphrase(record.domain, "Alésia")]
    set_indexing(record, chosen)
    curating.rename(keyphrase("Gaule"), "Gaule romaine")

    assert exported()[0] == [
        ("cc", {"Industrie lithique.": "52536"}),
        (
            "inist-francis",
            {"Gaule romaine": "controlled", "Italie": "controlled", "Alésia": "uncontrolled"},
        ),
        ("inist-francis", {"Gaul": "controlled"}),
    ]


def test_a_class_that_is_chosen_for_another_record_has_its_notation(imported, exported):
    documents = [HEADER.format(INIST), HEADER.format(OTHER)]
    record, _ = imported(documents, "--language", "fr", "--subjects", "cc")
    set_indexing(record, [keyphrase("Céramique.")])

    classes, *others = exported()[0]

    assert classes == ("cc", {"Céramique.": "52537"})
    assert [len(terms) for _, terms in others] == [3, 2]


def test_a_heading_that_is_chosen_for_a_hal_record_names_its_scheme(imported, exported):
    _, record = imported([ONE_LABORATORY], "--language", "en")
    set_indexing(record, [keyphrase("Jazz")])

    assert exported() == [[("#lcsh", {"Jazz": None})]] * 2


def test_a_pending_records_terms_in_another_scheme_outlast_its_review(imported, exported):
    imported([HEADER.format(OTHER)], "--language", "fr")
    _, record, _ = imported([ONE_LABORATORY], "--pending")
    set_indexing(record, [keyphrase("Italie")])

    assert exported()[1] == [("#lcsh", {"Jazz": None}), ("inist-francis", {"Italie": "controlled"})]
