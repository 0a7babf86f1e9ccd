import json
from contextlib import nullcontext

import pytest
from django.utils import timezone

from indexer.models import Domain
from indexer.services.db.changes import log_changes
from indexer.services.suggestions import training
from indexer.services.suggestions.live_models import domain_model
from indexer.services.transfer.importing import import_records, transactions
from indexer.services.vocabulary import curating
from keyco import Record, suggest
from tests.indexer.factories import make_domain, make_record

pytestmark = pytest.mark.django_db


def records_in_model():
    with domain_model(Domain.objects.get()) as model:
        return len(model)


@pytest.fixture
def file(tmp_path):
    """A file of 60 records, beside a model that is in use."""
    make_record(make_domain("d"), keyphrases=["Verbe"])
    assert records_in_model() == 1
    path = tmp_path / "dump.jsonl"
    records = [{"id": f"n{n}", "title": f"Le nom {n}", "keyphrases": ["Nom"]} for n in range(60)]
    path.write_text("\n".join(map(json.dumps, records)))
    return path


@pytest.fixture
def dump(file, monkeypatch):
    """The same, once its import has stored the records and before it has trained."""
    with monkeypatch.context() as patch:
        patch.setattr(transactions, "leave_trained", lambda *_: None)
        import_records("d", [file])
    return file


def test_single_records_count_during_an_import_and_its_own_when_it_ends(dump):
    domain = Domain.objects.get()
    make_record(domain, keyphrases=["Syntaxe"])
    assert records_in_model() == 2
    training.train_if_grown(domain)
    assert not domain.jobs.exists()
    import_records("d", [dump])
    assert records_in_model() == 62


def test_an_import_that_was_killed_counts_when_its_lease_ends(dump):
    assert records_in_model() == 1
    Domain.objects.update(importing_until=timezone.now())
    assert records_in_model() == 61


def test_an_import_that_is_cancelled_counts_at_once_and_a_rerun_trains(file):
    def stages(title, unit):
        if title == "Training":
            raise KeyboardInterrupt
        return nullcontext(lambda *_: None)

    training.train(Domain.objects.get())
    with pytest.raises(KeyboardInterrupt):
        import_records("d", [file], stages=stages)
    assert records_in_model() == 61

    import_records("d", [file])

    assert Domain.objects.get().trainings.get().record_count == 61


def test_a_managers_merge_of_many_records_counts_during_an_import(file):
    import_records("d", [file])
    assert records_in_model() == 61
    with transactions.ImportTransactions(domain := Domain.objects.get()).begin():
        make_record(domain, keyphrases=["Syntaxe"])
    assert Domain.objects.get().importing

    curating.merge(*(domain.keyphrases.get(label=label) for label in ("Nom", "Verbe")))

    with domain_model(Domain.objects.get()) as model:
        labels = [each.label for each in suggest(model, Record("new", "Le nom")).suggestions]
    assert (labels[0], "Nom" in labels) == ("Verbe", False)


def test_what_another_import_writes_during_training_is_still_due(file):
    def write_once(done, total):
        if not domain.records.filter(identifier="late").exists():
            with transactions.ImportTransactions(domain).begin():
                make_record(domain, "late", keyphrases=["Syntaxe"])
                log_changes(domain, records=[f"n{n}" for n in range(60)])

    def stages(title, unit):
        return nullcontext(write_once if title == "Training" else lambda *_: None)

    domain = Domain.objects.get()
    import_records("d", [file], stages=stages)

    assert Domain.objects.get().importing
