"""What holds for every format of records."""

import gzip
import random
import subprocess
import sys
import unicodedata

import pytest

from keyco.errors import KeycoError
from keyco.formats import RECORD_FORMATS, read, read_records
from keyco.messages import Message
from tests.keyco.formats.samples import FILES, RECORDS, TEXT_FILES, Read

SAVED_AS = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "cp1252": lambda text: text.encode("cp1252"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
    "blank lines": lambda text: f"\n\n{text}\n\n".encode(),
    "no last line break": lambda text: text.rstrip("\n").encode(),
}


def test_every_format_has_a_sample():
    # Annif's short texts have no id or abstract, so they have tests of their own.
    assert {*FILES, "annif-tsv"} == set(RECORD_FORMATS)


@pytest.mark.parametrize("format", FILES)
def test_the_format_is_recognised_and_read(load, format):
    result = load(*FILES[format])

    assert result.rows == RECORDS
    assert result.refusals == []
    assert {entry.format for entry in result.entries} == {format}


@pytest.mark.parametrize("format", FILES)
def test_content_counts_for_more_than_the_name(load, format):
    assert load("export.txt", FILES[format][1]).rows == RECORDS


@pytest.mark.parametrize("format", FILES)
def test_a_gzipped_file_reads_as_the_plain_one(load, format):
    name, data = FILES[format]

    assert load(f"{name}.gz", gzip.compress(data)).rows == RECORDS


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("format", TEXT_FILES)
def test_a_file_as_users_save_it_reads_as_a_clean_one(load, format, saved_as):
    name, text = TEXT_FILES[format]

    result = load(name, SAVED_AS[saved_as](text))

    assert (result.rows, result.refusals) == (RECORDS, [])


@pytest.mark.parametrize("format", RECORD_FORMATS)
def test_an_empty_or_foreign_file_gets_one_line(load, format):
    noise = random.Random(format).randbytes(2000)
    for data in (b"", b" \n", noise, b"%PDF-1.7\n", b"<!DOCTYPE html><html><p>404</html>"):
        result = load("f", data, format=format)

        assert result.records == []
        assert result.refusals
        assert all(line.startswith("f") and "\n" not in line for line in result.refusals)


@pytest.mark.parametrize("format", ["jsonl", "csv", "ris", "tei", "mods", "dc", "marc21", "xlsx"])
def test_another_format_read_as_this_one_gives_no_record(load, format):
    for other in ("jsonl", "csv", "ris", "tei", "mods", "dc", "marc21", "xlsx"):
        if other != format:
            result = load(*FILES[other], format=format)

            assert result.records == [], other
            assert result.refusals, other


@pytest.mark.parametrize("format", FILES)
def test_a_file_that_breaks_off_gives_whole_records_and_the_place(load, format):
    name, data = FILES[format]
    for cut in random.Random(format).sample(range(4, len(data.rstrip()) - 1), 60):
        result = load(name, data[:cut])

        assert result.rows == RECORDS[: len(result.rows)], cut
        between_records = b"\n" in data[cut - 2 : cut + 2] or data[cut - 1 : cut] == b"\x1d"
        assert between_records or result.refused[-1].place.position, cut


@pytest.mark.parametrize("format", FILES)
def test_damage_anywhere_ends_in_records_or_refusals(load, format):
    name, data = FILES[format]
    chance = random.Random(format)
    for _ in range(40):
        damaged = bytearray(data)
        for _ in range(3):
            damaged[chance.randrange(len(data))] = chance.choice(b'\0\x1d\x1e\x1f\xff\xe9"<&,\n09 ')

        result = load(name, bytes(damaged))

        assert result.records or result.refusals
        for refusal in result.refused:
            said = filter(None, (refusal.reason, refusal.place.position))
            # A position can also be the name of an archive's member.
            assert all(isinstance(each, Message) or " " not in each for each in said), refusal


def test_one_stray_byte_spoils_only_its_record(load):
    name, data = FILES["jsonl"]

    result = load(name, data.replace("français".encode(), b"fran\xe7ais"))

    assert result.rows == [RECORDS[0], RECORDS[2]]
    assert result.refusals == [
        "f.jsonl, line 2: a character after 'Le verbe fran' is not in the file's encoding"
    ]


@pytest.mark.parametrize("title", ["語$", "½", "ő", "Сига"])
def test_valid_utf_8_is_never_taken_for_windows_text(load, title):
    assert load("f.txt", title).records[0].title == title


def test_accents_that_only_come_late_in_a_windows_file_are_read(load):
    filler = '{"title": "%s"}\n' % ("plain " * 100)

    result = load("f.jsonl", (filler * 600 + '{"title": "Été"}\n').encode("cp1252"))

    assert result.records[-1].title == "Été"


def test_a_record_over_the_limit_is_refused_by_id_and_the_rest_is_read(load):
    lines = [f'{{"id": "r{size}", "abstract": "{"a" * size}"}}\n' for size in (500_001, 500_000)]

    result = load("f.jsonl", "".join(lines))

    assert [record.id for record in result.records] == ["r500000"]
    assert result.refusals == [
        "f.jsonl, line 1: record r500001 has 500,001 characters; the limit is 500,000"
    ]


def test_a_record_without_an_id_gets_the_same_one_from_any_file(load):
    first = load("a.jsonl", '{"title": "Un", "keyphrases": ["x"]}\n{"title": "Deux"}\n')
    second = load("b.csv", "year,title\n1999,Deux\n2000,Un\n")

    assert [r.id for r in first.records] == [r.id for r in reversed(second.records)]
    assert first.records[0].id != first.records[1].id


