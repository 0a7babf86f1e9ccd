"""Empty, foreign and broken-off files, in every format, through the commands."""

import random

import pytest

from indexer.models import StoredRecord
from keyco.formats import RECORD_FORMATS, VOCABULARY_FORMATS
from tests.indexer.state import content, every_row

pytestmark = pytest.mark.usefixtures("untrained")

READERS = [("import_records", each) for each in RECORD_FORMATS.values()]
READERS += [("import_vocabulary", each) for each in VOCABULARY_FORMATS.values()]
SAMPLES = [
    "annif/documents.csv",
    "annif/documents.jsonl",
    "annif/documents.tsv",
    "csv/zotero.csv",
    "hal-tei/conditor-hal2.xml",
    "inist-tei/chimie_91-0048510_tei.xml",
    "marc21-iso2709/marc.dat",
    "marc21-xml/batch.xml",
    "marc21-xml/test.xml.gz",
    "mods/example.xml",
    "oai-dc/listrecords-small.xml",
    "ris/scopus.ris",
    "unimarc-iso2709/bnf-bib.mrc",
    "unimarc-xml/bnf-bib.xml",
]


@pytest.mark.parametrize(
    ("command", "format"), READERS, ids=lambda value: getattr(value, "name", value)
)
def test_an_empty_or_foreign_file_gets_one_line_and_changes_nothing(
    keyco, tmp_path, command, format
):
    noise = random.Random(format.name).randbytes(3000)
    page = b"<!DOCTYPE html>\n<html><head><title>Not found</title></head><body><p>404</body></html>"
    path = tmp_path / f"file{next(iter(format.extensions), '.xml')}"
    before = every_row()
    for data in (b"", b" \r\n\n", b"\xef\xbb\xbf", noise, b"%PDF-1.4\n" + noise, page):
        path.write_bytes(data)
        forced = [["--format", format.name]] if data != page or format.signature else []
        for options in [[], *forced]:
            run = keyco(command, "d", path, "--language", "fr", *options)

            assert run.error.startswith(str(path)), (data[:20], options, run)
            assert "\n" not in run.error
            assert every_row() == before


def cuts(sample, data):
    """Choose where to break a file off, but not where that leaves a sound one."""
    sound = (b"\n", b">", b"> ") if sample.startswith("annif") else (b"\n",)
    places = random.Random(sample).sample(range(1, len(data.rstrip())), 20)
    return [cut for cut in places if not data.endswith(sound, 0, cut) and data[cut] != 10][:6]


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_file_that_breaks_off_stores_whole_records_and_is_completed_later(
    keyco, shared_data, tmp_path, sample
):
    data = (shared_data / "formats" / sample).read_bytes()
    if sample.startswith("annif"):
        data = b"".join(data.splitlines(keepends=True)[:12])
    path = tmp_path / sample.partition("/")[2]
    path.write_bytes(data)
    keyco("import_records", "whole", path, "--language", "fr")
    texts, keyphrases, *_ = content("whole")
    assert texts
    for cut in cuts(sample, data):
        slug = f"cut{cut}"
        path.write_bytes(data[:cut])

        run = keyco("import_records", slug, path, "--language", "fr")

        if StoredRecord.objects.filter(domain__slug=slug).exists():
            part_texts, part_keyphrases, *_ = content(slug)
            assert set(part_texts) <= set(texts), cut
            assert all(
                len(part) == len(keyphrases[key]) for key, part in part_keyphrases.items()
            ), cut
        assert str(path) in run.err + run.error, cut
        path.write_bytes(data)
        keyco("import_records", slug, path, "--language", "fr")
        assert content(slug) == content("whole"), cut
