"""A record that came as MARC or TEI goes out with the text that it has now."""

import io
from dataclasses import replace
from itertools import islice

import pymarc
import pytest

from keyco.formats import read_records, write_records
from tests.keyco.formats.samples import MARC21, UNIMARC, iso2709


def written(records, format, language=""):
    file = io.BytesIO()
    assert write_records(records, file, format, language=language) == []
    return file.getvalue()


def fields(data):
    (record,) = pymarc.MARCReader(data, force_utf8=True)
    return [str(field) for field in record.fields]


@pytest.fixture
def corrected(save):
    def correct(leader, given, **changes):
        (record,) = read_records(save("in.mrc", iso2709(leader, *given)), language="fr")
        return fields(written([replace(record, **changes)], record.source.format, "fr"))

    return correct


@pytest.mark.parametrize(
    ("field", "title", "expected"),
    [
        ("14$aThe vses /$cX.", "The vases", "14$aThe vases /$cX."),
        ("14$aThe vases.", "Vases", "10$aVases."),
        ("10$aVses$h[map] :$ba list.", "Vases : a list", "10$aVases$h[map] :$ba list."),
        ("10$aVases :$ba lst /$cX.", "Vases : a list", "10$aVases :$ba list /$cX."),
        ("10$aVases :$ba list /$cX.", "Vases", "10$aVases /$cX."),
        (
            "10$6880-01$aVses.$nPart 2,$pGaul.",
            "Vases. Part 2, Gaul",
            "10$6880-01$aVases.$nPart 2,$pGaul.",
        ),
    ],
)
def test_a_marc_21_title_keeps_its_parts_and_its_punctuation(corrected, field, title, expected):
    assert corrected(MARC21, [("245", field)], title=title) == [f"=245  {expected}"]


def test_only_the_summary_of_a_marc_21_record_gives_way_to_its_abstract(corrected):
    given = [
        ("245", "00$aT."),
        ("520", "2 $aOld.$cPublisher"),
        ("520", "4 $aViolence."),
        ("520", "  $aMore."),
    ]

    assert corrected(MARC21, given, abstract="Été.")[1:] == [
        "=520  2\\$aÉté.$cPublisher",
        "=520  4\\$aViolence.",
    ]
    assert corrected(MARC21, given, abstract="")[1:] == ["=520  4\\$aViolence."]


def test_a_new_id_and_language_are_written_and_the_old_number_is_kept(corrected):
    given = [("001", "1"), ("008", f"{'x' * 35}eng d"), ("245", "00$aT."), ("650", " 4$aVase")]

    assert corrected(MARC21, given, id="feb-1", language="pl", abstract="New.") == [
        "=001  feb-1",
        f"=008  {'x' * 35}pol\\d",
        "=035  \\\\$a1",
        "=245  00$aT.",
        "=520  3\\$aNew.",
        "=650  \\4$aVase",
    ]


def test_unimarc_keeps_its_other_languages(corrected):
    given = [
        ("200", "1 $aVses$eune liste$dVases$fX$zeng"),
        ("330", "  $aIn English.$zeng"),
        ("330", "  $aAncien.$zfre"),
    ]

    assert corrected(UNIMARC, given, title="Vases : une liste", abstract="Nouveau.") == [
        "=200  1\\$aVases$eune liste$dVases$fX$zeng",
        "=330  \\\\$aIn English.$zeng",
        "=330  \\\\$aNouveau.$zfre",
    ]


REAL_FILES = [
    *("marc21-iso2709/marc.dat", "marc21-iso2709/marc8.dat", "marc21-xml/batch.xml"),
    *("unimarc-iso2709/bnf-bib.mrc", "unimarc-xml/bnf-bib.xml", "unimarc-xml/sudoc-thesis.xml"),
    *("inist-tei/chimie_91-0048510_tei.xml", "hal-tei/hal-export-anses-01903744.xml"),
    *("hal-tei/conditor-hal1.xml", "hal-tei/conditor-sudoc1.xml"),
]


@pytest.mark.parametrize("language", ["fr", "en"])
@pytest.mark.parametrize("name", REAL_FILES)
def test_real_records_read_back_as_they_were_corrected(shared_data, save, name, language):
    for record in islice(read_records(shared_data / "formats" / name, language=language), 5):
        for changes in (
            {"title": f"Été {record.title}", "id": f"feb-{record.id}"},
            {"title": "Autre : chose", "abstract": "Un résumé.\nSa suite."},
            {"abstract": ""},
        ):
            new = replace(record, **changes)
            data = written([new], record.source.format, language)
            (back,) = read_records(save("out", data), language=language)

            assert (back.id, back.title, back.keyphrases) == (new.id, new.title, new.keyphrases)
            # Without its own, a record is read with the abstract that it has in another language.
            assert back.abstract.split() == new.abstract.split() or (
                (not new.abstract and back.abstract != record.abstract) or not record.abstract
            )


def test_every_copy_of_a_tei_title_is_corrected_and_its_translation_is_not(shared_data):
    (record,) = read_records(
        shared_data / "formats/inist-tei/chimie_91-0048510_tei.xml", language="fr"
    )
    before = written([record], "tei", "fr").decode()

    after = written([replace(record, title="Autre titre")], "tei", "fr").decode()

    assert before.count(record.title) == 2
    assert after == before.replace(record.title, "Autre titre")


@pytest.mark.parametrize("name", REAL_FILES)
def test_a_record_that_was_read_in_another_language_is_not_taken_for_corrected(shared_data, name):
    record = next(read_records(shared_data / "formats" / name, language="en"))
    record = replace(record, keyphrases=())

    assert written([record], record.source.format, "fr") == written(
        [record], record.source.format, "en"
    )
