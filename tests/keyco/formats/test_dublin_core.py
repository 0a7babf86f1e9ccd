"""Dublin Core's metadata, and the pages of a harvest."""

import pytest

from keyco.formats.harvests import is_partial

DC = """<dc xmlns:d="http://purl.org/dc/elements/1.1/"
xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">{}</dc>"""
RECORD = (
    "<record><header><identifier>oai:x:{}</identifier></header><metadata>{}</metadata></record>"
)
DELETED = '<record><header status="deleted"><identifier>oai:x:0</identifier></header></record>'


def dc(**terms):
    listed = ((name, [each] if isinstance(each, str) else each) for name, each in terms.items())
    return DC.format("".join(f"<d:{n}>{v}</d:{n}>" for n, values in listed for v in values))


def reply(token, number=1):
    return (
        '<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><ListRecords>'
        f"{RECORD.format(number, dc(title='Jazz'))}{DELETED}{token}</ListRecords></OAI-PMH>"
    )


def test_a_repositorys_record_has_its_language_and_metadata(load):
    text = dc(
        title=["Le jazz", "Jazz"],
        creator=["Roy, Ann", "Li, Bo"],
        contributor="Laboratoire du son",
        date=["2019-02-16T12:15:34Z", "2001-05"],
        identifier=["90-5892-036-4", "http://hdl.handle.net/1/2"],
        source="Revue du son",
        publisher="Le Port",
        type="info:eu-repo/semantics/article",
        language="fre",
        subject=["Jazz", "ddc:780", "info:eu-repo/classification/udc/78", "[SHS.MUSIQ]Musicology"],
    )

    (record,) = load("f.xml", text, language="en").records

    assert (record.language, [each.label for each in record.keyphrases]) == ("fr", ["Jazz"])
    assert record.metadata == {
        "authors": ("Roy, Ann", "Li, Bo"),
        "source": ("Revue du son",),
        "publisher": ("Le Port",),
        "year": ("2001",),
        "type": ("article",),
        "link": ("http://hdl.handle.net/1/2",),
        "classes": ("ddc: 780", "udc: 78", "haldomain: shs.musiq"),
        "translations": ("Jazz",),
    }


def test_subjects_in_other_schemes_are_keywords_unless_a_program_made_them(load):
    subjects = {"MESH": "Sleep/*physiology", "LCSH": "Naps", "annif": "Noise", "DDC": "612"}
    terms = "".join(f'<d:subject xsi:type="t:{s}">{v}</d:subject>' for s, v in subjects.items())
    text = DC.format(f"<d:title>T</d:title>{terms}")

    (record,) = load("f.xml", text).records
    (classified,) = load("f.xml", text, subjects="ddc").records

    assert [(k.label, k.scheme) for k in record.keyphrases] == [("Sleep/physiology", "mesh")]
    assert record.metadata == {"keywords": ("Naps",), "classes": ("ddc: 612",)}
    assert [each.notation for each in classified.keyphrases] == ["612"]


def test_a_word_that_is_broken_over_two_lines_is_read_whole(load):
    (record,) = load("f.xml", dc(title="T", description="Yearly\n  cali-\n  bration")).records

    assert record.text == "T\nYearly calibration"


@pytest.mark.parametrize(
    ("tokens", "partial"),
    [
        ([""], False),
        (['<resumptionToken completeListSize="5000" cursor="0">next</resumptionToken>'], True),
        (['<resumptionToken completeListSize="5000" cursor="4998"/>'], True),
        (["<resumptionToken>next</resumptionToken>"], True),
        (["<resumptionToken>next</resumptionToken>", "<resumptionToken/> "], False),
        (['<resumptionToken completeListSize="4">next</resumptionToken>', ""], False),
    ],
)
def test_a_harvest_is_known_to_lack_pages(load, tokens, partial):
    pages = [load(f"{n}.xml", reply(token, n)).entries[0].page for n, token in enumerate(tokens)]

    assert {(page.records, page.deleted) for page in pages} == {(2, 1)}
    assert is_partial(pages) == partial


def test_an_sru_reply_is_a_page_too(load):
    text = (
        '<s:searchRetrieveResponse xmlns:s="http://www.loc.gov/zing/srw/">'
        "<s:numberOfRecords>12</s:numberOfRecords><s:records><s:record>"
        f"<s:recordData>{dc(title='Jazz')}</s:recordData>"
        "</s:record></s:records></s:searchRetrieveResponse>"
    )

    page = load("f.xml", text).entries[0].page

    assert (page.records, page.total, is_partial([page])) == (1, 12, True)


def test_a_journals_subjects_can_be_split_at_commas(load):
    text = (
        '<dc xmlns="http://purl.org/dc/elements/1.1/">'
        "<title>T</title><subject>goats, wells</subject></dc>"
    )

    assert load("f.xml", text).labels == [["goats, wells"]]
    assert load("f.xml", text, separator=",").labels == [["goats", "wells"]]
