"""What `annotate_batch` writes never comes back as training data."""

import shutil

import pytest

from indexer.models import Indexing, StoredRecord
from keyco.formats import RECORD_FORMATS
from tests.indexer.desk import pottery_domain
from tests.keyco.formats import samples

OUTPUTS = [
    (each.name, extension)
    for each in RECORD_FORMATS.values()
    if each.writable
    for extension in {each.extensions[0], *((".zip", ".tar.gz") if each.fills_archives else ())}
]
TITLE = "Le commerce des amphores en Gaule"


def source(format):
    """Return a record without subjects that can go out in this format."""
    if format == "tei":
        return samples.TEI.format(i="1", t=TITLE, a="", k="").encode()
    leader, tag = (samples.UNIMARC, "200") if "unimarc" in format else (samples.MARC21, "245")
    return samples.iso2709(leader, ("001", "1"), (tag, f"1 $a{TITLE}"))


@pytest.mark.parametrize(("format", "extension"), sorted(OUTPUTS))
def test_suggestions_come_back_as_pending_records(keyco, untrained, tmp_path, format, extension):
    pottery_domain()
    given, output, again = (tmp_path / name for name in ("in", f"out{extension}", f"2{extension}"))
    given.write_bytes(source(format))
    run = keyco("annotate_batch", "pottery", given, "--format", format, "--output", output)
    assert not run.error
    paths = [output]
    if extension in (".zip", ".tar.gz"):
        shutil.unpack_archive(output, tmp_path / "unpacked")
        paths.append(tmp_path / "unpacked")
    files = [output] if len(paths) == 1 else filter(lambda p: p.is_file(), paths[1].rglob("*"))
    assert any(b"Amphore" in file.read_bytes() for file in files)

    for path in paths:
        assert not keyco("import_records", "d", path, "--language", "fr").error
    assert not keyco("export_records", "d", "--format", format, "--output", again).error
    assert not keyco("import_records", "d", again).error

    record = StoredRecord.objects.get(domain__slug="d")
    assert (record.title, record.status) == (TITLE, "pending")
    assert not Indexing.objects.filter(record=record).exists()
    assert "Amphore" not in str(record.metadata)


@pytest.mark.parametrize("command", ["import_records", "evaluate"])
def test_a_file_of_suggestions_alone_is_no_file_of_records(keyco, tmp_path, command):
    pottery_domain()
    keyco("annotate_batch", "pottery", "--output", tmp_path / "out.jsonl")

    assert "no title and no abstract" in keyco(command, "pottery", tmp_path / "out.jsonl").error
