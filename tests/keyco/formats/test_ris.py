"""RIS, as PubMed, Ovid, Web of Science and the reference managers write it."""

import pytest

from tests.keyco.formats.samples import Read


def ris(*lines):
    return "\n".join(["TY  - JOUR", *lines, "ER  - \n"])


@pytest.mark.parametrize(
    ("written", "labels"),
    [
        ("*Sleep/physiology", ["Sleep/physiology"]),
        ("Sleep/*physiology", ["Sleep/physiology"]),
        ("Sleep / physiology*", ["Sleep/physiology"]),
        ("Sleep/drug effects/*physiology", ["Sleep/drug effects", "Sleep/physiology"]),
        ("*Sleep/de, ph [Drug Effects, Physiology]", ["Sleep/drug effects", "Sleep/physiology"]),
        ("Sleep [drug effects, *physiology]", ["Sleep/drug effects", "Sleep/physiology"]),
        ("*Gout/pc [Prevention & Control]; *Humans/", ["Gout/prevention & control", "Humans"]),
        ("CD4/CD8 Ratio/*methods", ["CD4/CD8 Ratio/methods"]),
        ("*Leukemia, Myeloid, Acute", ["Leukemia, Myeloid, Acute"]),
        ("alpha, beta, gamma", ["alpha", "beta", "gamma"]),
    ],
)
def test_a_heading_is_one_keyphrase_for_each_qualifier_whoever_wrote_it(load, written, labels):
    assert load("f.ris", ris("TI  - T", f"KW  - {written}")).labels == [labels]


@pytest.mark.parametrize(
    "label",
    [
        *("HLA-B*27", "A*", "*-algebra", "input/output/control", "Mercury [planet]"),
        *("Models, Biological", "Shakespeare, William, 1564-1616", "Law, ethics, and society"),
    ],
)
def test_other_stars_slashes_and_commas_belong_to_the_keyword(load, label):
    assert load("f.ris", ris("TI  - T", f"KW  - {label}")).labels == [[label]]


def test_a_separator_decides_what_commas_mean(load):
    text = ris("TI  - T", "KW  - {}")

    assert load("f.ris", text.format("a, b"), separator=",").labels == [["a", "b"]]
    assert load("f.ris", text.format("a, b, c"), separator=";").labels == [["a, b, c"]]


def test_fields_may_come_before_the_type(load):
    text = "TI  - Goat diets\nTY  - JOUR\nAB  - Goats browse.\nKW  - Goats\nER  - \n"

    result = load("f.ris", text + text.replace("diets", "herds") + "TI  - Cut")

    assert [row[1:] for row in result.rows] == [
        ("Goat diets", "Goats browse.", ["Goats"]),
        ("Goat herds", "Goats browse.", ["Goats"]),
    ]
    assert result.refusals == ["f.ris, line 11: the record breaks off before its ER line"]


@pytest.mark.parametrize("spacing", ["  - ", " - "])
@pytest.mark.parametrize(
    "line",
    ["US - based trials", "CT - scans of it", "ER - positive cells", "T1 - weighted images"],
)
def test_a_wrapped_line_that_looks_tagged_stays_in_the_abstract(load, spacing, line):
    text = ris("TI  - T", "AB  - One.", "AB  - We used", "{}", "and more.", "KW  - a")

    result = load("f.ris", text.replace("  - ", spacing).format(line))

    assert [row[1:] for row in result.rows] == [("T", f"One. We used {line} and more.", ["a"])]
    assert result.refusals == []


def test_a_tag_that_was_typed_with_one_space_is_still_a_tag(load):
    text = ris(
        "TI - Goats", "AB - they browse a lot.", "LA - fr", "KW  - a", "US - Mexico", "ID - 7"
    )

    (record,) = (result := load("f.ris", text)).records

    assert result.rows == [("7", "Goats", "they browse a lot.", ["a", "US - Mexico"])]
    assert record.language == "fr"


def test_a_word_that_is_broken_over_two_lines_is_read_whole(load):
    (record,) = load("f.ris", ris("TI  - T", "AB  - Yearly cali-", "bration")).records

    assert record.text == "T\nYearly calibration"


def test_keywords_plus_are_neither_keyphrases_nor_metadata(load):
    keywords = [f"KW  - {each}" for each in ("DNA", "ambush predator", "BODY-SIZE", "FACIES")]

    result = load("f.ris", ris("TI  - T", *keywords, "AN  - WOS:01") + ris("TI  - U", *keywords))

    assert [len(labels) for labels in result.labels] == [2, 4]
    assert "FACIES" not in str(result.records[0].metadata)


def test_openalexs_keywords_are_neither_keyphrases_nor_metadata(load):
    head = ("TI  - T", "PY  - 2024", "UR  - https://doi.org/10.1/a", "DA  - 2024-02-01")

    (record,) = load("f.ris", ris(*head, "AU  - Roy, A.", "KW  - Archipelago")).records

    assert (record.keyphrases, "keywords" in record.metadata) == ((), False)


def test_ovids_older_tags_give_the_metadata(load):
    text = ris(
        *("T1  - Sleep", "TT  - Le sommeil", "A1  - Roy, Ann", "A1  - Li, Bo", "A2  - Cited, C."),
        *("Y1  - 2021//", "JA  - J Sleep", "JF  - Journal of Sleep", "PB  - Harbour", "PB  - Peru"),
        "DO  - https://dx.doi.org/10.1/a",
    )

    assert load("f.ris", text).records[0].metadata == {
        "authors": ("Roy, Ann", "Li, Bo"),
        "source": ("Journal of Sleep",),
        "publisher": ("Harbour",),
        "year": ("2021",),
        "type": ("JOUR",),
        "link": ("https://doi.org/10.1/a",),
        "translations": ("Le sommeil",),
    }


def test_three_exporters_give_one_article_the_same_metadata(shared_data):
    for name in ("embase", "endnote", "zotero"):
        records = Read(shared_data / f"formats/ris/{name}.ris").records
        record = next(each for each in records if each.title.startswith("Cellular structure"))

        assert record.language == "en"
        assert record.metadata["authors"][:3] == ("Yang, Z.", "Jiang, B.", "Xu, J.")
        assert (record.metadata["source"], record.metadata["year"]) == (
            ("Nature Communications",),
            ("2024",),
        )
