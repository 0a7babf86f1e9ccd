"""MARC 21 and UNIMARC, in and back out."""

import io
from dataclasses import replace

import pymarc
import pytest

from keyco.formats import write_records, write_suggestions
from keyco.keyphrases import Keyphrase
from keyco.records import Record
from keyco.suggestions import Ranking, Suggestion
from tests.keyco.formats.samples import (
    FILES,
    MARC21,
    RECORDS,
    UNIMARC,
    Read,
    iso2709,
    marcxml,
    written,
)

MARC8 = "00000nam  2200000 a 4500"
HEAD = (("001", "m1"), ("245", "10$aJazz :$ba history /$cX."))
KEPT = ("650", " 0$aJazz$y1951-1960.$0http://e.org/jazz$9local")
MESH = ("650", " 2$aMusic.")
ROBOT = ("650", " 0$81\\p$aRobots.")
TAIL = (("700", "1 $aX."), ("883", "0 $81\\p$aclassify"))


def indexed(record, *labels):
    return replace(record, keyphrases=tuple(Keyphrase(each, scheme="lcsh") for each in labels))


def test_one_scheme_is_used_for_a_file_and_another_can_be_picked(load):
    data = iso2709(MARC21, *HEAD, MESH, KEPT) + iso2709(MARC21, *HEAD, KEPT)

    result = load("f.mrc", data)

    assert result.rows[0] == ("m1", "Jazz : a history", "", ["Jazz -- 1951-1960"])
    assert result.records[0].keyphrases[0].uri == "http://e.org/jazz"
    assert (result.entries[0].subjects, result.entries[0].schemes) == ("lcsh", ("mesh", "lcsh"))
    assert load("f.mrc", data, subjects="MeSH").labels == [["Music"], []]


def test_a_scheme_in_the_domains_language_is_preferred(load):
    data = iso2709(MARC21, *HEAD, KEPT, ("650", " 6$aMusique."))

    assert load("f.mrc", data, language="fr").labels == [["Musique"]]


def test_subjects_that_883_marks_as_machine_made_are_not_read(load):
    human = (("650", " 0$82\\p$aPeople."), ("883", "2 $82\\p$aa cataloguer"))

    assert load("f.mrc", iso2709(MARC21, *HEAD, ROBOT, *TAIL, *human)).labels == [["People"]]


def test_closing_punctuation_goes_but_an_initials_full_stop_stays(load):
    names = (("600", "10$aEliot, T. S.$eauthor."), ("651", " 0$aRome$xHistory, etc."))

    assert load("f.mrc", iso2709(MARC21, *HEAD, *names)).labels == [
        ["Eliot, T. S.", "Rome -- History, etc."]
    ]


def test_a_record_with_a_wrong_length_spoils_no_other_and_a_deleted_one_is_passed_over(load):
    deleted = iso2709(MARC21.replace("nam", "dam"), *HEAD)

    result = load("f.mrc", deleted + b"99999" + FILES["marc21"][1][5:] + b"\r\n")

    assert result.rows == RECORDS[1:]
    assert result.refusals[0].startswith(f"f.mrc, record 2 (byte {len(deleted)}): its leader says")


def test_unimarc_gives_the_title_and_abstract_in_the_domains_language(load):
    fields = (
        ("101", "0 $afre$dfre$deng"),
        ("200", "1 $a<<Le >>bison$bTexte imprimé$eélevage$fX"),
        ("330", "  $aRésumé."),
        ("330", "  $aSummary."),
        ("541", "  $aThe bison$zeng"),
    )
    data = iso2709(UNIMARC, *fields)

    assert load("f.mrc", data, language="fr").rows[0][1:3] == ("Le bison : élevage", "Résumé.")
    assert load("f.mrc", data, language="en").rows[0][1:3] == ("The bison", "Summary.")


@pytest.mark.parametrize(("format", "container"), [("marc21", iso2709), ("marc21-xml", marcxml)])
def test_only_the_subjects_that_were_read_change(load, format, container):
    data = container(MARC21, *HEAD, KEPT, ("650", " 0$aPiano."), MESH, ROBOT, *TAIL)
    (record,) = load("f", data).records

    result = written([indexed(record, "jazz -- 1951-1960", "Été -- Songs")], format)

    new = ("650", " 0$aÉté$xSongs")
    assert container(MARC21, *HEAD, KEPT, MESH, ROBOT, new, *TAIL) in result
    assert data in written([indexed(record)], format)


def test_one_keyword_of_several_in_a_field_can_go(load):
    (record,) = load("f.mrc", iso2709(UNIMARC, ("200", "1 $aT"), ("610", "0 $aun$adeux"))).records

    assert written([indexed(record, "deux")], "unimarc") == iso2709(
        UNIMARC, ("200", "1 $aT"), ("610", "0 $adeux")
    )


