"""The tables of particular databases and programs, in samples written after their exports."""

import csv
import io
from pathlib import Path

import pytest

from keyco.keyphrases import Keyphrase
from keyco.records import Record
from tests.keyco.formats.samples import Read, written

CASES = Path(__file__).parents[2] / "cases/tables"


@pytest.fixture
def one(load):
    """Read a table of one row, given by column."""

    def one(cells, above="", delimiter=",", **options):
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter).writerows([cells, cells.values()])
        result = load("f.csv", above + text.getvalue(), **options)
        assert result.refusals == []
        passed_over = sorted(result.entries[0].table.passed_over.values())
        return result.rows[0], result.records[0], passed_over

    return one


def test_dspaces_columns_for_each_language_are_one_field():
    rows = Read(CASES / "dspace.csv").rows

    assert [(title, abstract[:5], labels) for _, title, abstract, labels in rows] == [
        ("Goat diets in dry rangelands", "Goats", ["Goats", "Rangelands"]),
        ("Millet and late rains", "Mille", ["Millet", "Drought"]),
        ("Mapping village wells", "Wells", ["Groundwater", "Wells"]),
    ]


def test_a_dspace_row_may_have_its_subjects_under_another_language(load):
    text = "id,dc.title,dc.subject[en_US],dc.subject[fr]\n1,T,a||b,\n2,U,x,c||d\n"

    assert load("f.csv", text, language="fr").labels == [["a", "b"], ["c", "d"]]
    assert load("f.csv", text, subjects="dc.subject[fr]").labels == [[], ["c", "d"]]


def test_only_two_bars_separate_in_dspace(one):
    cells = {"id": "1", "collection": "1/2", "dc.title": "T", "dc.subject": "Wells; boreholes"}

    assert one(cells)[0][3] == ["Wells; boreholes"]
    assert Read(CASES / "one-semicolon.csv").labels == [
        ["Goats", "Rangelands", "Drought"],
        ["Millet", "Drought"],
        ["Wells; boreholes", "Groundwater"],
    ]


def test_dspace(one):
    cells = {
        "id": "a1",
        "collection": "123/4",
        "dc.contributor.author": "Roe, Jane::a-b::600||Doe, Al",
        "dc.date.issued": "2019-05-01",
        "dc.description[fr]": "120 pages",
        "dc.description.abstract[en_US]": "Text.",
        "dc.description.abstract[fr]": "Texte.",
        "dc.identifier.uri": "http://e.org/123/5",
        "dc.language.iso[en_US]": "fr",
        "dc.subject": "Chèvre::http://e.org/1::600",
        "dc.subject[en_US]": "Goats",
        "dc.subject[fr_FR]": "Mil",
        "dc.subject.ddc": "630",
        "dc.subject.lcsh": "Goats -- Food",
        "dc.title[en_US]": "Title",
        "dc.title[fr]": "Titre",
    }

    row, record, _ = one(cells, language="fr")

    assert (row, record.language) == (("a1", "Titre", "Texte.", ["Chèvre", "Mil"]), "fr")
    assert record.keyphrases[0].uri == "http://e.org/1"
    assert record.metadata == {
        "authors": ("Roe, Jane", "Doe, Al"),
        "year": ("2019",),
        "dc.date.issued": ("2019-05-01",),
        "link": ("http://e.org/123/5",),
        "classes": ("ddc: 630",),
        "keywords": ("Goats -- Food",),
        "translations": ("Title",),
        "collection": ("123/4",),
        "dc.description[fr]": ("120 pages",),
        "dc.description.abstract[en_US]": ("Text.",),
    }


def test_openalexs_display_name_is_the_title_and_its_keywords_are_machine_made():
    short, full = Read(CASES / "openalex-short.csv"), Read(CASES / "openalex-full.csv")

    assert [(each.title[:4], each.language) for each in short.records] == [
        ("Goat", "en"),
        ("Mill", "en"),
    ]
    assert full.rows == [("W3", "Village wells", "Wells were mapped.", [])]
    assert (full.records[0].metadata, full.entries[0].schemes) == ({}, ())
    assert len(full.entries[0].table.passed_over) == 3


@pytest.mark.parametrize("how", ["subjects", "columns"])
def test_machine_made_terms_cannot_be_picked(how):
    name = "keywords.display_name"
    options = {"subjects": name} if how == "subjects" else {"columns": {"keyphrases": name}}

    assert "a program chose" in Read(CASES / "openalex-full.csv", **options).refusals[0]


def test_openalex(one):
    cells = {
        "id": "https://openalex.org/W1",
        "doi": "https://doi.org/10.1/a",
        "display_name": "T",
        "publication_year": "2020",
        "type": "article",
        "primary_location.source.display_name": "Rangelands",
        "authorships.author.display_name": "Jane Roe|Al Doe",
        "primary_topic.display_name": "Robot",
        "concepts.display_name": "Robot|Other",
        "keywords": "Robot",
        "mesh.descriptor_name": "Goats|Models, Biological|Goats",
    }

    row, record, passed_over = one(cells)

    assert row[1:] == ("T", "", ["Goats", "Models, Biological"])
    assert record.metadata == {
        "link": ("https://doi.org/10.1/a",),
        "year": ("2020",),
        "type": ("article",),
        "source": ("Rangelands",),
        "authors": ("Jane Roe", "Al Doe"),
    }
    assert passed_over == ["concepts.display_name", "keywords", "primary_topic.display_name"]


