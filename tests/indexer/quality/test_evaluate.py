import io
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from indexer.models import Domain
from tests.indexer.factories import make_domain


def run(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output, verbosity=0)
    return output.getvalue()


def test_evaluate_agrees_with_an_independent_scorer_to_the_digit(db, shared_data, tmp_path):
    corpus, suggestions = shared_data / "corpora/archaeology", tmp_path / "suggestions.jsonl"
    test = corpus / "test.jsonl"
    run("import_records", "archeo", corpus / "train.jsonl")
    # Long lists, since the scorer's R-precision sees no further than they go.
    run("annotate_batch", "archeo", test, "--limit", "99", "--output", suggestions)
    scorer = [sys.executable, shared_data / "tools/score.py", test, suggestions, "-k", "10"]
    expected = json.loads(subprocess.run(scorer, capture_output=True, check=True).stdout)
    row = re.search("^learned .*", run("evaluate", "archeo", test), re.MULTILINE)[0]
    assert [float(cell) for cell in row.split()[1:6]] == list(expected.values())


def test_own_length_lists_score_the_same_in_both_commands(db, shared_data, tmp_path):
    corpus, suggestions = shared_data / "corpora/archaeology", tmp_path / "suggestions.jsonl"
    test, report = corpus / "test.jsonl", tmp_path / "report.html"
    run("import_records", "archeo", corpus / "train.jsonl")
    run("annotate_batch", "archeo", test, "--limit", "auto", "--output", suggestions)
    scorer = [sys.executable, shared_data / "tools/score.py", test, suggestions, "-k", "0"]
    expected = list(json.loads(subprocess.run(scorer, capture_output=True).stdout).values())
    printed = run("evaluate", "archeo", test, "--limit", "auto", "--report", report)
    overall, *_, own_length = re.findall("^learned .*", printed, re.MULTILINE)
    assert [float(cell) for cell in overall.split()[1:4]] == expected[:3]
    assert own_length.split()[1:4] == overall.split()[1:4]
    assert own_length in run("evaluate", "archeo", test, "--limit", "3")
    assert "F1 at own length" in report.read_text()


@pytest.mark.parametrize("command", ["evaluate", "annotate_batch"])
def test_the_limit_auto_is_refused_for_a_method_without_probabilities(domain, command):
    with pytest.raises(CommandError, match="needs probabilities"):
        run(command, "archeo", "--limit", "auto", "--method", "tfidf")


def test_without_files_the_domains_records_are_cross_validated(domain):
    found = json.loads(run("evaluate", "archeo", "--method", "all", "--limit", "2", "--json"))
    assert (found["records"], found["cross_validated"], len(found["methods"])) == (6, 6, 12)
    # Each text holds one of its two keyphrases, and KEA++ finds that one alone.
    assert found["absent_share"] == found["methods"]["kea++"]["overall"]["f1"] == 0.5
    assert len(found["comparisons"]) == 66


def test_the_statistical_options_reach_both_commands(domain, tmp_path):
    path, output = tmp_path / "records.jsonl", tmp_path / "suggestions.jsonl"
    record = {"id": "1", "title": "Le vin et la voie romaine", "keyphrases": ["vin"]}
    path.write_text(json.dumps(record))
    arguments = ["archeo", path, "--method", "frequency", "--min-words", "2"]
    run("annotate_batch", *arguments, "--output", output)
    assert [each["label"] for each in json.loads(output.read_text())["suggestions"]] == [
        "voie romaine"
    ]
    found = json.loads(run("evaluate", *arguments, "--json"))
    assert found["methods"]["frequency"]["overall"]["recall"] == 0


def test_the_report_is_one_file_with_curves_and_both_sweeps(domain, tmp_path):
    printed = run("evaluate", "archeo", "--report", tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text("utf-8")
    assert "F1 by lambda" in printed
    assert re.findall('<svg[^>]* aria-label="(.*?)"', report) == [
        "Precision and recall",
        "What a threshold gives",
        "λ for topics",
        "λ for keyphrases",
    ]
    assert not re.search(r'<script|src=|href="(?!data:)|url\(|@import', report)
    assert "&lt;b&gt;x" in report
    assert "<b>" not in report


def test_a_refused_record_is_listed_and_fails_the_command_after_the_scores(domain, tmp_path):
    path, output, errors = tmp_path / "records.jsonl", io.StringIO(), io.StringIO()
    path.write_text('{"id": "1", "title": "Le vin", "keyphrases": ["vin"]}\n{broken\n')
    with pytest.raises(CommandError, match="1 refused"):
        call_command("evaluate", "archeo", path, stdout=output, stderr=errors, verbosity=0)
    assert output.getvalue().startswith("Records: 1.")
    assert "line 2" in errors.getvalue()


def test_mistakes_are_refused_with_their_cause_and_leave_no_report(domain, tmp_path):
    make_domain("empty")
    report = tmp_path / "report.html"
    for arguments, cause in (
        (["empty"], "no record has keyphrases"),
        (["archeo", tmp_path / "missing.jsonl"], "missing.jsonl"),
        (["archeo", "--method", "best"], "choose from"),
        (["archeo", report], "is an input"),
    ):
        with pytest.raises(CommandError, match=cause):
            run("evaluate", *arguments, "--report", report)
    assert list(tmp_path.iterdir()) == []


def test_tune_stores_the_lambdas_that_it_prints(domain):
    Domain.objects.update(topic_lambda=1, keyphrase_lambda=0)
    before, now = run("tune", "archeo", "--limit", "2").splitlines()
    domain.refresh_from_db()
    assert before.startswith("Before: λ 1 for topics and 0 for keyphrases")
    assert now.startswith(f"Now: λ {domain.topic_lambda} for topics and {domain.keyphrase_lambda}")
    assert domain.keyphrase_lambda > 0


def test_the_manuals_commands_run(domain, tmp_path, monkeypatch):
    manual = (Path(__file__).parents[3] / "docs/evaluation.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    Path("test.jsonl").write_text('{"id": "1", "title": "Une amphore", "keyphrases": ["Amphore"]}')
    outputs = [run(*line.split()) for line in re.findall("^keyco (.*)", manual, re.MULTILINE)]
    assert [output.split()[0] for output in outputs] == ["Records:"] * 2 + [
        '{"records":',
        "Before:",
    ]
