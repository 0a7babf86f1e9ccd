"""Folders, archives, and the layouts that spread a record over several files."""

import gzip
import io
import tarfile
import tempfile
from pathlib import Path

import pytest

from keyco.formats import archives
from tests.keyco.formats.samples import FILES, RECORDS, Read, zipped

REF = "a.txt\tCéramique; Œuvre d’art;\nb\tÂge du Fer\n"
DEFT = {"txt/a.txt": "Titre\nRésumé.\n", "txt/b.txt": "Autre\n", "pre/a.pre": "Titre/NC"}
ROWS = [("a", "Titre", "Résumé.", ["Céramique", "Œuvre d’art"]), ("b", "Autre", "", ["Âge du Fer"])]


def tarred(members, link=None):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        for name, text in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
        if link:
            member = tarfile.TarInfo("link.txt")
            member.type, member.linkname = tarfile.SYMTYPE, link
            archive.addfile(member)
    return data.getvalue()


@pytest.fixture
def dump(save):
    for name, text in DEFT.items():
        save(f"dump/{name}", text)
    return "dump"


@pytest.mark.parametrize(
    "ref",
    [
        REF.encode(),
        REF.encode("utf-8-sig"),
        REF.encode("cp1252"),
        REF.encode("utf-16"),
        REF.replace("\n", "\r\n").encode(),
        'a.txt\t"Céramique; Œuvre d’art"\n\nb.txt\tÂge du Fer'.encode(),
    ],
)
def test_a_ref_file_reads_the_same_however_it_was_saved(save, dump, ref):
    save("dump/ref", ref)

    result = Read(dump)

    assert (result.rows, result.refusals) == (ROWS, [])


def test_a_ref_line_without_its_text_is_reported_and_a_text_without_a_line_is_pending(save, dump):
    save("dump/ref", "a.txt\tVerbe\n\nc.txt\tNom\n")

    result = Read(dump)

    assert result.labels == [["Verbe"], []]
    assert result.refusals == ["dump/ref, line 3: there is no txt/c.txt for it"]
    assert result.entries[0].place.file == "dump/txt/a.txt"


def test_a_dump_without_ref_is_pending_and_its_tagged_copies_are_no_records(dump):
    result = Read(dump)

    assert (result.labels, result.refusals) == ([[], []], [])


@pytest.mark.parametrize(
    ("name", "pack"),
    [("d.zip", zipped), ("d.tar", tarred), ("d.tgz", lambda m: gzip.compress(tarred(m)))],
)
def test_an_archive_reads_as_its_folder_without_the_clutter(load, name, pack):
    clutter = {"README.txt": "Read me", "__MACOSX/._ref": "\0", ".DS_Store": "\0"}
    members = {f"train/{member}": text for member, text in {**DEFT, "ref": REF}.items()}

    result = load(name, pack(members | clutter))

    assert (result.rows, result.refusals) == (ROWS, [])
    assert result.entries[0].place.file == f"{name}/train/txt/a.txt"


def test_a_file_that_cannot_be_read_is_reported_and_the_others_are_read(save):
    save("d/a.pdf", "%PDF-1.4")
    save("d/deep/b.jsonl", FILES["jsonl"][1])
    Path("empty").mkdir()

    result = Read("d", "missing.csv", "empty")

    assert result.rows == RECORDS
    assert result.refusals[0].startswith("d/a.pdf")
    assert result.refusals[1:] == [
        "missing.csv: it cannot be read (No such file or directory)",
        "empty: it holds no file to read",
    ]


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize("member", ["../out.txt", "a/../../out.txt", "..\\out.txt", "{}/out.txt"])
def test_a_member_cannot_leave_its_archive(load, tmp_path, monkeypatch, pack, member):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    result = load("f.zip", pack({member.format(tmp_path): "Title"}))

    assert "leads out of the archive" in result.refusals[0]
    assert [path.name for path in tmp_path.iterdir()] == ["f.zip"]


def test_a_link_in_an_archive_is_not_followed(load, save, tmp_path):
    result = load("f.tar", tarred({}, link=str(tmp_path / save("private.txt", "Private"))))

    assert result.refusals == ["f.tar, link.txt: an archive may hold no links"]


@pytest.mark.parametrize("name", ["f.zip", "f.gz", "f.xlsx"])
def test_an_archive_that_expands_past_the_limit_is_refused(load, monkeypatch, name):
    monkeypatch.setattr(archives, "ALWAYS_ALLOWED", 2**20)
    blank = b" " * 2**21

    result = load(name, gzip.compress(blank) if name == "f.gz" else zipped({"xl/a": blank}))

    assert "it expands to over 1 MiB, the limit" in result.refusals[0]


def test_archives_nest_three_deep_and_no_more(load):
    data = FILES["jsonl"][1]
    for _ in range(3):
        data = zipped({"inner": data})

    assert load("f.zip", data).rows == RECORDS
    assert "nested over 3 deep" in load("f.zip", zipped({"inner": data})).refusals[0]


def test_a_tar_file_cut_between_members_gives_no_record_without_its_keyphrases(load):
    result = load("f.tar", tarred({**DEFT, "ref": REF})[:2048])

    assert result.records == []
    assert "breaks off" in result.refusals[0]
