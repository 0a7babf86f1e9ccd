"""Through the commands and the review, headings go out as they came in."""

import io
import json
from itertools import count, permutations

import pytest
from django.core.management import call_command
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from indexer.models import DecisionKind, Domain
from indexer.services.jobs.scheduling import wait_for
from indexer.services.suggestions import annotating_jobs
from indexer.services.vocabulary import curating
from indexer.services.vocabulary.decisions import decide, withdraw
from tests import marc
from tests.indexer.desk import Desk
from tests.indexer.state import indexing, keyphrase, text, url, vocabulary
from tests.indexer.working import run_waiting_jobs
from tests.marc import CASES, FORMATS

pytestmark = pytest.mark.usefixtures("untrained")

A1 = [
    "600 10$aDavis, Miles,$d1926-1991.",
    "650  0$aJazz$zFrance$y1951-1960$vBibliography.",
    "651  0$aParis (France)$xIntellectual life.",
]
NUMBERS = count()


@pytest.fixture
def load(keyco):
    """Import files into an English domain."""

    def load(*arguments, slug="d", what="records"):
        run = keyco(f"import_{what}", slug, *arguments, "--language", "en")
        assert run.error == ""

    return load


@pytest.fixture
def saved(tmp_path):
    def saved(format, *records):
        path = tmp_path / f"{next(NUMBERS)}.dat"
        path.write_bytes(marc.file(format, *records))
        return path

    return saved


@pytest.fixture
def written(keyco, tmp_path):
    """Run a command that writes MARC, and return each record's subjects and linked fields."""

    def written(*arguments, format="marc21"):
        path = tmp_path / "out"
        assert keyco(*arguments, "--format", format, "--output", path).error == ""
        if format == "marc21":
            findings = marc.lint(path.read_bytes()).splitlines()
            assert not [line for line in findings if line.startswith(("6", "883"))]
        return marc.lines(path.read_bytes(), "6", "85", "86", "88")

    return written


@pytest.fixture
def exported(written):
    return lambda slug="d", **options: written("export_records", slug, **options)


def desk(slug="d"):
    return Desk(Domain.objects.get(slug=slug), f"user{next(NUMBERS)}")


def drop(identifier, *labels):
    indexer = desk()
    indexer.open(identifier)
    for label in labels:
        indexer.choose(label, "rejected", keyphrase=keyphrase(label).pk)
    indexer.finish()
    return indexer


@settings(max_examples=6, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data())
@pytest.mark.parametrize("format", FORMATS)
def test_any_heading_that_is_chosen_for_another_record_goes_out_field_for_field(
    load, saved, keyco, tmp_path, format, data
):
    line, slug = data.draw(marc.coded_headings(format)), f"d{next(NUMBERS)}"
    load(saved(format, marc.record(format, "a", line), marc.record(format, "b")), slug=slug)
    label = Domain.objects.get(slug=slug).keyphrases.get().label

    desk(slug).index("b", label)

    keyco("export_records", slug, "--format", format, "--output", tmp_path / "out")
    assert marc.lines((tmp_path / "out").read_bytes(), "6") == {"a": [line], "b": [line]}


def test_a_record_takes_anothers_headings_and_keeps_them_when_that_drops_them(load, exported):
    load(CASES / "indexed.mrc", CASES / "pending.mrc")
    labels = indexing()["a1"]

    desk().index("b1", *labels)
    assert exported() == {"a1": A1, "b1": A1}

    drop("a1", *labels[:2])
    assert exported() == {"a1": A1[2:], "b1": A1}


def test_an_authority_number_comes_along(load, exported, dump):
    load(CASES / "authority-number.mrc")

    load(dump(b1={"title": "More jazz", "language": "en", "keyphrases": ["jazz"]}))

    assert exported()["b1"] == ["650  7$aJazz$2fast$0(OCoLC)fst00982165"]


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("where", [[], ["--jobs", "2"], ["--queue"]])
def test_a_batch_writes_suggestions_as_they_came(load, written, monkeypatch, where):
    def work(job, seconds):
        run_waiting_jobs()
        return wait_for(job, seconds)

    monkeypatch.setattr(annotating_jobs, "wait_for", work)
    load(CASES / "indexed.mrc")
    Domain.objects.update(closed=True)

    fields = written("annotate_batch", "d", CASES / "pending.mrc", *where)["b1"]

    assert [line[:6] + line[11:] for line in fields[:3]] == A1
    assert [line[:3] for line in fields[3:]] == ["883"] * 3


