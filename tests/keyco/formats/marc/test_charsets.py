"""Valid UTF-8 is UTF-8, and anything else follows its declaration."""

from dataclasses import replace

import pytest

from keyco.keyphrases import Keyphrase
from keyco.records import Record, Source
from tests import marc
from tests.keyco.formats.samples import MARC21, UNIMARC, Read, iso2709, written
from tests.marc import CASES


def declaring(sets, title):
    if sets in ("MARC-8", "UTF-8"):
        leader = MARC21 if sets == "UTF-8" else "00000nam  2200000 a 4500"
        return iso2709(leader, ("001", "1"), ("245", b"10$a" + title))
    general = f"  $a20200101d2020    m  y0frey{sets:8}ba"
    return iso2709(UNIMARC, ("001", "1"), ("100", general), ("200", b"1 $a" + title))


@pytest.mark.parametrize(
    ("sets", "data", "title"),
    [
        ("MARC-8", b"\xe2Et\xe2e, fa\xf0con, \xb6il", "Été, façon, œil"),
        ("MARC-8", b"\xe9a \xe8b", "ǎ b̈"),
        ("MARC-8", b"H\x1bb2\x1bsO \x1b(NwOJNA\x1b(B", "H₂O Война"),
        ("MARC-8", b"\x1b)N\xf7\xcf\x1b)!E\xe2e", "Воé"),
        ("MARC-8", b"\x1b(2`\x1b(B", "א"),
        ("MARC-8", "Été".encode(), "Été"),
        ("UTF-8", "NESCAFÉ®".encode(), "NESCAFÉ®"),
        ("0103", b"\x88\xc2Et\xc2e, \x89fa\xd0con, c\xeaur", "Été, façon, cŒur"),
        ("0103", "NESCAFÉ®".encode(), "NESCAFÉ®"),
        ("0102", b"\xf7\xcf\xca\xce\xc1", "Война"),
        ("010302", b"\xc2e \x1bnwO\x0f!", "é Во!"),
        ("010305", b"\x1b}\xc1\xa2\xe1\x1b~\xea", "ΑάŒ"),
    ],
)
def test_a_record_is_read_in_its_sets_and_takes_new_subjects(load, sets, data, title):
    (record,) = load("f.mrc", declaring(sets, data)).records

    def with_subject(label):
        return written([replace(record, keyphrases=(Keyphrase(label),))], record.source.format)

    assert record.title == title
    assert data in with_subject("Plain")
    assert load("g.mrc", with_subject("Âge")).rows == [("1", title, "", ["Âge"])]


def test_east_asian_characters_take_three_bytes(load):
    data = declaring("MARC-8", b"\x1b?1!0!\x1b(B").replace(b"?", b"$")

    assert load("f.mrc", data).records[0].title == "一"


@pytest.mark.parametrize(
    ("name", "title"),
    [("unimarc-oeuvres.mrc", "Œuvres complètes"), ("unimarc-greek.mrc", "ΙΣΤΟΡΙΑ της Ελλαδας")],
)
def test_unimarc_follows_field_100(name, title):
    assert Read(CASES / name).records[0].title == title


@pytest.mark.parametrize(
    ("sets", "data"),
    [
        ("UTF-8", "L'été".encode("latin-1")),
        ("50", "L'été".encode("latin-1")),
        ("MARC-8", "L'été".encode("latin-1")),
        ("MARC-8", b"a\xffb"),
        ("MARC-8", b"\x1b(Zab"),
        ("0107", b"\xe1\xe2"),
        ("01", b"\xc2et\xc2e"),
        ("", b"\xc2et\xc2e"),
    ],
)
def test_what_the_declared_sets_cannot_read_is_refused(load, sets, data):
    result = load("f.mrc", declaring(sets, data))

    assert result.records == []
    assert "UTF-8" in result.refusals[0]


def test_a_stored_record_that_cannot_be_read_still_goes_back_with_its_bytes():
    source = Source("unimarc", declaring("", b"\xc2et\xc2e"))
    record = Record("1", "été", keyphrases=(Keyphrase("Summer"),), source=source)

    data = written([record], "unimarc")

    assert b"\xc2et\xc2e" in data
    assert b"\x1faSummer" in data


def test_marks_and_joiners_survive_the_change_to_utf_8():
    (record,) = Read(CASES / "marc8.mrc").records

    data = written([replace(record, keyphrases=(Keyphrase("Été"),))], "marc21")

    title, note = marc.lines(data, "245", "500")["e1"]
    assert title == "245 10$a\x98The \x9cMüller &#x2019;s price 5€ Straße"
    assert note.endswith("Persian\u200czwnj")
