"""The habits of particular databases and catalogues, in samples written after their exports."""

import json
import os
import threading
from dataclasses import replace

import pytest

from keyco.formats import read, rereadable
from keyco.keyphrases import Keyphrase
from tests.keyco.formats.samples import (
    FILES,
    MARC21,
    OAI,
    RECORDS,
    UNIMARC,
    Read,
    collection,
    iso2709,
    marcxml,
    written,
)

DC = '<dc xmlns:d="http://purl.org/dc/elements/1.1/">{}</dc>'
SRU = (
    '<searchRetrieveResponse xmlns="http://www.loc.gov/zing/srw/"><records><record>'
    "<recordData>{}</recordData></record></records></searchRetrieveResponse>"
)


def test_ris_loses_the_star_of_a_major_subject_and_the_numbers_between_records(load):
    text = "6. \nTY  -  JOUR\nT1  -  T\nKW  -  *Geology\nKW  -  Tides\nER  -  \n\n47. \n"

    result = load("f.txt", text + text.replace("*", ""))

    assert (result.labels, result.refusals) == ([["Geology", "Tides"]] * 2, [])


def test_ris_may_use_its_older_tags(load):
    text = "TY  - BOOK\nAN  - 7\nBT  - T\nN2  - Text.\nLA  - French\nER  -\n"

    (record,) = load("f.ris", text).records

    assert (record.id, record.text, record.language) == ("7", "T\nText.", "fr")


def test_a_doi_ends_where_another_tag_was_run_into_its_line(load):
    text = "TY  - JOUR\nTI  - T\nDO  - 10.1/a     LK  - https://e.org/\nER  -\n"

    assert load("f.ris", text).records[0].id == "10.1/a"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("f.ris", "TY  - JOUR\nTI  - T\nAB  - {}\nER  -\n"),
        ("f.csv", "Title,Abstract\nT,{}\n"),
        ("f.xml", DC.format("<d:title>T</d:title><d:description>{}</d:description>")),
    ],
)
def test_a_note_that_there_is_no_abstract_is_no_abstract(load, name, text):
    assert load(name, text.format("[No abstract available]")).records[0].text == "T\n"


def test_web_of_sciences_text_export_is_a_table_whose_id_column_holds_no_ids(load):
    text = "PT\tAU\tTI\tLA\tDE\tID\tAB\tUT\nJ\tX\tT\tEnglish\ta; b\tROBOT\tText.\tWOS:1\t\n"

    result = load("savedrecs.txt", text.encode("utf-16"))

    assert result.rows == [("WOS:1", "T", "Text.", [])]
    assert result.entries[0].schemes == ("Author Keywords",)
    assert load("savedrecs.txt", text, subjects="Author Keywords").labels == [["a", "b"]]


@pytest.mark.parametrize(
    "text",
    [
        "halId_s,en_title_s,fr_title_s,fr_abstract_s,fr_keyword_s\n"
        '007,No,"Un\\, deux",Texte.,"Hugo\\, Victor,b"\n',
        "id,dc.title[en_US],dc.title[fr_FR],dc.description.abstract[fr],dc.subject[fr]\n"
        '007,No,"Un, deux",Texte.,"Hugo, Victor||b"\n',
        "Accession Number,Title Primary,Abstract,Subjects\n"
        '="007","Un, deux",Texte.,"Hugo, Victor; b"\n',
    ],
    ids=["HAL", "DSpace", "EBSCO and RefWorks"],
)
def test_a_databases_own_columns_are_understood(load, text):
    assert load("f.csv", text, language="fr").rows == [
        ("007", "Un, deux", "Texte.", ["Hugo, Victor", "b"])
    ]


@pytest.mark.parametrize(
    "code", ["info:eu-repo/classification/ddc/590", "ddc:330", "[SHS.ARCHEO] Sciences/Archéologie"]
)
def test_a_class_code_among_dublin_cores_subjects_is_no_keyphrase(load, code):
    terms = f"<d:title>T</d:title><d:subject>{code}</d:subject><d:subject>Vase</d:subject>"

    assert load("f.xml", DC.format(terms)).labels == [["Vase"]]


