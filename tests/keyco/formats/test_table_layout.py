"""A table's header and separators, when they are asked for, and what becomes of every row."""

import csv
import io
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyco.errors import KeycoError
from keyco.formats import Doubt, read_records
from keyco.formats.tabular.cell_lists import PRINTED, split
from tests.keyco.formats.samples import Read, workbook

CASES = Path(__file__).parents[2] / "cases/tables"
FRENCH = {"id": "Cote", "abstract": "Présentation", "keyphrases": "Notions retenues"}


def column(*cells, name="keywords"):
    text = io.StringIO()
    csv.writer(text).writerows([("title", name), *((f"T{n}", c) for n, c in enumerate(cells))])
    return text.getvalue()


def test_a_note_beside_a_row_does_not_make_that_row_the_header():
    (refusal,) = Read(CASES / "extra-cell.xlsx").refused
    result = Read(CASES / "extra-cell.xlsx", columns=FRENCH | {"title": "Libellé du document"})

    assert refusal.table.columns.found[:2] == ("Cote", "Libellé du document")
    assert [record.id for record in result.records] == [f"W{n}" for n in range(1, 21)]
    assert result.entries[0].table.header_row == 1
    assert result.entries[0].table.passed_over == {4: ""}


@pytest.mark.parametrize(
    "above",
    ["Export\n\n", "Title,My export\nDate,2024-01-01\n", "Notice,,Contenu\n", '"a, b, c, d, e"\n'],
)
@pytest.mark.parametrize("header", ["id,title,keywords", "Cote,Titre,Rubriques"])
def test_notes_above_the_header_are_counted(load, above, header):
    result = load("f.csv", f"{above}{header}\n1,T,a\n2,U,b\n")

    assert [record.title for record in result.records] == ["T", "U"]
    assert result.entries[0].table.rows_above == above.count("\n")


def test_a_titled_table_saved_as_text_is_not_one_record(load):
    text = "Export du 3 mai\r\n\r\nid\ttitle\r\n1\tT\r\n2\tU\r\n"

    assert [each.id for each in load("f.txt", text.encode("utf-16")).records] == ["1", "2"]


def test_a_table_of_one_column_is_not_cut_at_semicolons(load):
    assert load("f.csv", "title\nWells; pumps\n").records[0].title == "Wells; pumps"


def test_unknown_names_under_a_title_are_the_header(load):
    (refusal,) = load("f.csv", "Export\nDu jour\n\nCote;Libellé\n1;T\n").refused

    assert (refusal.table.header_row, refusal.table.columns.found) == (4, ("Cote", "Libellé"))


@pytest.mark.parametrize(
    ("text", "second"),
    [
        ("id,title\nIdentifiant,Titre\n1,T\n", 2),
        ("Cote,Titre,Rubriques\n1,T,a\n2,Résumé,Sujet\n3,U,b\n", 3),
    ],
)
def test_of_two_rows_that_may_be_the_header_the_user_picks_one(load, text, second):
    with pytest.raises(Doubt, match=f"--header-row 1 or --header-row {second}") as raised:
        load("f.csv", text)

    assert (raised.value.option, [*raised.value.readings]) == ("header_row", ["1", str(second)])
    assert len(load("f.csv", text, header_row=1).records) == text.count("\n") - 1


def test_the_header_may_be_set_anywhere(load, save):
    text = "note\n" * 40 + "\nid;title\n1;T\n"

    assert [record.id for record in read_records(save("f.csv", text), header_row=42)] == ["1"]
    assert "row 41 is empty" in load("f.csv", text, header_row=41).refusals[0]
    assert load("f.csv", text, header_row=99).records == []
    with pytest.raises(KeycoError, match="the first row is 1"):
        load("f.csv", text, header_row=0)


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["a; b", "Hugo, Victor", "c; d"], ["a", "b"]),
        (["a|b", "c|d", "e; f|g", "h|i"], ["a", "b"]),
        (["a||b", "c; d"], ["a", "b"]),
        (["a##b", "c"], ["a", "b"]),
        (["a, b, c|d"], ["a, b, c", "d"]),
        (["a, b, c", "d, e"], ["a", "b", "c"]),
        (["Goats, Drought", "Drought, Millet", "Wells"], ["Goats", "Drought"]),
        (["Marlow, Edith, 1820-1890", "Quill, Tobias, 1799-"], ["Marlow, Edith, 1820-1890"]),
        (["Hugo, Victor", *"abcde"], ["Hugo, Victor"]),
        (["['a', \"l'b\"]", "[]"], ["a", "l'b"]),
        (['["\\u00e9", "b, c"]'], ["é", "b, c"]),
        (["['a' 'b'\n 'c']"], ["a", "b", "c"]),
        (["Models, Biological", 'c("a", "b")', "character(0)"], ["Models, Biological"]),
        (["('a',)", "{'b', 'c'}"], ["a"]),
        (['{a,"b, c"}', "{}"], ["a", "b, c"]),
        (["[a, b]", "[c]"], ["a", "b"]),
        (["[14C] dating; b", "c"], ["[14C] dating", "b"]),
    ],
)
def test_a_separator_that_leaves_no_doubt_needs_no_option(load, cells, first):
    result = load("f.csv", column(*cells))

    assert (result.labels[0], result.refusals) == (first, [])


