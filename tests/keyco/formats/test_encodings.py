"""Bytes as text."""

import tracemalloc

import pytest

from keyco.formats.files import File

SHORT = [
    "Été",
    "café",
    "Œuvre",
    "Größe",
    "Vergangenheitsbewältigung",
    "Öl für Süßspeisen",
    "« Été » — l’œuvre à 5 €",
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("title", SHORT)
def test_short_french_and_german_texts_are_read(load, title, encoding):
    assert load("f.csv", f"id,title\n1,{title}\n".encode(encoding)).records[0].title == title
    assert load("f.txt", title.encode(encoding)).records[0].title == title


def test_utf_16_may_be_big_endian(load):
    assert load("f.txt", "\ufeffÜbermaß".encode("utf-16-be")).records[0].title == "Übermaß"


@pytest.mark.parametrize(
    ("title", "encoding"),
    [
        ("Археология древнего города", "cp1251"),
        ("Археология древнего города", "koi8_r"),
        ("Αρχαιολογία της πόλης", "cp1253"),
        ("تاريخ المدينة القديمة", "cp1256"),
        ("古代都市の考古学", "shift_jis"),
        ("古代城市考古学", "gbk"),
    ],
)
@pytest.mark.parametrize("english_rows", [0, 5000])
def test_another_code_page_is_refused_even_late_in_a_file(load, title, encoding, english_rows):
    text = "id,title\n" + "1,Roman amphorae of Arles\n" * english_rows + f"2,{title}\n"

    result = load("f.csv", text.encode(encoding))

    assert result.records == []
    assert result.refusals == [
        "f.csv: it is not in UTF-8, UTF-16 or Windows-1252; save it as UTF-8"
    ]


def test_utf_8_that_breaks_off_within_a_character_spoils_only_its_last_record(load):
    result = load("f.csv", "id,title\n1,Été\n2,Hétérogénéité".encode()[:-1])

    assert [record.title for record in result.records] == ["Été"]
    assert "not in the file's encoding" in result.refusals[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_large_file_is_not_held_in_memory(tmp_path, encoding):
    line = "Étude de la céramique. " * 100 + "\n"
    (path := tmp_path / "f").write_text(line * 4000, encoding)

    tracemalloc.start()
    try:
        assert all(each == line for each in File("f", path).raw_lines())
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()

    assert peak < path.stat().st_size / 3


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32", "utf-32-be"])
def test_unmarked_or_wider_unicode_is_to_be_saved_as_utf_8(load, encoding):
    [refusal] = load("f.csv", "id,title\n1,Céramique\n".encode(encoding)).refusals

    assert "save it as UTF-8" in str(refusal)