def test_what_an_oai_reply_says_about_a_record_is_no_record(load):
    metadata, about = DC.format("<d:title>T</d:title>"), DC.format("<d:rights>Free</d:rights>")
    record = (
        "<record><header><identifier>oai:1</identifier></header>"
        f"<metadata>{metadata}</metadata><about>{about}</about></record>"
    )

    result = load("f.xml", OAI.format(record))

    assert (result.rows, result.refusals) == ([("oai:1", "T", "", [])], [])


def test_a_genre_that_heads_a_list_of_mods_topics_is_not_part_of_a_heading(load):
    mods = """<mods><titleInfo><title>T</title></titleInfo>
      <subject><genre>Keywords</genre><topic>a</topic><topic>b</topic></subject>
      <subject><genre>article-category</genre><topic>Letters</topic></subject>
      <subject><name><displayForm>César</displayForm></name></subject></mods>"""

    result = load("f.xml", mods)

    assert result.labels == [["a", "b", "César"]]
    assert result.entries[0].schemes == ("unspecified", "article-category")


def test_a_tei_term_whose_type_says_that_it_is_the_authors_counts_only_when_picked(load):
    data = FILES["tei"][1].replace(b"<term>Verbe", b'<term type="author">Verbe')

    assert load("f.xml", data).labels[1] == []
    assert load("f.xml", data, subjects="author").labels == [[], ["Verbe"], []]


@pytest.mark.parametrize(
    ("leader", "title", "subject"), [(MARC21, "245", "650"), (UNIMARC, "200", "606")]
)
def test_a_scheme_is_the_same_whatever_its_case(load, leader, title, subject):
    data = b"".join(
        iso2709(leader, (title, f"10$a{code}"), (subject, f" 7$aVase$2{code}"))
        for code in ("rameau", "RAMEAU", "Rameau.")
    )

    assert load("f.mrc", data).labels == [["Vase"]] * 3


def test_a_folder_with_a_file_for_each_record_keeps_to_one_scheme(save):
    rameau, mesh = ("606", "  $aCoeur$2rameau"), ("606", "  $aMyocarde$2fmesh")
    save("dump/1.mrc", iso2709(UNIMARC, ("200", "1 $aT"), rameau))
    save("dump/2.mrc", iso2709(UNIMARC, ("200", "1 $aU"), mesh, rameau))

    assert Read("dump").labels == [["Coeur"], ["Coeur"]]


@pytest.mark.parametrize(
    ("fields", "title", "labels"),
    [
        ([("245", "00$aThe Untamed$b$cX")], "The Untamed", []),
        ([("245", "00$kPapers,$f1900")], "Papers", []),
        ([("245", "00$aPetrovi&#x0107;")], "Petrović", []),
        ([("245", "00$aT"), ("611", "20$aExpo$eJury$jauthor")], "T", ["Expo Jury"]),
        ([("245", "00$aT"), ("689", "00$Ds$aBergbau"), ("689", "0 $5DE-1")], "T", ["Bergbau"]),
    ],
)
def test_rarer_subfields_of_marc_21(load, fields, title, labels):
    (row,) = load("f.mrc", iso2709(MARC21, *fields)).rows

    assert row[1:] == (title, "", labels)


@pytest.mark.parametrize(
    ("field", "label"),
    [
        (
            ("606", "  $31$aVin$32$xCommerce$yGaule$zAntiquité$jCartes$97"),
            "Vin -- Commerce -- Gaule -- Antiquité -- Cartes",
        ),
        (("600", " 1$aHugo$bVictor$f1802-1885$xExil"), "Hugo, Victor 1802-1885 -- Exil"),
        (("607", "  $aArles (France)"), "Arles (France)"),
    ],
)
def test_a_unimarc_heading_has_its_subdivisions_and_no_numbers(load, field, label):
    assert load("f.mrc", iso2709(UNIMARC, ("200", "1 $aT"), field)).labels == [[label]]


@pytest.mark.parametrize("tag", ["500", "520", "650", "653", "883"])
def test_a_field_without_subfields_keeps_its_text_when_subjects_change(load, caplog, tag):
    (record,) = load("f.mrc", iso2709(MARC21, ("245", "00$aT"), (tag, "  A note"))).records

    data = written([replace(record, keyphrases=(Keyphrase("a"),))], "marc21")

    assert b"\x1e  A note\x1e" in data
    assert caplog.records == []


