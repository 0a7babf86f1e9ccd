import gzip
import io
import json
import re

import pytest
from django.core.management import call_command

from indexer.models import Indexing, RecordStatus, StoredSuggestions
from indexer.services.jobs.scheduling import start_job
from indexer.services.records.reading import stored_records
from indexer.services.records.writing import set_indexing
from indexer.services.suggestions.annotating import Request, annotate_here
from indexer.services.suggestions.stored_suggestions import storing
from keyco import METHODS, read_records
from tests.indexer.desk import INDEXED, PENDING
from tests.indexer.factories import make_keyphrase

WINE = {"id": "wine", "title": "Le commerce du vin", "abstract": "Une amphore à Marseille."}


@pytest.fixture
def annotate(keyco, domain):
    return lambda *arguments: keyco("annotate_batch", domain.slug, *arguments)


def labels(line):
    return [each["label"] for each in line["suggestions"]]


@pytest.mark.parametrize("method", METHODS)
def test_every_method_writes_one_line_for_each_record_in_order(annotate, dump, method):
    nothing = {"id": "a", "title": "Et donc, pourquoi pas ?"}
    files = dump(WINE, nothing), dump(WINE | {"id": "b"}, WINE)

    lines = annotate(*files, "--method", method, "--limit", "2").lines

    assert [line["id"] for line in lines] == ["wine", "a", "b", "wine"]
    assert [len(labels(line)) for line in lines] == [2, 0, 2, 2]
    assert all(("expected_f1" in line) == (method == "learned") for line in lines)


def test_a_suggestion_has_its_label_kind_score_and_uri(annotate, domain, dump):
    make_keyphrase(domain, "Marseille", "http://example.org/m")

    [line] = annotate(dump(WINE | {"title": "Une épave"}), "--limit", "99").lines

    found = {each["label"]: (each["kind"], each["uri"]) for each in line["suggestions"]}
    scores = [each["score"] for each in line["suggestions"]]
    assert found["Marseille"] == ("assigned", "http://example.org/m")
    assert (found["Amphore"], found["épave"]) == (("assigned", None), ("extracted", None))
    assert scores == sorted(scores, reverse=True)


def test_the_threshold_keeps_the_scores_that_reach_it(annotate, dump):
    [whole] = annotate(dump(WINE)).lines
    lowest = whole["suggestions"][2]["score"]
    [kept] = annotate(dump(WINE), "--threshold", lowest).lines
    assert kept["suggestions"] == [each for each in whole["suggestions"] if each["score"] >= lowest]
    assert len(kept["suggestions"]) < len(whole["suggestions"])


def test_the_files_keyphrases_are_not_read_and_nothing_is_stored(annotate, domain, dump):
    def state():
        tables = domain.records, domain.keyphrases, domain.changes, Indexing.objects
        return [table.count() for table in (*tables, StoredSuggestions.objects)]

    before = state()
    told = annotate(dump(WINE | {"keyphrases": ["Four", "Inédit"]}))
    assert (told.lines, state()) == (annotate(dump(WINE)).lines, before)


def test_a_training_record_with_the_same_id_and_text_is_left_out(annotate, dump):
    title, abstract, _ = INDEXED[3]
    same = {"id": "i4", "title": title, "abstract": abstract}
    lines = annotate(dump(same, same | {"id": "copy"}, same | {"abstract": "Une tombe."})).lines
    assert ["Sépulture" in labels(line) for line in lines] == [False, True, True]


def test_without_files_the_pending_records_get_stored_suggestions_and_stay_pending(
    annotate, domain
):
    annotate("--method", "tfidf")
    revision, lines = domain.changes.count(), annotate().lines

    stored = domain.records.filter(status=RecordStatus.PENDING).order_by("identifier")
    assert [line["id"] for line in lines] == [f"p{number}" for number in range(1, 7)]
    assert [(line["suggestions"], line["expected_f1"]) for line in lines] == [
        (record.stored_suggestions.suggestions, record.expected_f1) for record in stored
    ]
    assert domain.changes.count() == revision


def test_a_record_that_is_reviewed_during_the_batch_gets_nothing_stored(domain):
    annotated = list(annotate_here(domain, stored_records(domain, "pending"), Request()))
    record = domain.records.get(identifier="p1")
    set_indexing(record, domain.keyphrases.all()[:1])

    list(storing(domain, iter(annotated)))

    stored = StoredSuggestions.objects.values_list("record__identifier", flat=True)
    assert sorted(stored) == ["p2", "p3", "p4", "p5", "p6"]


def test_the_background_job_annotates_the_queue(domain, run_jobs):
    start_job("annotate", domain)
    run_jobs()
    assert domain.records.filter(expected_f1__gt=0).count() == len(PENDING)