def test_pubmed(one):
    cells = {
        "PMID": "7",
        "Title": "T",
        "Authors": "Roe J, de Oliveira Filho ASB, Doe A Jr.",
        "First Author": "Roe J",
        "Journal/Book": "Econ Bot",
        "Publication Year": "2021",
        "DOI": "10.1/a",
    }

    row, record, _ = one(cells)

    assert row[0] == "7"
    assert record.metadata == {
        "authors": ("Roe J", "de Oliveira Filho ASB", "Doe A Jr"),
        "First Author": ("Roe J",),
        "source": ("Econ Bot",),
        "year": ("2021",),
        "link": ("https://doi.org/10.1/a",),
    }


def test_lens(one):
    cells = {
        "Lens ID": "000-1",
        "Title": "T",
        "Author/s": "Jane Roe; Al Doe",
        "Fields of Study": "Biology; Robot",
        "Keywords": "Models, Biological",
        "MeSH Terms": "Goats; Diet",
        "PMID": "7",
    }

    row, record, passed_over = one(cells)

    assert (row, passed_over) == (("000-1", "T", "", ["Models, Biological"]), ["Fields of Study"])
    assert record.metadata == {
        "authors": ("Jane Roe", "Al Doe"),
        "keywords": ("Goats", "Diet"),
        "PMID": ("7",),
    }


@pytest.mark.parametrize("authors", ["Roe J., Doe A.B.", "Roe J.; Doe A.B."])
def test_scopus(one, authors):
    cells = {
        "Authors": authors,
        "Title": "T",
        "Source title": "Rangelands",
        "Author Keywords": "mine; too",
        "Index Keywords": "Africa, Western",
        "Language of Original Document": "English; French",
        "Source": "Scopus",
        "EID": "2-s2.0-1",
    }

    row, record, _ = one(cells)

    assert (row, record.language) == (("2-s2.0-1", "T", "", ["Africa, Western"]), "en")
    assert record.metadata == {
        "authors": ("Roe J.", "Doe A.B."),
        "source": ("Rangelands",),
        "keywords": ("mine", "too"),
        "Source": ("Scopus",),
    }


def test_web_of_science(one):
    tags = "PT", "AU", "TI", "SO", "DT", "DE", "ID", "PY", "WC", "UT"
    cells = "J", "Roe, J; Doe, A", "T", "S", "Review", "a; b", "ROBOT", "1999", "Ecology", "WOS:1"

    _, record, passed_over = one(dict(zip(tags, cells, strict=True)), delimiter="\t")

    assert passed_over == ["Keywords Plus"]
    assert record.metadata == {
        "PT": ("J",),
        "authors": ("Roe, J", "Doe, A"),
        "source": ("S",),
        "type": ("Review",),
        "keywords": ("a", "b"),
        "year": ("1999",),
        "classes": ("wos: Ecology",),
    }


def test_dimensions(one):
    cells = {
        "Rank": "1",
        "Publication ID": "pub.1",
        "Title": "T",
        "MeSH terms": "Models, Biological",
        "PubYear": "2020",
        "Fields of Research (ANZSRC 2020)": "30 Agriculture",
        "Sustainable Development Goals": "2 Zero Hunger",
    }

    row, record, passed_over = one(cells, above='"About the data: exported, with criteria"\n')

    assert row == ("pub.1", "T", "", ["Models, Biological"])
    assert (record.metadata, len(passed_over)) == ({"Rank": ("1",), "year": ("2020",)}, 2)


def test_hal(one):
    cells = {
        "halId_s": "hal-1",
        "title_s": "Un\\, deux,One\\, two",
        "authFullName_s": "Jane Roe,Al Doe",
        "producedDateY_i": "2018",
        "docType_s": "ART",
        "uri_s": "https://e.org/hal-1",
        "domainAllCode_s": "shs.archeo",
        "language_s": "fr",
    }

    row, record, _ = one(cells)

    assert (row, record.language) == (("hal-1", "Un, deux", "", []), "fr")
    assert record.metadata == {
        "translations": ("One, two",),
        "authors": ("Jane Roe", "Al Doe"),
        "year": ("2018",),
        "type": ("ART",),
        "link": ("https://e.org/hal-1",),
        "classes": ("hal: shs.archeo",),
    }


def test_zotero(shared_data):
    metadata = Read(shared_data / "formats/csv/zotero.csv").records[0].metadata

    assert metadata["authors"] == ("Yang, Z.", "Jiang, B.", "Xu, J.", "McNamara, M.E.")
    assert metadata["source"] == ("Nature Communications",)
    assert (metadata["year"], metadata["type"]) == (("2024",), ("journalArticle",))