def test_spellings_of_one_label_are_one_keyphrase_and_a_uri_is_no_label(load):
    line = '{"title": "T", "keyphrases": ["Verbe", "verbe ", "VERBE", "", "<http://e.org/1>"]}'

    (record,) = load("f.jsonl", line).records

    assert [(k.label, k.uri) for k in record.keyphrases] == [("Verbe", ""), ("", "http://e.org/1")]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"id": "x"}', "record x has no title and no abstract"),
        ('{"title": ["a"]}', 'title must be text, not ["a"]'),
        ('{"title": "a", "keyphrases": "b"}', "keyphrases must be a list"),
        ('{"title": "a", "keyphrases": ["b"], "uris": ["u:1", "u:2"]}', "uris must be a list as"),
        ('{"title": "a", "keyphrases": ["%s"]}' % ("b" * 501), "over 500 characters"),
        ('{"title": "\\ud800"}', "not in the file's encoding"),
        ("[" * 100_000, "recursion"),
        ("3", "not a JSON object"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_line_is_refused_with_its_cause(load, line, cause):
    result = load("f.jsonl", f'{{"title": "a"}}\n{line}\n{{"title": "b"}}\n')

    assert len(result.records) == 2
    assert result.refusals[0].startswith("f.jsonl, line 2: ")
    assert cause in result.refusals[0]


def test_a_json_array_and_an_indented_annif_document_are_read(load):
    document = '{\n "document_id": "d",\n "text": "T\\nA",\n "subjects": [{"uri": "u:1"}]\n}'

    assert load("f.json", document).rows == [("d", "T", "A", ["u:1"])]
    assert load("f.json", f"[{document}]").rows == [("d", "T", "A", ["u:1"])]


def test_an_annif_line_is_a_text_and_its_uris(load):
    result = load("f.tsv", "Un\t<http://e.org/1> <http://e.org/2>\nDeux\t\nTrois\t<http://e.o")

    assert [row[1:] for row in result.rows] == [
        ("Un", "", ["http://e.org/1", "http://e.org/2"]),
        ("Deux", "", []),
    ]
    assert result.refusals == ["f.tsv, line 3: '<http://e.o' is not a whole URI"]


def test_ris_values_go_on_over_lines_and_an_unfinished_record_spoils_no_other(load):
    text = (
        "Provider: X\n\nTY  - JOUR\nTI  - Lost\nTY - CHAP\nT1 - Long\ntitle\nKW  - a; b\nc\nER  -"
    )

    result = load("f.ris", text)

    assert [row[1:] for row in result.rows] == [("Long title", "", ["a", "b", "c"])]
    assert result.refusals == ["f.ris, line 3: the record breaks off before its ER line"]


def test_a_vocabulary_is_not_taken_for_a_text(load):
    result = load("f.txt", "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n")

    assert result.refusals == ["f.txt: it holds a vocabulary in SKOS (Turtle); import it as such"]


def test_a_thesaurus_that_describes_itself_is_not_taken_for_dublin_core(load):
    rdf = '<RDF xmlns:dc="http://purl.org/dc/terms/"><dc:title>T</dc:title><prefLabel/></RDF>'

    assert "it holds a vocabulary" in load("f.xml", rdf).refusals[0]


def test_wrong_options_list_the_choices(save):
    path = save(*FILES["tei"])

    with pytest.raises(KeycoError, match="choose from jsonl, tei"):
        Read(path, format="word")
    with pytest.raises(KeycoError, match="choose from id, title"):
        Read(path, columns={"titel": "x"})
    with pytest.raises(KeycoError, match="'mesh'; the files hold: inist-francis"):
        Read(path, subjects="mesh")


def test_the_strict_reader_stops_at_the_first_refusal(save):
    records = read_records(save("f.jsonl", '{"title": "a"}\n{}\n'))

    assert next(records).title == "a"
    with pytest.raises(KeycoError, match=r"f\.jsonl, line 2"):
        next(records)


def test_records_come_before_the_file_is_read_to_its_end(save):
    line = '{"title": "%s", "keyphrases": ["k"]}\n' % ("word " * 200)
    steps = []

    stream = read([save("f.jsonl", line * 2000)], progress=lambda *step: steps.append(step))
    first = next(item for item in stream if steps)
    list(stream)

    assert first.place.position == "line 101"
    assert 0 < steps[0][0] < steps[0][1] / 4
    assert steps[-1] == (len(line) * 2000,) * 2


def test_reading_json_lines_imports_no_other_parser(save, pytestconfig):
    script = (
        "import sys; from keyco.formats import read_records; list(read_records('d'));"
        "print({'lxml', 'pymarc', 'openpyxl', 'pyoxigraph', 'numpy'} & set(sys.modules))"
    )
    save("d/f.jsonl", FILES["jsonl"][1])
    environment = {"PYTHONPATH": str(pytestconfig.rootpath)}

    assert subprocess.check_output([sys.executable, "-c", script], env=environment) == b"set()\n"


@pytest.mark.parametrize("doi", ["10.1/x", "doi:10.1/x", "https://doi.org/10.1/x"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("f.csv", "title,doi\nT,{}\n"),
        ("f.ris", "TY  - JOUR\nTI  - T\nDO  - {}\nER  - \n"),
        (
            "mods.xml",
            "<mods><titleInfo><title>T</title></titleInfo>"
            '<identifier type="doi">{}</identifier></mods>',
        ),
        (
            "tei.xml",
            "<TEI><teiHeader><fileDesc><titleStmt><title>T</title></titleStmt><sourceDesc>"
            '<biblStruct><idno type="doi">{}</idno></biblStruct>'
            "</sourceDesc></fileDesc></teiHeader></TEI>",
        ),
    ],
)
def test_a_doi_gives_the_same_link_however_it_is_written(load, name, content, doi):
    (record,) = load(name, content.format(doi)).records

    assert record.metadata["link"] == ("https://doi.org/10.1/x",)
