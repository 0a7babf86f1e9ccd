"""MODS: a record's language, its metadata, and the types and parts of its subjects."""

from pathlib import Path

import pytest

from tests import marc
from tests.keyco.formats.samples import Read, written

TRANSLATION = Path(__file__).parents[2] / "cases/other/translation.mods.xml"


@pytest.fixture
def read(load):
    head = "<mods><recordInfo><recordIdentifier>r</recordIdentifier></recordInfo>"
    title = "<titleInfo><title>Jazz</title></titleInfo>"
    return lambda body: load("f.xml", f"{head}{title}{body}</mods>").records[0]


def test_the_language_is_the_works_own_and_content_advice_is_no_abstract():
    (record,) = Read(TRANSLATION).records

    assert (record.language, record.abstract) == ("fr", "")


@pytest.mark.parametrize(("second", "language"), [("ger", "de"), ("", "")])
def test_the_language_of_a_summary_is_not_the_records(read, second, language):
    summary = '<language objectPart="summary"><languageTerm>eng</languageTerm></language>'

    record = read(f"{summary}<language><languageTerm>{second}</languageTerm></language>")

    assert record.language == language


def test_a_record_gives_its_metadata_but_none_that_a_machine_made(read):
    record = read(
        """<titleInfo type="translated"><title>Le jazz</title></titleInfo>
        <titleInfo type="abbreviated"><title>J.</title></titleInfo>
        <name><namePart type="given">Jane</namePart><namePart type="family">Doe</namePart>
          <namePart type="date">1950-</namePart></name>
        <name><namePart>Seuil</namePart><role><roleTerm>pbl</roleTerm></role></name>
        <genre>article</genre>
        <originInfo><publisher>Seuil</publisher><dateIssued>20190301</dateIssued></originInfo>
        <relatedItem type="host"><titleInfo><title>Jazz magazine</title></titleInfo>
          <name><namePart>An editor</namePart></name></relatedItem>
        <classification authority="ddc">781</classification>
        <classification authority="ddc" generator="a program">900</classification>
        <identifier type="doi">10.1/x</identifier>
        <subject authority="lcsh"><topic>Jazz</topic></subject>
        <subject authority="mesh"><topic>Music</topic></subject>
        <subject authority="teeft"><topic>robots</topic></subject>"""
    )

    assert record.metadata == {
        "authors": ("Doe, Jane",),
        "type": ("article",),
        "publisher": ("Seuil",),
        "year": ("2019",),
        "source": ("Jazz magazine",),
        "classes": ("ddc: 781",),
        "link": ("https://doi.org/10.1/x",),
        "translations": ("Le jazz",),
        "keywords": ("Music",),
    }


@pytest.mark.parametrize(
    ("parts", "field"),
    [
        (
            "<topic>Jazz</topic><geographic>Lyon</geographic><temporal>1950</temporal>"
            "<genre>Maps</genre>",
            "650  0$aJazz$zLyon$y1950$vMaps",
        ),
        (
            '<name type="personal" valueURI="http://e.org/1"><namePart>Davis, Miles</namePart>'
            '<namePart type="date">1926-1991</namePart></name><topic>Death</topic>',
            "600 10$aDavis, Miles,$d1926-1991$0http://e.org/1$xDeath",
        ),
        (
            "<name><namePart>Homer</namePart></name><titleInfo><title>Iliad</title></titleInfo>",
            "600 00$aHomer$tIliad",
        ),
        ('<name type="corporate"><namePart>Unesco</namePart></name>', "610 20$aUnesco"),
        ('<name type="conference"><namePart>Expo</namePart></name>', "611 20$aExpo"),
        ("<titleInfo><title>Bible</title></titleInfo>", "630 00$aBible"),
        (
            "<hierarchicalGeographic><country>France</country><city>Lyon</city>"
            "</hierarchicalGeographic>",
            "651  0$aFrance$zLyon",
        ),
        ("<topic>Fires--Safety</topic>", "650  0$aFires$xSafety"),
    ],
)
def test_a_subject_keeps_its_type_and_parts(read, parts, field):
    data = written([read(f'<subject authority="lcsh">{parts}</subject>')], "marc21")

    assert marc.lines(data, "6") == {"r": [field]}


def test_a_subject_in_no_scheme_is_a_free_term_of_its_type(read):
    data = written([read("<subject><geographic>Lyon</geographic></subject>")], "marc21")

    assert marc.lines(data, "6") == {"r": ["653  5$aLyon"]}


@pytest.mark.parametrize(
    ("roles", "is_author"),
    [
        ([["creator"], ["donor"]], True),
        ([["donor"], ["pbl"]], False),
        ([["éditeur commercial", "pbl"]], False),
    ],
)
def test_a_name_is_an_author_if_one_of_its_roles_is_in_the_content(read, roles, is_author):
    terms = ("".join(f"<roleTerm>{term}</roleTerm>" for term in role) for role in roles)
    written = "".join(f"<role>{each}</role>" for each in terms)

    record = read(f"<name><namePart>Doe</namePart>{written}</name>")

    assert ("authors" in record.metadata) == is_author