def test_a_control_field_with_a_local_tag_survives_a_change_of_container(load):
    local = b'<controlfield tag="SYS">00123</controlfield>'
    data = marcxml(MARC21, ("245", "00$aT")).replace(b"<datafield", local + b"<datafield")

    binary = written(load("f.xml", collection(data)).records, "marc21")
    (record,) = load("f.mrc", binary).records

    assert binary == iso2709(MARC21, ("SYS", "00123"), ("245", "00$aT"))
    assert local in written([record], "marc21-xml")
    assert b"\x1e00123\x1e" in written([replace(record, keyphrases=(Keyphrase("a"),))], "marc21")


@pytest.mark.parametrize(
    "ref", ['1.txt;"a;b"\n2.txt;c', "1,a;b\n2,c", "1\ta;b\tChecked\n2\tc\tChecked", "1\ta\tb\n2\tc"]
)
def test_a_ref_file_that_went_through_a_spreadsheet_gives_the_same_keyphrases(save, ref):
    save("dump/txt/1.txt", "T")
    save("dump/txt/2.txt", "U")
    save("dump/ref", ref)

    assert Read("dump").labels == [["a", "b"], ["c"]]


@pytest.mark.parametrize("packed", [str, lambda xml: xml.replace("<", "&lt;")], ids=["xml", "text"])
@pytest.mark.parametrize(
    "record",
    [
        marcxml(UNIMARC, ("200", "1 $aÉté")).decode().replace("<record>", '<record xmlns="m:">'),
        "<mods><titleInfo><title>Été</title></titleInfo></mods>",
        DC.format("<d:title>Été</d:title>"),
    ],
    ids=["marc", "mods", "dc"],
)
def test_an_sru_reply_may_hold_its_records_as_xml_or_as_text(load, record, packed):
    result = load("f.xml", SRU.format(packed(record)))

    assert ([each.title for each in result.records], result.refusals) == (["Été"], [])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("f.txt", "\nPMID- 1\nTI  - T\n", "MEDLINE"),
        ("f.txt", "FN Clarivate\r\nVR 1.0\r\nPT J\r\n", "Web of Science"),
        ("f.txt", "@article{a1,\n  title = {T}}", "BibTeX"),
        ("f.txt", "%0 Book\n%T T\n", "EndNote"),
        ("f.txt", "=LDR  00000nam\n=245  00$aT\n", "MarcEdit"),
        ("f.xls", b"\xd0\xcf\x11\xe0" + bytes(500), "save it as xlsx"),
    ],
)
def test_a_dump_in_a_format_that_is_not_read_is_named_and_never_one_text(
    load, name, content, cause
):
    result = load(name, content)

    assert result.records == []
    assert cause in result.refusals[0]


def test_annifs_metadata_gives_the_title(load):
    line = json.dumps({"text": "One.\nTwo.", "metadata": {"title": "T", "year": 1}})

    assert load("f.jsonl", line).rows[0][1:3] == ("T", "One.\nTwo.")


def test_annifs_brackets_mark_a_uri_of_any_scheme(save):
    save("corpus/1.txt", "T")
    save("corpus/1.tsv", "<gnd:12>\tBergbau\n")

    (keyphrase,) = Read("corpus").records[0].keyphrases

    assert (keyphrase.label, keyphrase.uri) == ("Bergbau", "gnd:12")


@pytest.mark.parametrize("format", ["jsonl", "csv", "marc21", "deft"])
def test_a_pipe_reads_as_a_file_and_can_be_kept_to_read_again(tmp_path, format):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=(FILES[format][1],), daemon=True).start()

    with rereadable([pipe]) as files:
        readings = [list(read(files)), list(read(files))]

    for entries in readings:
        assert [entry.record.id for entry in entries] == [row[0] for row in RECORDS]
        assert entries[0].place.file.startswith(str(pipe))


def test_a_pipe_inside_a_folder_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe")

    assert Read(tmp_path).refusals == [f"{tmp_path}/pipe: it is not a regular file"]