def test_a_batch_keeps_the_holdings(load, written):
    load(CASES / "indexed.mrc")

    fields = written("annotate_batch", "d", CASES / "holdings.mrc")["h1"]

    assert [line[:3] for line in fields if "85" < line < "87"] == ["853", "863", "866"]


def test_a_rename_reaches_the_stored_record_and_any_other_until_it_is_withdrawn(load, exported):
    load(CASES / "renaming.mrc", CASES / "pending.mrc")
    before = exported()["g1"]
    aliens, burma, _ = Domain.objects.get().records.get(identifier="g1").indexing.all()

    curating.rename(aliens.keyphrase, "Noncitizens")
    curating.rename(burma.keyphrase, "Myanmar -- History -- 20th century")
    desk().index("b1", "Noncitizens", "Myanmar--History--20th century")

    after = [
        "650  0$aNoncitizens.$0http://id.loc.gov/authorities/subjects/sh85003553",
        "651  0$aMyanmar$xHistory$y20th century.",
    ]
    assert exported() == {"g1": [*after, before[2]], "b1": after}
    for decision in Domain.objects.get().decisions.all():
        withdraw(decision)
    assert exported() == {"g1": before, "b1": before[:2]}


def test_a_rename_of_the_case_alone_reaches_the_export(load, saved, exported):
    load(saved("marc21", marc.record("marc21", "a", "650  7$aUnesco$2own")))

    curating.rename(keyphrase("Unesco"), "UNESCO")

    assert exported() == {"a": ["650  7$aUNESCO$2own"]}


def test_a_merged_heading_gives_way_to_its_target(load, saved, exported):
    cars, target = "650  0$aCars.$0(X)1", "650  0$aAutomobiles$zFrance.$0(X)2"
    load(saved("marc21", marc.record("marc21", "a", cars), marc.record("marc21", "b", target)))

    curating.merge(keyphrase("Cars"), keyphrase("Automobiles -- France"))

    assert exported() == {"a": [target], "b": [target]}


def test_a_domain_on_another_thesaurus_keeps_a_records_lcsh_headings(load, exported, shared_data):
    formats = shared_data / "formats"
    load(formats / "skos-rdfxml/pactols_sujets_processus_naturels.rdf", what="vocabulary")
    load(formats / "marc21-iso2709/diacritic.dat", "--pending")
    before, concept = (
        exported()["17091269"],
        Domain.objects.get().keyphrases.get(label="extinction"),
    )

    desk().index("17091269", "extinction", "fan culture")

    assert len(before) == 3
    assert exported()["17091269"] == [
        *before,
        f"650  7$aextinction$2pactols$0{concept.uri}",
        "653   $afan culture",
    ]


def test_a_concept_is_its_named_thesauruss_though_a_heading_has_its_label(
    load, saved, exported, thesaurus
):
    heading = "651  0$aParis.$0(X)1"
    load(saved("marc21", marc.record("marc21", "a", heading), marc.record("marc21", "b")))
    load(thesaurus(p="Paris"), what="vocabulary")
    desk().index("b", "Paris")
    assert exported() == {"a": [heading], "b": [heading]}

    load(thesaurus(p="Paris"), "--thesaurus", "Places", "--complete", what="vocabulary")

    assert exported() == {"a": [heading], "b": ["651  7$aParis$2places$0http://example.org/p"]}


def test_a_managers_type_decides_the_tag_until_it_is_withdrawn(load, exported, thesaurus):
    load(thesaurus(p="Paris"), "--thesaurus", "own", what="vocabulary")
    load(CASES / "pending.mrc")
    desk().index("b1", "Paris")

    decide(keyphrase("Paris <p>"), DecisionKind.TYPE, "", text="place")
    assert exported()["b1"] == ["651  7$aParis$2own$0http://example.org/p"]

    withdraw(Domain.objects.get().decisions.get())
    assert exported()["b1"] == ["650  7$aParis$2own$0http://example.org/p"]


def test_dropped_headings_take_their_linked_fields_and_an_undo_brings_all_back(load, exported):
    load(CASES / "linked-fields.mrc")
    before = exported()

    indexer = drop("l1", "Tolstoy, Leo", "Novelists")
    assert exported() == {"l1": ["650  0$aWar."]}

    indexer.undo()
    assert exported() == before
    assert keyphrase("Tolstoy, Leo").type == "person"


