"""What MARC records say of their authors, imprint and language, and records that keyco makes."""

import io
from dataclasses import replace

import pytest

from keyco.formats import write_records
from keyco.keyphrases import Keyphrase
from keyco.records import Record
from tests import marc
from tests.keyco.formats.samples import Read, written
from tests.marc import CASES


def test_marc_21_gives_its_metadata_but_none_that_a_machine_made(load):
    data = marc.record(
        "marc21",
        "r",
        "008 200101s2019    xx                  mul d",
        "024 7 $a10.1/x$2doi",
        "041 0 $afre$aeng",
        "082 04$a781.65/09$223",
        "082 04$81\\p$a900",
        "084   $a24.45$2bkl",
        "100 1 $aDoe, Jane,$d1950-$eauthor.",
        "246 31$aLe jazz à Paris",
        "264  1$aParis :$bSeuil,$c2020.",
        "264  3$aLyon :$bA printer",
        "490 1 $aPoints ;$v12",
        "650  0$aJazz.",
        "650  2$aMusic.",
        "650  7$81\\p$aRobots$2gnd",
        "653   $abebop",
        "700 1 $aRoe, R.$tAnother work.",
        "710 1 $aFrance.$bSénat.",
        "710 2 $aSeuil.$4pbl",
        "856 40$uhttp://e.org/r",
        "856 42$uhttp://e.org/cover",
        "883 0 $81\\p$aclassify",
    )

    (record,) = load("f.mrc", data).records

    assert record.language == "fr"
    assert record.metadata == {
        "authors": ("Doe, Jane", "France. Sénat"),
        "source": ("Points",),
        "place": ("Paris",),
        "publisher": ("Seuil",),
        "year": ("2019",),
        "type": ("book",),
        "link": ("https://doi.org/10.1/x", "http://e.org/r"),
        "classes": ("ddc: 781.6509", "bkl: 24.45"),
        "keywords": ("Music", "bebop"),
        "translations": ("Le jazz à Paris",),
    }


def test_unimarc_gives_its_metadata(load):
    data = marc.record(
        "unimarc",
        "r",
        "003 http://e.org/r",
        "214  0$aParis$cSeuil$dDL 2021",
        "214  3$aLyon$cUn imprimeur",
        "461  1$1001x$12001 $aJazz magazine",
        "541 1 $aDer Jazz$zger",
        "606   $aJazz$2rameau",
        "610 0 $abebop",
        "676   $a781.65",
        "700  1$aDoe$bJane$f1950-$4070",
        "712 02$aSeuil$4650",
    )

    assert load("f.mrc", data).records[0].metadata == {
        "authors": ("Doe, Jane",),
        "source": ("Jazz magazine",),
        "place": ("Paris",),
        "publisher": ("Seuil",),
        "year": ("2020",),
        "type": ("book",),
        "link": ("http://e.org/r",),
        "classes": ("ddc: 781.65",),
        "keywords": ("bebop",),
        "translations": ("Der Jazz",),
    }


def test_a_unimarc_record_makes_a_new_marc_21_record_and_says_so(load):
    fields = ["101 0 $apol", "210   $aKraków$cZnak", "607   $aParis$2rameau", "700  1$aDoe$bJane"]
    data = marc.record("unimarc", "r", *fields, "711 02$aUnesco", title="Le jazz")
    output, created = io.BytesIO(), []

    write_records(load("f.mrc", data).records, output, "marc21", on_created=created.append)

    _, general, *rest, made = marc.lines(output.getvalue())["r"]
    assert (general[10:15], general[39:42], created) == ("s2020", "pol", ["r"])
    assert rest == [
        "100 1 $aDoe, Jane",
        "245 13$aLe jazz.",
        "264  1$aKraków$bZnak$c2020",
        "651  7$aParis$2ram",
        "710 2 $aUnesco",
    ]
    assert made.startswith("884   $akeyco$g")


def test_a_new_record_is_valid_and_gives_its_metadata_back(load):
    metadata = {
        "authors": ("Doe, Jane", "Plato"),
        "source": ("Jazz magazine",),
        "publisher": ("Seuil",),
        "year": ("2019",),
        "link": ("http://e.org/r",),
        "classes": ("lcc: ML3509", "udc: 78", "ddc: 781", "bkl: 24.45", "X1"),
        "translations": ("Le jazz",),
    }
    keyphrases = (Keyphrase("bop"), Keyphrase("Jazz", "http://e.org/1", scheme="own"))
    record = Record("r", "Jazz", "", "en", keyphrases, None, metadata | {"type": ("Article",)})

    data = written([record], "marc21")

    assert marc.lint(data) == ""
    assert marc.lines(data, "7")["r"] == ["700 0 $aPlato", "773 0 $tJazz magazine"]
    result = load("f.mrc", data)
    assert (result.records[0].metadata, result.labels) == (metadata, [["bop", "Jazz"]])


def test_a_new_records_title_is_filed_and_closed_and_comes_back_as_it_was(load):
    skipped = {
        "The end?": 4,
        "L'art, etc.": 2,
        '"A" side': 4,
        '[Une "fin"]': 6,
        "A priori": 0,
        "Los Angeles": 0,
        "Theory": 0,
        "Vitamin A": 0,
        "": 0,
    }
    data = written([Record(f"r{n}", title, "Text") for n, title in enumerate(skipped)], "marc21")

    assert marc.lint(data) == ""
    assert [int(line[5]) for (line,) in marc.lines(data, "245").values()] == [*skipped.values()]
    assert [record.title for record in load("f.mrc", data).records] == [*skipped]


@pytest.mark.parametrize("wrapper", ["", "m"])
def test_marcxchange_goes_out_in_one_namespace(load, wrapper):
    text = (CASES / "marcxchange.xml").read_text()
    if wrapper:
        text = text.replace("<", "<m:").replace("<m:/", "</m:").replace("xmlns", "xmlns:m")
    (record,) = load("f.xml", text).records

    data = written([record, replace(record, keyphrases=(Keyphrase("Jazz"),))], "unimarc-xml")

    assert b"marcxchange" not in data
    assert marc.lines(data, "2", "6") == {"x1": ["200 1 $aLe jazz", "610 0 $aJazz"]}


def test_real_records_of_every_format_make_valid_new_records(shared_data):
    folders = ["unimarc-iso2709", "unimarc-xml", "mods", "ris", "oai-dc", "hal-tei", "inist-tei"]
    paths = [shared_data / "formats" / name for name in folders]
    records = Read(*paths, shared_data / "corpora/archaeology/tei").records

    data = written(records, "marc21")

    assert len(marc.lines(data)) > 150
    assert marc.lint(data) == ""


@pytest.mark.parametrize("format", marc.FORMATS)
def test_yaz_reads_every_real_record_once_its_subjects_have_changed(shared_data, format):
    folders = shared_data.glob(f"formats/{format.removesuffix('-xml')}-*")
    records = [
        replace(record, keyphrases=(*record.keyphrases[1:], Keyphrase("Été", scheme="own")))
        for record in Read(*folders).records
    ]

    fields = marc.lines(written(records, format), "6")

    assert len(fields) == len({record.id for record in records}) > 15
    assert all(any(line.endswith("$aÉté$2own") for line in lines) for lines in fields.values())