def test_an_empty_queue_gives_no_lines_and_no_error(annotate, domain):
    domain.records.filter(status=RecordStatus.PENDING).delete()
    assert annotate().lines == []


@pytest.mark.filterwarnings("ignore:.*fork")
def test_two_processes_write_what_one_does(annotate, dump):
    texts = (PENDING * 70)[:401]
    path = dump(*({"id": f"r{at}", "title": t, "abstract": a} for at, (t, a) in enumerate(texts)))
    assert annotate(path, "--jobs", "2").lines == annotate(path).lines


def test_the_output_is_packed_as_its_name_says(annotate, dump, tmp_path):
    run = annotate(dump(WINE), "--output", tmp_path / "out.jsonl.gz")
    written = gzip.decompress((tmp_path / "out.jsonl.gz").read_bytes())
    assert (run.lines, [json.loads(written)]) == ([], annotate(dump(WINE)).lines)


@pytest.mark.parametrize(("name", "options"), [("out.csv", []), ("out", ["--format", "jsonl"])])
def test_another_format_gives_records_whose_keyphrases_can_never_become_training_data(
    annotate, dump, tmp_path, name, options
):
    output, [line] = tmp_path / name, annotate(dump(WINE)).lines
    annotate(dump(WINE), "--output", output, *options)

    [record] = read_records(output)
    assert (record.title, record.keyphrases) == (WINE["title"], ())
    assert re.search(r"\W+".join(labels(line)), output.read_text("utf-8"))


def test_bad_records_are_refused_by_place_and_the_others_annotated(annotate, dump):
    book = {"id": "book", "title": "t", "abstract": "a" * 500_000}
    run = annotate(dump(WINE, "{broken", book, WINE | {"id": "last"}))

    broken, long = run.err.splitlines()
    assert [json.loads(line)["id"] for line in run.out.splitlines()] == ["wine", "last"]
    assert "1.jsonl, line 2" in broken
    assert all(part in long for part in ("line 3", "book", "500,000"))
    assert run.error.startswith("2 refused")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--method", "best"], "choose from learned"),
        (["--limit", "0"], "at least 1"),
        (["--limit", "9" * 30], "limit"),
        (["--jobs", "-1"], "at least 1"),
        (["--threshold", "80"], "from 0 to 1"),
        (["--threshold", "nan"], "from 0 to 1"),
        (["--threshold", "0,5"], "from 0 to 1"),
        (["--format", "pdf"], "pdf"),
        (["--jobs", "2", "--queue"], "not allowed with"),
    ],
)
def test_a_wrong_option_is_an_error_of_one_line(annotate, dump, arguments, cause):
    run = annotate(dump(WINE), *arguments)
    assert (run.out, cause in run.error, "\n" in run.error) == ("", True, False)


def test_an_unknown_domain_is_refused_with_the_choices(keyco, domain, dump):
    assert "pottery" in keyco("annotate_batch", "potery", dump(WINE)).error


def test_a_batch_that_fails_leaves_the_earlier_output(annotate, dump, tmp_path):
    output = dump(WINE)
    before = output.read_bytes()
    assert "missing.jsonl" in annotate(tmp_path / "missing.jsonl", "--output", output).error
    assert "is an input" in annotate(output, "--output", output).error
    assert output.read_bytes() == before


def test_the_output_never_replaces_a_file_of_an_input_folder(annotate, dump, tmp_path):
    records = dump(WINE)
    before = records.read_bytes()
    assert annotate(tmp_path, "--output", records).error
    assert records.read_bytes() == before


@pytest.mark.parametrize("name", ["out.ris", "out.XLSX", "out.ris.gz"])
def test_a_name_of_a_format_that_cannot_be_written_is_refused(annotate, dump, tmp_path, name):
    assert "cannot write" in annotate(dump(WINE), "--output", tmp_path / name).error
    assert not (tmp_path / name).exists()


@pytest.mark.parametrize("name", ["out.json", "out.txt", "out"])
def test_a_name_that_asks_for_no_format_gets_the_suggestions(annotate, dump, tmp_path, name):
    annotate(dump(WINE), "--output", tmp_path / name)
    assert "Amphore" in labels(json.loads((tmp_path / name).read_text("utf-8")))


@pytest.mark.parametrize(
    ("command", "name", "written"),
    [
        ("annotate_batch", "out.jsonl", f"{len(PENDING)} records"),
        ("export_records", "out.csv", f"{len(INDEXED) + len(PENDING)} records"),
        ("export_vocabulary", "out.ttl", "keyphrases"),
    ],
)
def test_a_command_ends_by_saying_what_it_wrote(domain, tmp_path, command, name, written):
    call_command(command, domain.slug, "--output", tmp_path / name, stderr=(err := io.StringIO()))
    assert err.getvalue().endswith(f" {written} to {tmp_path / name}.\n")
