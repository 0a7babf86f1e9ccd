import json
from statistics import fmean

import pytest
from django.utils import timezone

from indexer.models import Claim, Indexing, Job, SampledRecord, StoredForecast
from indexer.services.automatic import running, undoing
from indexer.services.automatic.forecasts import f1_to_count_on, make_forecast
from indexer.services.automatic.running import auto_index, is_drawn
from indexer.services.automatic.samples import sample_checks
from indexer.services.records.contents import content_of
from indexer.services.records.editing import correct_record
from indexer.services.suggestions.suggesting import suggest
from indexer.services.vocabulary.decisions import decide
from keyco.errors import KeycoError
from keyco.records import Record
from tests.indexer.desk import PENDING, labels

pytestmark = pytest.mark.usefixtures("large_enough")
ALL = {f"p{number}" for number in range(1, 7)}


def run(domain, min_f1=0, sample=0, **options):
    return auto_index(domain, min_f1=min_f1, sample=sample, **options)


def automatic(domain):
    return set(domain.records.filter(status="automatic").values_list("identifier", flat=True))


def undelivered(keyco):
    lines = keyco("export_records", "pottery", "--undelivered").lines
    return {line["id"]: line["keyphrases"] for line in lines}


def during_ranking(monkeypatch, act):
    """Have something happen after a run has ranked its records, and before it writes them."""
    rank = running.automatic_lists

    def rank_then_act(*arguments):
        rankings = list(rank(*arguments))
        monkeypatch.setattr(running, "automatic_lists", rank)
        act()
        return rankings

    monkeypatch.setattr(running, "automatic_lists", rank_then_act)


def test_the_records_that_promise_enough_get_their_own_length_lists(keyco, domain):
    domain.closed = True
    domain.save(update_fields=["closed"])
    lines = keyco("annotate_batch", "pottery", "--limit", "auto").lines
    bar = sorted(line["expected_f1"] for line in lines)[3]
    lists = {
        line["id"]: [each["label"] for each in line["suggestions"]]
        for line in lines
        if line["expected_f1"] >= bar
    }
    undelivered(keyco)
    done = keyco("auto_index", "pottery", "--min-f1", bar, "--sample", 0)
    assert done.counts.startswith("Automatic: 3. Left in the queue: 0 as a sample, 3 under the bar")
    assert {name: labels(domain, name) for name in automatic(domain)} == lists
    assert undelivered(keyco) == lists


def test_a_run_changes_no_suggestion_and_a_second_one_changes_nothing(domain):
    probe = Record("new", "Des amphores en Gaule")
    before = suggest(domain, probe)
    first, second = run(domain, sample=0.5), run(domain, sample=1)
    assert (first.indexed + first.sampled, first.number) == (6, 1)
    assert (second.indexed, second.sampled, second.number) == (0, 0, None)
    assert second.sampled_before == first.sampled > 0
    assert run(domain).indexed == 0
    assert suggest(domain, probe) == before


def test_only_approved_keyphrases_are_given(anne, domain):
    anne.index("p1", "Amphore", "Épave")
    for label, kind in (("Amphore", "exclusion"), ("Gaule", "deprecation")):
        decide(domain.keyphrases.get(label=label), kind, "manager")
    assert "Épave" in [s.label for s in suggest(domain, Record("x", *PENDING[1])).suggestions]
    known = domain.keyphrases.count()
    run(domain)
    given = {label for name in automatic(domain) for label in labels(domain, name)}
    assert given
    assert given <= {"Commerce", "Céramique", "Four", "Vin", "Sépulture", "Âge du Fer"}
    assert domain.keyphrases.count() == known


def test_a_dry_run_shows_the_forecast_and_counts_what_the_run_then_does(keyco, domain):
    options = "--min-f1", 0.01, "--sample", 0.5
    dry = keyco("auto_index", "pottery", *options, "--dry-run")
    assert "Cross-validation on 4 indexed records" in dry.out
    assert not automatic(domain)
    assert not domain.runs.exists()
    assert keyco("auto_index", "pottery", *options).counts in dry.out
    assert domain.runs.get().forecast_f1 is not None


@pytest.mark.parametrize("options", [[], ["--dry-run"], ["--after-imports", "on"]])
def test_a_small_domain_is_refused_with_the_number_needed(keyco, domain, monkeypatch, options):
    monkeypatch.undo()
    assert "100 are needed, and there are 4" in keyco("auto_index", "pottery", *options).error


@pytest.mark.parametrize("during", [False, True])
@pytest.mark.parametrize("how", ["claim", "draft", "assignment", "trainee"])
def test_a_record_in_someones_hand_is_left_alone(anne, domain, monkeypatch, how, during):
    record = domain.records.get(identifier="p1")

    def take():
        if how == "assignment":
            domain.assignments.create(record=record, user=anne.user)
        elif how == "trainee":
            domain.trainee_reviews.create(record=record, draft_id=f"{1:032}")
        else:
            anne.open("p1")
        if how == "draft":
            anne.choose("Vin")
            Claim.objects.update(expires_at=timezone.now())

    during_ranking(monkeypatch, take) if during else take()
    assert run(domain).in_hand == 1
    assert automatic(domain) == ALL - {"p1"}


def test_what_changes_during_a_run_is_left_alone(anne, domain, monkeypatch):
    def change():
        anne.index("p4", "Vin")
        Claim.objects.all().delete()
        row = domain.records.get(identifier="p3")
        correct_record(row, Record("p3", "Une autre", content_of(row).abstract), "manager")
        decide(domain.keyphrases.get(label="Amphore"), "exclusion", "manager")

    during_ranking(monkeypatch, change)
    run(domain)
    assert labels(domain, "p4") == ["Vin"]
    assert automatic(domain).isdisjoint({"p1", "p3", "p4"})
    assert "p6" in automatic(domain)
    assert not Indexing.objects.filter(keyphrase__label="Amphore").exclude(run=None).exists()