@pytest.mark.parametrize(
    ("cells", "readings"),
    [
        (["Leukemia, Myeloid, Acute", "Lymphoma, B-Cell, Diffuse"], ";,"),
        (["Neoplasms, Experimental", "Arthritis, Experimental"], ";,"),
        (["a, b, c", "d, e, f", "g; h"], ";,"),
        (["a; b", "c|d"], ";|"),
        (["a / b", "c / d"], "; / "),
    ],
)
def test_a_separator_in_doubt_is_asked_for_unless_no_keyphrase_is_needed(load, cells, readings):
    with pytest.raises(Doubt) as raised:
        load("f.csv", column(*cells))

    assert (raised.value.option, "".join(raised.value.readings)) == ("separator", readings)
    assert len(load("f.csv", column(*cells), needs_keyphrases=False).records) == len(cells)


def test_commas_may_be_within_headings_or_between_them():
    with pytest.raises(Doubt, match="--separator"):
        Read(CASES / "commas-in-headings.csv")
    with pytest.raises(Doubt, match=r"“goats, rangelands” or “goats” \+ “rangelands”"):
        Read(CASES / "commas-between.csv")

    assert Read(CASES / "commas-in-headings.csv", separator=";").labels[2] == [
        "Diabetes Mellitus, Type 2"
    ]
    assert Read(CASES / "commas-between.csv", separator=",").labels[0] == ["goats", "rangelands"]


def test_any_text_may_be_the_separator_and_it_parts_the_uris_too(save):
    path = save("f.csv", "title,keywords,uris\nT,a/b / c,http://e.org/1 / http://e.org/2\n")

    (record,) = read_records(path, separator=" / ")

    assert [(k.label, k.uri[-1]) for k in record.keyphrases] == [("a/b", "1"), ("c", "2")]


def test_a_separator_that_first_shows_late_is_still_seen(load):
    result = load("f.csv", column(*["a"] * 300, "Hugo, Victor", "b|c"))

    assert result.labels[-2:] == [["Hugo, Victor"], ["b", "c"]]


def test_printed_lists_are_lists():
    assert Read(CASES / "list-literals.csv").labels == [
        ["Goats", "Rangelands", "Models, Biological"],
        ["Millet", "Drought", "Goats"],
        [],
    ]


@given(st.lists(st.text("ab,;'\"\\ []é\n", max_size=6), min_size=1, max_size=4))
def test_any_list_that_python_prints_is_read_back(items):
    assert split(repr(items), PRINTED) == items


def test_a_list_of_objects_is_refused(load):
    assert "nested list" in load("f.csv", column("[{'name': 'a'}]")).refusals[0]


def test_the_rows_that_an_open_quote_swallows_are_counted_and_read():
    result = Read(CASES / "open-quote.csv", columns=FRENCH, separator=",")

    assert [record.id for record in result.records] == ["C1", "C4", "C6", "C7", "C8", "C9"]
    assert [each.place.position for each in result.refused] == ["line 3", "line 4", "line 7"]
    assert "swallowed 3 rows, up to line 10" in result.refusals[2]


@pytest.mark.parametrize("third", ["3,V,c", '3,Disks of 5",c'])
def test_a_quote_that_is_never_closed_or_closed_by_chance_spoils_one_row(load, third):
    result = load("f.csv", f'id,title,keywords\n1,"Open,a\n2,U,b\n{third}\n')

    assert [record.id for record in result.records] == ["2", "3"]
    assert "swallowed 2 rows" in result.refusals[0]


def test_the_rest_of_a_broken_cell_is_no_record(load):
    result = load("f.csv", 'id,title,keywords\n1,"One\nand, a "half" more\n2,U,b\n')

    assert [record.id for record in result.records] == ["2"]
    assert len(result.refusals) == 2


def test_an_unquoted_delimiter_is_noticed_though_it_only_pushes_out_an_empty_cell(load):
    result = load("f.csv", "id,title,keywords\n1,T,a\n2,Goats, sheep,\n3,V,\n")

    assert [record.id for record in result.records] == ["1", "3"]


def test_rows_that_are_no_records_are_counted(load):
    result = load("f.csv", 'id,title,keywords\n1,"T\nU",a\n,,\n\nid,title,keywords\n2,V\n')
    table = result.entries[0].table

    assert (len(result.records), result.refusals) == (2, [])
    assert (table.empty_rows, table.repeated_headers, table.short_rows) == (2, 1, 1)


def test_a_second_table_is_not_read_under_the_first_ones_header(load):
    result = load("f.csv", "id,title\n1,T\ntitle,id\nU,2\n")

    assert [record.id for record in result.records] == ["1"]
    assert "line 3: another table starts here" in result.refusals[0]


@pytest.mark.parametrize(("end", "open_end"), [("a;Rangel", "a;Rangel"), ('"a"', ""), ("a\n", "")])
def test_a_last_cell_that_nothing_closes_is_pointed_out(load, end, open_end):
    assert load("f.csv", f"title,keywords\nT,{end}").entries[0].table.open_end == open_end


def test_sheets_that_are_not_read_are_named(load):
    rows = [["id", "title"], [1, "T"]]
    book = openpyxl.load_workbook(io.BytesIO(workbook(a=rows, notes=[["About"]], old=rows)))
    book["old"].sheet_state = "hidden"
    book.save(data := io.BytesIO())

    (entry,) = load("f.xlsx", data.getvalue()).entries

    assert sorted(entry.table.unread_sheets) == ["notes", "old"]


def test_russian_windows_text_is_refused():
    assert Read(CASES / "windows-1251.csv").refusals[0].endswith("save it as UTF-8")


def test_a_table_with_thousands_of_keyword_fields_is_read(load):
    others = [f"terms {n}x" for n in range(2500)]
    values = [f"v{n}" for n in range(2500)]
    rows = (["title", "Keyword 1", *others, "Keyword 2"], ["T", "a", *values, "b"])

    result = load("f.csv", "".join(",".join(row) + "\n" for row in rows))

    assert result.labels == [["a", "b"]]
    assert result.records[0].metadata["keywords"] == tuple(values)