@pytest.mark.parametrize("dialect", ["marc21", "unimarc"])
def test_a_record_goes_from_one_container_to_the_other(load, dialect):
    from_iso, from_xml = load(*FILES[dialect]), load(*FILES[f"{dialect}-xml"])

    assert written(from_xml.records, dialect) == FILES[dialect][1]
    assert load("g.xml", written(from_iso.records, f"{dialect}-xml")).rows == RECORDS


def test_a_new_record_beside_catalogued_ones_keeps_its_keyphrases(load):
    records = [*load(*FILES["marc21"]).records, Record("n", "New", keyphrases=(Keyphrase("Neuf"),))]

    assert load("g.mrc", written(records, "marc21")).rows == [*RECORDS, ("n", "New", "", ["Neuf"])]


@pytest.mark.parametrize("abstract", ["Un résumé très long. " * 1500 + "Fin", "語" * 9000])
def test_a_long_abstract_is_split_over_fields_and_joined_again(load, abstract):
    data = written([Record("r", "T", abstract, "fr")], "marc21")

    (record,) = pymarc.MARCReader(data)
    assert len(record.get_fields("520")) > 2
    assert (len(record["008"].data), record["008"].data[35:38]) == (40, "fre")
    assert load("f.mrc", data).records[0].abstract == abstract


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (Record("big", "T", "word " * 21_000), "ISO 2709 holds 99,999"),
        (Record("big", "word " * 2100), "a field is over ISO 2709's 9,999 bytes"),
        (Record("big", "bell \x07"), "the control character U+0007"),
    ],
)
def test_what_iso_2709_cannot_hold_is_refused_by_id_and_the_rest_is_written(record, cause):
    data = io.BytesIO()

    (refusal,) = write_records([record, Record("small", "T")], data, "marc21")

    assert str(refusal).startswith("record big: ")
    assert cause in refusal.reason
    assert [each["001"].data for each in pymarc.MARCReader(data.getvalue())] == ["small"]


def test_suggestions_are_linked_to_883_and_replace_only_keycos_earlier_ones(load):
    data = iso2709(MARC21, *HEAD, KEPT, ROBOT, *TAIL)
    for label in ("First", "Second"):
        ranking = Ranking((Suggestion(label, 0.75, Keyphrase(label, "http://e.org/2")),))
        output = io.BytesIO()
        write_suggestions([(load("f.mrc", data).records[0], ranking)], output, "marc21")
        data = output.getvalue()

    (record,) = pymarc.MARCReader(data)
    subjects, marks = record.get_fields("650"), record.get_fields("883")
    assert [field["a"] for field in subjects] == ["Jazz", "Robots.", "Second"]
    assert (subjects[2]["8"], subjects[2]["0"]) == ("2\\p", "http://e.org/2")
    assert [(f.indicator1, f["8"], f["a"], f.get("c")) for f in marks] == [
        ("0", "1\\p", "classify", None),
        ("0", "2\\p", "keyco", "0.7500"),
    ]


def test_only_a_record_that_came_as_unimarc_goes_out_as_unimarc(load):
    refusals = write_records(load(*FILES["marc21"]).records, io.BytesIO(), "unimarc")

    assert [refusal.place.position for refusal in refusals] == [
        "record a1",
        "record a2",
        "record a3",
    ]


def test_real_files_go_back_byte_for_byte(shared_data):
    paths = list(shared_data.glob("formats/*-iso2709/*"))
    assert len(paths) == 7
    for path in paths:
        result = Read(path)

        assert written(result.records, result.entries[0].format) == path.read_bytes().rstrip(b"\n")


@pytest.mark.parametrize("excess", [110_000, 140_000, 400_000])
def test_a_record_too_long_for_iso_2709_spoils_no_other(load, excess):
    first, last = (iso2709(MARC21, ("001", name), HEAD[1]) for name in ("first", "last"))
    long = b"99999" + first[5:-1] + b"x" * excess + b"\x1d"

    result = load("f.mrc", first + long + last)

    assert [record.id for record in result.records] == ["first", "last"]
    assert result.entries[1].place.position == f"record 3 (byte {len(first + long):,})"
    (refusal,) = result.refusals
    assert "record 2" in refusal
    assert f" {len(long):,}" in refusal


def test_padding_of_any_length_is_no_record(load):
    first, last = (iso2709(MARC21, ("001", name), HEAD[1]) for name in ("first", "last"))

    result = load("f.mrc", first + bytes(200_000) + last + bytes(200_000))

    assert [record.id for record in result.records] == ["first", "last"]
    assert result.refusals == []
