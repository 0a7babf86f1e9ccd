"""The change log keeps only its latest revisions, and whoever is further behind starts again."""

import pytest

from indexer.services.db import changes
from indexer.services.suggestions import live_models, model_loading
from indexer.services.vocabulary import curating
from tests.indexer.factories import make_domain, make_record


@pytest.fixture(autouse=True)
def short_log(monkeypatch, settings, tmp_path):
    settings.HOME = tmp_path
    monkeypatch.setattr(changes, "REVISIONS_KEPT", 4)
    monkeypatch.setattr(changes, "_PRUNING_INTERVAL", 2)


def records_known(domain):
    """To the process's model, and to one from the cache."""
    cached = len(live_models.load_model(domain))
    with live_models.domain_model(domain) as model:
        return len(model), cached


def test_writing_prunes_the_log_of_that_domain_alone(db):
    busy, quiet = make_domain("busy"), make_domain("quiet")
    changes.log_changes(quiet)
    for _ in range(11):
        changes.log_changes(busy)
    assert sorted(busy.changes.values_list("revision", flat=True)) == [7, 8, 9, 10, 11]
    assert quiet.changes.count() == 1


@pytest.mark.parametrize("before", [0, 1, 2])
@pytest.mark.parametrize("meanwhile", range(1, 8))
def test_a_model_or_a_cache_misses_nothing_however_far_it_is_behind(db, before, meanwhile):
    domain = make_domain("d")
    for _ in range(before):
        make_record(domain, keyphrases=["Verbe"])
    assert records_known(domain) == (before, before)
    for _ in range(meanwhile):
        make_record(domain, keyphrases=["Verbe"])
    assert records_known(domain) == (before + meanwhile, before + meanwhile)


def test_a_model_within_the_logs_reach_is_not_rebuilt(domain, monkeypatch):
    assert records_known(domain) == (4, 4)
    monkeypatch.setattr(model_loading, "_build", None)
    make_record(domain, keyphrases=["Amphore"])
    assert records_known(domain) == (5, 5)


def test_a_new_keyphrase_is_not_overlooked_once_the_log_has_dropped_it(domain):
    since = changes.log_changes(domain)
    assert not changes.keyphrases_may_have_changed(domain, since)
    curating.add(domain, "Épave")
    for _ in range(8):
        changes.log_changes(domain)
        assert changes.keyphrases_may_have_changed(domain, since)
