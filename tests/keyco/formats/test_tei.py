"""TEI, in and back out."""

import io
import re
import zipfile
from dataclasses import replace

from lxml import etree

from keyco.formats import write_records
from keyco.keyphrases import Keyphrase
from keyco.records import Record
from tests.keyco.formats.samples import FILES, Read, written

INIST = """<?xml version="1.0" encoding="UTF-8"?>
<?xml-model href="tei.rng"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <teiHeader>
    <fileDesc>
      <titleStmt><title xml:lang="en">Jars</title><title xml:lang="fr">Amphores</title></titleStmt>
      <publicationStmt><idno type="inistIdentifier">08-1</idno></publicationStmt>
    </fileDesc>
    <profileDesc>
      <textClass>
        <keywords scheme="cc"><term key="525">PREHISTOIRE</term></keywords>
        <keywords scheme="inist-francis" xml:lang="fr">
          <term xml:id="k1" type="controlled">Vase</term>
          <term xml:id="k2">Gaule</term>
          <term xml:id="k3">Fer</term>
        </keywords>
        <keywords scheme="inist-francis" xml:lang="en"><term xml:id="Jar">Jar</term></keywords>
      </textClass>
      <abstract xml:lang="fr"><p>Un.</p><p>Deux <hi>mots</hi>.</p></abstract>
    </profileDesc>
  </teiHeader>
  <standOff><teiHeader><profileDesc><textClass>
    <keywords scheme="inist-francis" xml:lang="fr"><term>Machine</term></keywords>
  </textClass></profileDesc></teiHeader></standOff>
</TEI>
"""
HAL = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt>
<title>HAL export</title></titleStmt></fileDesc></teiHeader>
<text><body><listBibl>{}</listBibl></body>
<back><listOrg><org xml:id="s1"><relation active="#s3"/></org><org xml:id="s2"/><org xml:id="s3"/>
</listOrg></back></text></TEI>"""
LISTED = """<biblFull><titleStmt><title>T{0}</title><affiliation ref="#s{0}"/></titleStmt>
<publicationStmt><idno type="halId">hal-{0}</idno></publicationStmt><profileDesc><textClass>
<keywords scheme="author"><term xml:lang="fr">mine</term></keywords>
<classCode scheme="halDomain">shs</classCode></textClass></profileDesc></biblFull>"""


def indexed(record, *keyphrases):
    return replace(
        record, keyphrases=tuple(Keyphrase(k) if isinstance(k, str) else k for k in keyphrases)
    )


def test_only_the_first_headers_indexing_in_the_domains_language_is_read(load):
    assert load("f.xml", INIST, language="fr").rows == [
        ("08-1", "Amphores", "Un.\nDeux mots.", ["Vase", "Gaule", "Fer"])
    ]
    assert load("f.xml", INIST, language="en").labels == [["Jar"]]
    assert load("f.xml", INIST, language="fr", subjects="cc").labels == [["PREHISTOIRE"]]


def test_inists_two_databases_are_one_scheme(load):
    data = FILES["tei"][1].replace(b"francis", b"pascal", 1)

    assert [entry.subjects[6:] for entry in load("f.xml", data).entries] == [
        "pascal",
        "francis",
        "francis",
    ]


def test_an_untouched_or_pending_record_goes_back_byte_for_byte(load):
    (record,) = load("f.xml", INIST, language="fr").records

    assert written([record], "tei", language="fr").decode() == INIST
    assert written([indexed(record)], "tei", language="fr").decode() == INIST


def test_a_corrected_abstract_replaces_one_with_a_broken_word(load):
    (record,) = load("f.xml", INIST.replace("Un.", "Cali-\n  brage."), language="fr").records

    data = written([replace(record, abstract="Autre.")], "tei", language="fr")

    assert record.text.startswith("Amphores\nCalibrage.")
    assert load("g.xml", data, language="fr").records[0].abstract == "Autre."


def test_only_the_subjects_that_were_read_change(load):
    (record,) = load("f.xml", INIST, language="fr").records
    renamed = Keyphrase("Âge du Fer", synonyms=("fer",))
    changed = indexed(record, Keyphrase("vase", "u:1"), renamed, Keyphrase("<b>", "u:2"))

    expected = INIST.replace('          <term xml:id="k2">Gaule</term>\n', "").replace(
        ">Fer</term>",
        '>Âge du Fer</term>\n          <term ref="u:2" type="controlled">&lt;b&gt;</term>',
    )
    assert written([changed], "tei", language="fr").decode() == expected


def test_a_record_indexed_with_nothing_loses_its_subjects(load):
    (record,) = load("f.xml", INIST, language="fr").records

    data = written([indexed(record)], "tei", language="fr", emptied={"08-1"})

    assert load("g.xml", data, language="fr").entries[0].schemes == ("cc",)


def test_each_hal_record_takes_its_own_laboratories_along(load):
    result = load("f.xml", HAL.format(LISTED.format(1) + LISTED.format(2)))

    assert result.rows == [("hal-1", "T1", "", []), ("hal-2", "T2", "", [])]
    documents = [etree.fromstring(record.source.data) for record in result.records]
    assert [d.xpath("//@xml:id") for d in documents] == [["s1", "s3"], ["s2"]]


def test_indexing_a_hal_record_leaves_the_authors_keywords_alone(load):
    (record,) = load("f.xml", HAL.format(LISTED.format(1)), language="fr").records

    data = written([indexed(record, "Verbe")], "tei", language="fr")

    assert load("g.xml", data, language="fr").labels == [["Verbe"]]
    assert load("g.xml", data, language="fr", subjects="author").labels == [["mine"]]


def test_records_of_several_origins_come_back_from_one_corpus(load):
    (inist,) = load("f.xml", INIST, language="fr").records
    (hal,) = load("f.xml", HAL.format(LISTED.format(1)), language="fr").records

    data = written([inist, indexed(hal, "Verbe")], "tei", language="fr")

    assert load("g.xml", data, language="fr").labels == [["Vase", "Gaule", "Fer"], ["Verbe"]]


def test_an_archive_has_a_file_for_each_record_whatever_its_id(load):
    (record,) = load("f.xml", INIST, language="fr").records

    data = written([record, replace(record, id="../x")], "tei", filename="out.zip")

    first, second = zipfile.ZipFile(io.BytesIO(data)).namelist()
    assert first == "08-1.xml"
    assert "/" not in second


def test_a_record_that_did_not_come_as_tei_is_refused_by_id():
    (refusal,) = write_records([Record("r1", "T")], io.BytesIO(), "tei")

    assert str(refusal) == "record r1: it did not come as TEI, so it cannot go back as TEI"


def test_real_files_go_back_as_they_came(shared_data):
    parser = etree.XMLParser(collect_ids=False)
    paths = [*shared_data.glob("formats/*-tei/*"), *sorted(shared_data.glob("corpora/*/tei/*"))[:5]]
    assert len(paths) == 11
    for path in paths:
        versions = (path.read_bytes(), written(Read(path).records, "tei"))
        before, after = (
            etree.tostring(etree.fromstring(v, parser), method="c14n") for v in versions
        )

        # One Inist file has its English terms, ids and all, several times.
        assert before == re.sub(rb'(xml:id="\w+)\.\d"', rb'\1"', after), path.name
