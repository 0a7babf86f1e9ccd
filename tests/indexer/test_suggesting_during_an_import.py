import json
from datetime import timedelta

import pytest
from django.db.models import F

from indexer.models import Domain
from indexer.services import training
from indexer.services.importing import import_records
from indexer.services.live_models import domain_model
from tests.indexer.factories import make_domain, make_record

pytestmark = pytest.mark.django_db


def records_in_model():
    with domain_model(Domain.objects.get()) as model:
        return len(model)


@pytest.fixture
def dump(tmp_path, monkeypatch):
    """A file whose import has stored its 60 records and not trained, beside a model in use."""
    make_record(make_domain("d"), keyphrases=["Verbe"])
    assert records_in_model() == 1
    path = tmp_path / "dump.jsonl"
    records = [{"id": f"n{n}", "title": f"Le nom {n}", "keyphrases": ["Nom"]} for n in range(60)]
    path.write_text("\n".join(map(json.dumps, records)))
    with monkeypatch.context() as patch:
        patch.setattr(training, "train", lambda *arguments: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            import_records("d", [path])
    return path


def test_single_records_count_during_an_import_and_its_own_when_it_ends(dump):
    domain = Domain.objects.get()
    make_record(domain, keyphrases=["Syntaxe"])
    assert records_in_model() == 2
    training.train_if_grown(domain)
    assert not domain.jobs.exists()
    import_records("d", [dump])
    assert records_in_model() == 62


def test_an_import_that_was_broken_off_counts_after_a_while(dump):
    assert records_in_model() == 1
    Domain.objects.update(import_seen_at=F("import_seen_at") - timedelta(minutes=15))
    assert records_in_model() == 61
