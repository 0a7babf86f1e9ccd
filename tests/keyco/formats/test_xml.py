"""What all XML formats share, then MODS and Dublin Core."""

import pytest

from keyco.errors import KeycoError
from keyco.formats import read_vocabulary
from tests.keyco.formats.samples import FILES, MARC21, OAI, RECORDS, marcxml

MODS = "<mods><titleInfo><title>{}</title></titleInfo></mods>"
DC = '<dc xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:t="http://purl.org/dc/terms/">{}</dc>'
LAUGHS = '<!ENTITY e0 "laugh">' + "".join(
    f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9)
)


@pytest.mark.parametrize(
    "doctype",
    ['[<!ENTITY x SYSTEM "{text}">]', 'SYSTEM "{dtd}"', '[<!ENTITY % p SYSTEM "{dtd}"> %p;]'],
)
def test_nothing_outside_the_file_is_loaded(load, save, tmp_path, doctype):
    text = (tmp_path / save("private.txt", "private")).as_uri()
    dtd = (tmp_path / save("private.dtd", '<!ENTITY x "private">')).as_uri()

    result = load(
        "f.xml", f"<!DOCTYPE mods {doctype.format(text=text, dtd=dtd)}>{MODS.format('a &x;')}"
    )

    assert result.records == []
    assert "malformed" in result.refusals[0]


def test_an_unused_dtd_and_a_files_own_entities_do_no_harm(load):
    doctype = '<!DOCTYPE mods SYSTEM "absent.dtd" [<!ENTITY e "é">]>'

    assert load("f.xml", doctype + MODS.format("&e;t&e;")).records[0].title == "été"


def test_entities_do_not_expand_without_bound(load, save):
    rdf = '<RDF xmlns="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><a>&e9;</a></RDF>'

    assert "malformed" in load("f.xml", f"<!DOCTYPE a [{LAUGHS}]>{MODS.format('&e9;')}").refusals[0]
    with pytest.raises(KeycoError, match="malformed"):
        read_vocabulary([save("v.rdf", f"<!DOCTYPE a [{LAUGHS}]>{rdf}")])


def test_an_undefined_entity_is_not_dropped_in_silence(load):
    result = load(
        "f.xml", f"<modsCollection>{MODS.format('a')}\n{MODS.format('&eacute;t')}</modsCollection>"
    )

    assert [record.title for record in result.records] == ["a"]
    assert result.refusals[0].startswith("f.xml, line 2: ")
    assert "eacute" in result.refusals[0]


@pytest.mark.parametrize("encoding", ["utf-16", "iso-8859-15"])
def test_the_declared_encoding_is_used(load, encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?>' + FILES["mods"][1].decode()

    assert load("f.xml", text.encode(encoding)).rows == RECORDS


def test_a_stray_control_character_does_not_end_a_dump(load):
    assert load("f.xml", FILES["mods"][1].replace(b"du Fer", b"du\x0bFer")).rows == RECORDS


@pytest.mark.parametrize(
    "metadata",
    [
        MODS.format("T"),
        DC.format("<dc:title>T</dc:title>"),
        marcxml(MARC21, ("245", "00$aT")).decode().replace("<record>", '<record xmlns="m:">'),
    ],
)
def test_an_oai_reply_gives_the_id_and_its_deleted_records_are_passed_over(load, metadata):
    gone = '<record><header status="deleted"><identifier>oai:0</identifier></header>{}</record>'
    live = "<record><header><identifier>oai:1</identifier></header>{}</record>"
    body = f"<metadata>{metadata}</metadata>"

    result = load("f.xml", OAI.format(gone.format("") + gone.format(body) + live.format(body)))

    assert (result.rows, result.refusals) == ([("oai:1", "T", "", [])], [])
    assert "holds no record" in load("f.xml", OAI.format(gone.format(""))).refusals[0]


def test_mods_gives_the_domains_language_and_whole_headings(load):
    mods = """<mods>
      <titleInfo type="alternative"  lang="fre"><title>Autre</title></titleInfo>
      <titleInfo lang="eng"><nonSort>The </nonSort><title>jar</title></titleInfo>
      <titleInfo lang="fre"><nonSort>L'</nonSort><title>amphore</title>
        <subTitle>essai</subTitle></titleInfo>
      <abstract lang="eng">Jars.</abstract><abstract xml:lang="fr">Des amphores.</abstract>
      <subject authority="ram" lang="fre"><topic>Vases</topic>
        <geographic>Gaule</geographic></subject>
      <subject authority="ram" lang="fre"><name><namePart type="given">Jules</namePart>
        <namePart type="family">César</namePart></name></subject>
      <subject lang="eng"><topic>jars</topic><topic>Gaul</topic></subject>
      <relatedItem><identifier>host</identifier><abstract>Not its own.</abstract></relatedItem>
      <identifier type="issn">0000-0000</identifier><identifier>m1</identifier></mods>"""

    assert load("f.xml", mods, language="fr").rows == [
        ("m1", "L'amphore : essai", "Des amphores.", ["Vases -- Gaule", "César, Jules"])
    ]
    assert load("f.xml", mods, language="en").rows == [("m1", "The jar", "Jars.", ["jars", "Gaul"])]


def test_dublin_core_gives_the_domains_language_without_class_codes(load):
    terms = """<dc:identifier>d1</dc:identifier>
      <dc:title xml:lang="en">Jars</dc:title><dc:title xml:lang="fr-FR">Amphores</dc:title>
      <dc:description>International audience</dc:description>
      <dc:description xml:lang="fr">Des amph</dc:description>
      <dc:description xml:lang="fr">Des amphores.</dc:description>
      <dc:subject xmlns:x="http://www.w3.org/2001/XMLSchema-instance"
        x:type="t:DDC">930</dc:subject>
      <dc:subject xml:lang="en">jar</dc:subject><dc:subject xml:lang="fr">Vase ; Gaule</dc:subject>
      <t:isPartOf><d><dc:title>A journal</dc:title></d></t:isPartOf>"""

    result = load("f.xml", DC.format(terms), language="fr")

    assert result.rows == [("d1", "Amphores", "Des amphores.", ["Vase", "Gaule"])]
    assert result.entries[0].schemes == ("ddc", "subject@en", "subject")
