"""CSV, TSV and Excel."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyco.errors import KeycoError
from keyco.formats.tabular.formulas import guarded, unguarded
from keyco.keyphrases import Keyphrase
from keyco.records import Record
from tests.keyco.formats.samples import workbook, written

ROW = ("7", "Un titre", "Un, résumé", ["a", "b"])


@pytest.mark.parametrize(
    "text",
    [
        'ID;TITRE;Résumé ;Mots clés\n7;Un titre;Un, résumé;"a;b"\n',
        "sep=;\nid;title;abstract;keywords\n7;Un titre;Un, résumé;a|b\n",
        'Export,,,\n,,,\nid,title,abstract,subjects\n,,,\n7, Un titre, "Un, résumé","a\nb"\n',
        "id|title|abstract|Mot-clé 1|Mot-clé 2\n7|Un titre|Un, résumé|a|b\n",
        "id\ttitle\tabstract\tkeyword\tkeyword\t\t\n7\tUn titre\tUn, résumé\ta\tb\t\t\n",
        "id;title_en;Titre (fr);abstract_fr;keywords\n7;A title;Un titre;Un, résumé;a|b\n",
    ],
)
def test_the_usual_headers_and_separators_are_understood(load, text):
    result = load("f.csv", text, language="fr")

    assert (result.rows, result.refusals) == ([ROW], [])


def test_a_table_with_unknown_columns_says_what_it_found_and_reads_once_mapped(load):
    text = 'Cote,Libellé,Chapeau,Rubriques\n7,Un titre,"Un, résumé",a;b\n'
    columns = {"id": "cote", "title": "libelle", "abstract": "Chapeau", "keyphrases": "Rubriques"}

    (refusal,) = load("f.csv", text).refused
    mapped = load("f.csv", text, columns=columns)

    assert refusal.table.columns.found == ("Cote", "Libellé", "Chapeau", "Rubriques")
    assert "--column title=NAME" in refusal.reason
    assert mapped.rows == [ROW]
    assert mapped.entries[0].table.columns.mapping["title"] == "Libellé"
    assert "no column 'Nom'" in load("f.csv", text, columns={"title": "Nom"}).refusals[0]


def test_a_records_own_words_do_not_make_it_the_header(load):
    text = "Cote,Libellé,Rubriques\n7,Un titre,Texte\n8,Un autre,a;Résumé;b\n9,Encore,c\n"

    result = load("f.csv", text)

    assert result.records == []
    assert result.refused[0].table.columns.found == ("Cote", "Libellé", "Rubriques")


def test_authors_keywords_count_only_when_picked_and_automatic_ones_do_not(load):
    text = "Title,Author Keywords,Automatic Tags\nT,mine,robot\n"

    assert load("f.csv", text).labels == [[]]
    assert load("f.csv", text).entries[0].schemes == ("Author Keywords",)
    assert load("f.csv", text, subjects="author keywords").labels == [["mine"]]


@pytest.mark.parametrize("name", ["Keyword 1", "Keyword 2", "keyword_2"])
@pytest.mark.parametrize("columns", [{}, {"keyphrases": "Tags"}])
def test_a_field_is_picked_by_any_of_its_columns_however_it_is_typed(load, name, columns):
    text = "Title,Tags,Keyword 1,Keyword 2\nT,other,a,b\n"

    assert load("f.csv", text, subjects=name, columns=columns).labels == [["a", "b"]]


def test_a_column_of_uris_is_picked_however_it_is_typed(load):
    result = load("f.csv", "title,subject_uris\nT,http://x/1\n", subjects="Subject URIs")

    assert [each.uri for each in result.records[0].keyphrases] == ["http://x/1"]


def test_a_wrong_field_is_answered_with_the_most_used_ones_only(load):
    header = ",".join(f"Field {number} terms" for number in range(100))
    text = f"Title,{header}\nT{',a' * 100}\nU{',' * 100}a\n"

    with pytest.raises(KeycoError, match=r"Field 99 terms, …$") as error:
        load("f.csv", text, subjects="mesh")

    assert str(error.value).count("Field") == 20


def test_a_row_that_does_not_fit_is_refused_alone(load):
    result = load("f.csv", 'id,title\n1,a,b\n2,"c"d\n3,#NAME?\n4,fine\n5,"open\n')

    assert [record.id for record in result.records] == ["4"]
    assert [r.place.position for r in result.refused] == ["line 2", "line 3", "line 4", "line 6"]


def test_tab_separated_text_may_start_a_cell_with_a_quote(load):
    result = load("f.tsv", 'id\ttitle\n1\t"Yes" and no\n2\tNext\n')

    assert [record.title for record in result.records] == ['"Yes" and no', "Next"]


def test_every_sheet_with_a_header_is_read_and_numbers_are_ids(load):
    header = ["id", "title"]
    data = workbook(
        notes=[["About"]], a=[["Report"], [], header, [7, 1984]], b=[header, [8.0, "U"]]
    )

    result = load("f.xlsx", data)

    assert (result.rows, result.refusals) == ([("7", "1984", "", []), ("8", "U", "", [])], [])
    assert result.entries[0].place.position == "sheet a, row 4"


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "a;=1+1"])
def test_no_exported_cell_starts_a_formula_whichever_separator_is_assumed(text):
    data = written([Record(text, text, text, keyphrases=(Keyphrase(text),))], "csv")

    for separator in ",;":
        for row in csv.reader(io.StringIO(data.decode("utf-8-sig")), delimiter=separator):
            assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in row)


@given(st.text("'=-;a \t", max_size=8))
def test_the_guard_is_undone_exactly(text):
    assert unguarded(guarded(text)) == text