def test_a_scheme_stays_the_domains_own_when_its_last_heading_is_dropped(load, exported):
    load(CASES / "provenance-blank.mrc")
    indexer = desk()
    indexer.open("p1")
    indexer.choose("Jazz", "rejected", keyphrase=keyphrase("Jazz").pk)
    indexer.choose("Bebop")
    indexer.finish()

    assert exported() == {"p1": ["653   $aBebop"]}


def test_an_accepted_suggestion_goes_out_once(load, exported):
    load(CASES / "indexed.mrc", CASES / "suggested.mrc")

    desk().index("b1", "Davis, Miles, 1926-1991")

    assert exported()["b1"] == A1[:1]


@pytest.mark.parametrize("order", [("vocabulary", "records"), ("records", "vocabulary")])
def test_a_subdivided_concept_and_its_heading_are_one_keyphrase(load, exported, order):
    for what in order:
        load(CASES / f"lcsh.{'ttl' if what == 'vocabulary' else 'mrc'}", what=what)

    desk().index("b1", "Jazz--1951-1960", "Jazz--History and criticism")

    assert set(vocabulary()) == {"Jazz--1951-1960 <sh1>", "Jazz--History and criticism <sh2>"}
    assert exported() == {
        "a1": ["650  0$aJazz$y1951-1960."],
        "b1": [
            "650  0$aJazz$y1951-1960.",
            "650  7$aJazz$xHistory and criticism$2example.org$0http://example.org/sh2",
        ],
    }


def test_the_commonest_coding_counts_whatever_the_order_of_imports(load, saved, dump):
    place, topic = "651  0$aParis.", "650  0$aParis."
    files = [
        saved("marc21", marc.record("marc21", "a", topic)),
        saved("marc21", *(marc.record("marc21", name, place) for name in "bc")),
        dump(**{name: {"title": "Jazz in Paris", "keyphrases": ["Paris"]} for name in "bcxyz"}),
    ]
    for order in permutations(files):
        slug = f"d{next(NUMBERS)}"
        for path in order:
            load(path, slug=slug)

        assert (keyphrase("Paris", slug).type, keyphrase("Paris", slug).scheme) == ("place", "lcsh")


def test_undoing_an_import_takes_its_codings_back(load, keyco, dump):
    load(dump(x=["Jazz"]))
    before = keyco("export_records", "d").out
    load(CASES / "authority-number.mrc")
    assert keyphrase("Jazz").scheme == "fast"

    keyco("undo_import", "d")

    assert keyco("export_records", "d").out == before


def test_codings_go_through_json_lines_to_another_domain(load, keyco, exported, tmp_path):
    load(CASES / "indexed.mrc")
    keyco("export_records", "d", "--output", tmp_path / "out.jsonl")

    load(tmp_path / "out.jsonl", slug="copy")

    assert exported("copy")["a1"][:3] == A1


def test_a_class_code_keeps_its_notation(load, keyco, write):
    tei = """<TEI><teiHeader><fileDesc><titleStmt><title>Pots</title></titleStmt></fileDesc>
    <profileDesc><textClass><keywords scheme="cc"><term key="525A">Prehistory</term></keywords>
    </textClass></profileDesc></teiHeader></TEI>"""

    load(write("xml", tei), "--subjects", "cc")

    assert keyphrase("Prehistory").notation == "525A"
    assert json.loads(keyco("export_records", "d").out)["codings"][0]["notation"] == "525A"


def test_an_export_says_which_records_are_not_the_originals(keyco, tmp_path, domain, finish):
    keyco("import_records", "d", CASES / "indexed.mrc", CASES / "unimarc-oeuvres.mrc")
    said = io.StringIO()

    call_command("export_records", "d", format="marc21", output=str(tmp_path / "out"), stderr=said)
    page = finish(url("export_records"), format="marc21")

    assert "New MARC records: 1. " in said.getvalue()
    assert "1 record did not come in this format" in page


def test_the_keyphrases_page_shows_its_coding(domain, keyco, as_manager):
    keyco("import_records", "d", CASES / "indexed.mrc")

    page = text(as_manager.get(url("keyphrase", keyphrase(indexing()["a1"][2]).pk)))

    assert "<dd>lcsh</dd>" in page
    assert "<dd>place</dd>" in page
    assert "651 _0 $a Paris (France) $x Intellectual life." in page