def test_a_killed_job_goes_on_with_its_run(domain, monkeypatch):
    monkeypatch.setattr(running, "_BATCH", 2)
    job, whole = Job.objects.create(domain=domain), run(domain, sample=0.5, dry_run=True)
    with pytest.raises(ZeroDivisionError):
        run(domain, sample=0.5, job=job, progress=lambda *_: 1 / 0)
    assert not domain.runs.get().finished
    report = run(domain, sample=0.5, job=job)
    assert (report.number, report.indexed, report.sampled) == (1, whole.indexed, whole.sampled)
    assert domain.runs.get().finished


def test_a_run_that_is_taken_back_while_it_runs_stops(domain, monkeypatch):
    monkeypatch.setattr(running, "_BATCH", 2)
    with pytest.raises(KeycoError, match="taken back while it ran"):
        run(domain, progress=lambda *_: undoing.undo_run(domain.runs.get()))
    assert not automatic(domain)


def test_taking_a_run_back_spares_later_work_and_tells_the_catalogue(keyco, anne, bruno, domain):
    run(domain)
    anne.index("p1", "Vin")
    bruno.open("p2")
    bruno.choose("Vin")
    undelivered(keyco)
    assert "Pending again: 4" in keyco("undo_auto_index", "pottery").out
    assert undelivered(keyco) == {name: [] for name in ALL - {"p1", "p2"}}
    assert automatic(domain) == {"p2"}
    assert "Vin" in labels(domain, "p1")
    assert "no automatic run to take back" in keyco("undo_auto_index", "pottery").error

    bruno.post("discard", bruno.draft.pk)
    anne.undo()
    assert "Pending again: 1" in keyco("undo_auto_index", "pottery", 1).out
    assert domain.records.filter(status="pending").count() == 6


def test_undoing_an_import_takes_away_what_was_chosen_for_its_text(keyco, dump, domain, untrained):
    other = {"title": "Le four du potier", "abstract": "La céramique y cuit."}
    same = {"title": PENDING[1][0], "metadata": {"year": "1999"}}
    assert not keyco("import_records", "pottery", dump(p1=other, p2=same), "--replace").error
    run(domain)
    assert not keyco("undo_import", "pottery").error
    assert automatic(domain) == ALL - {"p1"}


def test_a_run_follows_an_import_only_once_that_is_switched_on(keyco, dump, domain, untrained):
    keyco("import_records", "pottery", dump(a={"title": "Amphores et vin"}))
    assert not automatic(domain)
    keyco("auto_index", "pottery", "--after-imports", "on", "--min-f1", 0, "--sample", 0)
    new = dump(b={"title": "Le commerce des amphores"})
    keyco("import_records", "pottery", new, "--dry-run")
    assert not automatic(domain)
    assert not keyco("import_records", "pottery", new).error
    assert automatic(domain) == ALL | {"a", "b"}


def test_runs_after_imports_name_their_bar_and_say_if_no_forecast_vouches(keyco, domain):
    said = keyco("auto_index", "pottery", "--after-imports", "on", "--min-f1", 0.3).out
    assert "--min-f1 0.3 --sample 0.05.\nNo cross-validation vouches" in said
    keyco("auto_index", "pottery", "--after-imports", "off")
    domain.refresh_from_db()
    assert (domain.auto_index, domain.auto_min_f1) == (False, 0.3)


def test_records_that_promise_less_than_the_forecasts_lower_the_f1_to_count_on(domain):
    make_forecast(domain)
    StoredForecast.objects.update(trials=[[0.9, 1, 0.8], [1, 1, 0.8]])
    assert f1_to_count_on(domain, 0.5) == f1_to_count_on(domain, 0.5, [1]) == pytest.approx(0.8)
    assert f1_to_count_on(domain, 0.5, [0.6, 0.7]) == pytest.approx(0.5)
    report = run(domain, sample=1)
    promised = fmean(SampledRecord.objects.values_list("expected_f1", flat=True))
    assert report.forecast_f1 == domain.runs.get().forecast_f1 == pytest.approx(promised - 0.15)


def test_about_the_share_asked_for_is_drawn():
    assert 170 < sum(is_drawn("d", str(number), 0.05) for number in range(4000)) < 230


def test_a_sample_is_scored_against_what_the_indexers_chose(anne, domain):
    before = anne.get("queue").content.count(b"<td")
    run(domain, sample=1)
    assert anne.get("queue").content.count(b"<td") == before
    ids = dict(domain.keyphrases.values_list("label", "pk"))
    promised = [ids["Amphore"], ids["Commerce"]]
    SampledRecord.objects.update(expected_f1=0.7, keyphrases=promised)
    anne.index("p1", "Amphore", "Vin", "Gaule")
    anne.index("p2", "Amphore", "Commerce")
    together, own = sample_checks(domain)
    assert (own.drawn, own.reached.records, own.reached.expected_f1) == (6, 2, 0.7)
    assert (together.reached.precision, together.reached.f1) == (0.75, (2 / 5 + 1) / 2)
    assert "<strong>70.0</strong>" in anne.get("quality").text


def test_the_export_says_that_the_records_are_machine_made(keyco, domain):
    run(domain)
    lines = keyco("export_records", "pottery", "--status", "automatic").lines
    assert {line["id"] for line in lines} == ALL
    assert all(line["machine_made"] and len(line["scores"]) for line in lines)
    assert "machine_made" not in json.dumps(keyco("export_records", "pottery").lines[:4])