def test_annifs_text_is_the_document_and_its_other_columns_are_metadata():
    (described,) = Read(CASES / "annif-metadata.csv").records
    tagged = Read(CASES / "annif-keywords.csv")

    assert (described.id, described.text) == ("d1", "T\nFULL TEXT about amphorae")
    assert described.metadata == {"description": ("120 pages",)}
    assert tagged.labels[0] == ["http://example.org/1", "http://example.org/2"]
    assert tagged.records[0].metadata == {"keywords": ("my tag", "other tag")}
    assert Read(CASES / "annif-keywords.csv", subjects="keywords").labels[1] == ["a", "b", "c"]


def test_a_placeholder_is_no_value():
    result = Read(CASES / "placeholders.csv")

    assert result.rows == [
        ("000-1", "Goat diets", "", []),
        ("000-2", "Millet and late rains", "Yields fall.", ["Millet", "Drought"]),
        ("000-3", "Village wells", "", []),
    ]
    assert result.entries[0].table.placeholders == {"NA": 6}


@pytest.mark.parametrize("nothing", ["NA", "NaN", "nan", "None", "NULL", "\\N", "<NA>", "N/A"])
def test_records_with_a_placeholder_for_an_id_stay_apart(load, nothing):
    result = load("f.csv", f"id,title,keywords\n{nothing},T,{nothing}\n{nothing},U,Na\n")

    assert (len({record.id for record in result.records}), result.labels) == (2, [[], ["Na"]])


def test_in_keycos_own_export_every_cell_means_what_it_says(load):
    record = Record("NA", "None", "-", "en", (Keyphrase("['a', 'b']"),))

    assert load("f.csv", written([record], "csv")).records == [record]


@pytest.mark.parametrize(
    "text",
    [
        '"","id","Article.Title","keywords"\n"1","a","T","x"\n"2","b","U",NA\n',
        '"id";"title";"keywords"\n"1";"a";"T";"x"\n"2";"b";"U";NA\n',
        ",id,title,keywords\n0,a,T,x\n1,b,U,\n",
    ],
    ids=["write.csv", "write.table", "pandas"],
)
def test_the_row_numbers_of_r_and_pandas_are_passed_over(load, text):
    assert load("f.csv", text).rows == [("a", "T", "", ["x"]), ("b", "U", "", [])]


@pytest.mark.parametrize(
    ("column", "cell"),
    [
        ("MeSH Terms", "Sleep/drug effects/physiology; Humans"),
        ("Manual Tags", "Sleep/drug effects/*physiology; *Humans"),
        ("Keywords", "*Sleep [drug effects, physiology]; Humans"),
    ],
)
def test_mesh_headings_are_read_as_in_ris(one, column, cell):
    row, _, _ = one({"id": "1", "title": "T", column: cell})

    assert row[3] == ["Sleep/drug effects", "Sleep/physiology", "Humans"]


def test_other_labels_keep_their_stars_and_slashes(one):
    plain = one({"title": "T", "keywords": "Art / History; a"})
    starred = one({"title": "T", "keywords": "HLA-B*27; C*-algebra"})
    own = one({"title": "T", "keyphrases": "*Sleep", "machine_made": ""})

    assert plain[0][3] == ["Art / History", "a"]
    assert starred[0][3] == ["HLA-B*27", "C*-algebra"]
    assert own[0][3] == ["*Sleep"]


@pytest.mark.parametrize(
    "cells",
    [
        {"Title": "T", "Year": "2020", "Keyword": "a|b", "OpenAlex ID": "https://openalex.org/W1"},
        {"id": "W2741809807", "title": "T", "keywords": "a|b"},
        {"id": "1", "title": "T", "keywords": "[{'id': 'https://openalex.org/keywords/goat'}]"},
    ],
)
def test_openalexs_keywords_are_machine_made_whatever_the_columns(one, cells):
    row, record, _ = one(cells)

    assert row[3] == []
    assert "keywords" not in record.metadata


def test_a_link_to_openalex_leaves_a_tables_own_keywords(one):
    row, _, _ = one({"id": "1", "title": "T", "keywords": "a;b", "see": "https://openalex.org/W1"})

    assert row[3] == ["a", "b"]


def test_omeka(one):
    fields = {"Title": "T", "Subject": "Goats^^Models, Biological", "Creator": "Roe, J^^Doe, A"}
    cells = {f"Dublin Core:{name}": cell for name, cell in fields.items()}

    row, record, _ = one({"Item Id": "7", **cells, "tags": "x"})

    assert row == ("7", "T", "", ["Goats", "Models, Biological"])
    assert record.metadata["authors"] == ("Roe, J", "Doe, A")


def test_a_spanish_header(one):
    cells = {"ID": "1", "Título": "T", "Resumen": "R", "Palabras clave": "a; b", "Idioma": "spa"}

    row, record, _ = one(cells)

    assert (row, record.language) == (("1", "T", "R", ["a", "b"]), "es")
