from datetime import UTC, datetime

import pymarc
import pytest

from indexer.models import Domain
from tests.indexer.desk import Desk, labels
from tests.indexer.factories import make_automatic

pytestmark = pytest.mark.usefixtures("untrained")

TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
<titleStmt><title xml:lang="fr">Notice {0}</title></titleStmt>
<publicationStmt><idno type="keyco">{0}</idno></publicationStmt></fileDesc></teiHeader></TEI>"""
UNIMARC = """<record xmlns="http://www.loc.gov/MARC21/slim">
<leader>00000nam  2200000   450 </leader><controlfield tag="001">{0}</controlfield>
<datafield tag="200" ind1="1" ind2=" "><subfield code="a">Notice {0}</subfield></datafield>
</record>"""
FORMATS = {
    **{name: (name, None) for name in ("jsonl", "csv", "tsv")},
    "deft": ("zip", None),
    "marc21": ("mrc", None),
    "marc21-xml": ("xml", None),
    "unimarc": ("mrc", UNIMARC),
    "unimarc-xml": ("xml", UNIMARC),
    "tei": ("xml", TEI),
}


@pytest.fixture
def export(keyco, write, dump, tmp_path):
    """Return a function that fills a domain with `human` and `machine`, and exports it."""

    def export_as(format):
        extension, source = FORMATS[format]
        if not Domain.objects.exists():
            files = [dump(human=[], machine=[])]
            if source:
                files = [write("xml", source.format(name)) for name in ("human", "machine")]
            assert not keyco("import_records", "d", *files, "--language", "fr").error
            domain = Domain.objects.get()
            Desk(domain, "anne").index("human", "Amphore", "Vin")
            make_automatic(domain, "machine", ["Amphore", "Gaule"])
        path = tmp_path / f"out.{extension}"
        assert not keyco("export_records", "d", "--format", format, "--output", path).error
        return path

    return export_as


def statuses(slug):
    return dict(Domain.objects.get(slug=slug).records.values_list("identifier", "status"))


@pytest.mark.parametrize("format", FORMATS)
def test_an_automatic_record_comes_back_from_no_format_as_training_data(keyco, export, format):
    path = export(format)
    free_terms = ["--subjects", "610"] if format.startswith("unimarc") else []
    for slug in ("d", "other"):
        assert not keyco("import_records", slug, path, "--language", "fr", *free_terms).error
    assert statuses("d") == {"human": "indexed", "machine": "automatic"}
    assert statuses("other") == {"human": "indexed", "machine": "pending"}
    assert labels(Domain.objects.get(slug="other"), "human") == ["Amphore", "Vin"]
    if format != "deft":
        assert export(format).read_bytes().count(b"Gaule") == 1


@pytest.mark.parametrize("format", ["marc21", "unimarc", "tei"])
def test_the_marks_go_with_a_review_even_if_the_catalogue_sent_them_back(keyco, export, format):
    assert not keyco("import_records", "d", export(format)).error
    Desk(Domain.objects.get(), "bruno").index("machine")
    path = export(format)
    assert path.read_bytes().count(b"Gaule") == 1
    free_terms = ["--subjects", "610"] if format == "unimarc" else []
    keyco("import_records", "other", path, "--language", "fr", *free_terms)
    assert labels(Domain.objects.get(slug="other"), "machine") == ["Amphore", "Gaule"]


def test_marc_21_links_each_heading_to_an_883_with_its_confidence_and_the_runs_date(export):
    export("marc21")
    Domain.objects.get().runs.update(started_at=datetime(2026, 3, 4, 12, tzinfo=UTC))
    human, machine = pymarc.MARCReader(export("marc21").read_bytes())
    assert not human.get_fields("883")
    assert [str(field) for field in machine.get_fields("653", "883")] == [
        r"=653  \\$81\p$aAmphore",
        r"=653  \\$82\p$aGaule",
        r"=883  0\$81\p$akeyco$c0.9000$d20260304",
        r"=883  0\$82\p$akeyco$c0.9000$d20260304",
    ]
