"""A server answers while its new model is made. Here a rebuild lasts until the test ends it."""

import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial

import pytest
from django.db import connection

from indexer.models import Domain
from indexer.services.accounts.tokens import create_token
from indexer.services.db import changes
from indexer.services.records.writing import add_record
from indexer.services.suggestions import (
    catching_up,
    live_models,
    model_cache,
    model_loading,
    model_slots,
    suggesting,
)
from indexer.services.suggestions.training import train
from indexer.services.transfer.importing import import_records
from indexer.services.vocabulary import curating
from keyco import Keyphrase, Record
from tests.indexer.desk import INDEXED, PENDING, Desk, labels, listed, pottery_domain
from tests.indexer.factories import make_domain, make_record
from tests.indexer.processes import write_records
from tests.keyco.examples import MAIN_METHODS, answers
from tests.servers import wait_until

TEXTS = [Record("new", *PENDING[1]), Record("i1", *INDEXED[0][:2])]
ENGLISH = Record("new", "The wine trade of Gaul", "An amphora carries wine.", language="en")


class Rebuilds:
    """Takes the child process's place."""

    def __init__(self):
        self.begun, self.may_end, self.count = threading.Event(), threading.Event(), 0

    def __call__(self, domain, languages):
        self.count += 1
        self.begun.set()
        assert self.may_end.wait(120)
        return model_loading.refresh_cache(domain, languages)

    def end(self):
        self.may_end.set()
        wait_until(lambda: not any(slot.replacing for slot in live_models._slots.values()))


@pytest.fixture
def domain(transactional_db, settings, tmp_path):
    settings.HOME = tmp_path / "home"
    return pottery_domain()


@pytest.fixture(autouse=True)
def rebuilds(domain, monkeypatch):
    """A server, for which a review is small and all else is large."""
    monkeypatch.setattr(live_models, "_slots", {})
    monkeypatch.setattr(live_models, "serving", threading.Event())
    for module in (catching_up, model_loading):
        monkeypatch.setattr(module, "FEW_RECORDS", 1)
        monkeypatch.setattr(module, "FEW_KEYPHRASES", 4)
    monkeypatch.setattr(catching_up, "FEW_USES", 1)
    monkeypatch.setattr(model_slots, "cache_in_a_child", rebuilds := Rebuilds())
    live_models.load_models()
    live_models.serving.set()
    yield rebuilds
    rebuilds.end()


@pytest.fixture
def elsewhere(settings):
    """Return a function that leaves this machine without the cache that another one wrote."""
    return lambda: shutil.rmtree(settings.HOME / "cache")


def served(domain):
    with live_models.domain_model(Domain.objects.get(pk=domain.pk)) as model:
        return answers(model, TEXTS)


def exact(domain):
    return answers(model_loading._build(domain).model, TEXTS)


def offered(domain, text=TEXTS[0], method="learned"):
    ranking = suggesting.suggest(domain, text, method=method, limit=99)
    return {each.label for each in ranking.suggestions}


def in_a_thread(function, *arguments):
    with closing(connection):
        return function(*arguments)


def test_the_old_model_answers_and_learns_until_a_new_training_is_built(
    domain, rebuilds, elsewhere
):
    before = served(domain)
    train(domain)
    elsewhere()
    assert served(domain) == before != exact(domain)
    assert rebuilds.begun.wait(60)

    Desk(domain, "anne").index("p1", "Cargaison", "Amphore")
    assert "Cargaison" in offered(domain)

    rebuilds.end()
    assert (served(domain), rebuilds.count) == (exact(domain), 1)


def test_a_training_on_this_machine_is_taken_up_unasked_and_without_a_rebuild(domain, rebuilds):
    train(domain)
    live_models.refresh_models()
    rebuilds.end()
    assert (served(domain), rebuilds.count) == (exact(domain), 0)


@pytest.mark.parametrize(
    "decide",
    [curating.merge, curating.deprecate, lambda one, _: curating.exclude(one)],
    ids=["merged", "deprecated", "excluded"],
)
def test_a_common_keyphrase_is_withdrawn_at_once(domain, rebuilds, decide):
    anne = Desk(domain, "anne")
    amphore, wine = (domain.keyphrases.get(label=label) for label in ("Amphore", "Vin"))
    commerce = domain.keyphrases.get(label="Commerce").pk

    def places():
        return [
            *(offered(domain, method=method) for method in MAIN_METHODS),
            *(listed(anne.open(record, more=1), "assigned") for record in ("p1", "i1")),
            [each.label for each in suggesting.companions(domain, [commerce], limit=9)],
            [each.label for each in suggesting.similar_keyphrases(domain, "amphores")],
        ]

    assert all("Amphore" in place for place in places())
    decide(amphore, wine)
    meanwhile = places()
    assert rebuilds.begun.wait(60)
    assert [place for place in meanwhile if "Amphore" in place] == []

    rebuilds.end()
    assert served(domain) == exact(domain)


def test_a_merge_during_a_rebuild_is_not_lost(domain, rebuilds, elsewhere, monkeypatch):
    def merge_once_it_is_cached(domain, languages):
        cached = rebuilds(domain, languages)
        if rebuilds.count == 1:
            curating.merge(*(domain.keyphrases.get(label=each) for each in ("Amphore", "Vin")))
        return cached

    monkeypatch.setattr(model_slots, "cache_in_a_child", merge_once_it_is_cached)
    train(domain)
    elsewhere()
    served(domain)
    rebuilds.end()
    assert "Amphore" not in offered(domain)
    rebuilds.end()
    assert (served(domain), rebuilds.count) == (exact(domain), 2)


def test_without_a_model_an_indexer_can_work_and_a_program_waits(domain, rebuilds, elsewhere):
    live_models._slots.clear()
    elsewhere()
    anne = Desk(domain, "anne")
    page = anne.open("p1").text
    assert "Suggestions are on their way" in page
    assert "No keyphrase" not in page
    assert "on their way" in anne.post("paste_preview", title="Une amphore").text

    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(in_a_thread, offered, domain)
        anne.choose("Amphore")
        anne.finish()
        assert (labels(domain, "p1"), call.done()) == (["Amphore"], False)
        rebuilds.end()
        assert "Amphore" in call.result()
    assert "Amphore" in listed(anne.open("p2"), "assigned")


@pytest.mark.parametrize(
    "limit", [("_places_to_wait", threading.Semaphore(0)), ("PATIENCE_SECONDS", 0.2)]
)
def test_a_program_that_would_wait_long_or_take_the_pages_threads_is_told_to_come_back(
    domain, rebuilds, elsewhere, client, monkeypatch, limit
):
    monkeypatch.setattr(model_slots, *limit)
    live_models._slots.clear()
    elsewhere()
    token = create_token(Desk(domain, "anne").user)
    call = partial(
        client.post,
        "/v1/projects/pottery/suggest",
        {"text": "Une amphore"},
        headers={"Authorization": f"Bearer {token}"},
    )
    reply = call()
    assert (reply.status_code, reply.headers["Retry-After"]) == (503, "5")
    rebuilds.end()
    assert "Amphore" in call().text


def test_a_program_that_imports_and_then_asks_gets_what_it_imported(domain, tmp_path, monkeypatch):
    def read_slowly(*arguments):
        time.sleep(0.2)
        return model_cache.read_cache(*arguments)

    monkeypatch.setattr(model_slots, "read_cache", read_slowly)
    monkeypatch.setattr(model_slots, "LOADING_SECONDS", 0)
    import_records("pottery", [write_records(tmp_path / "more.jsonl", 60, indexed=True)])
    assert served(domain) == exact(domain)


def test_a_first_import_is_never_answered_for_by_the_empty_model(rebuilds, elsewhere, tmp_path):
    new = make_domain("new")
    assert "Amphore" not in offered(new)
    import_records("new", [write_records(tmp_path / "old.jsonl", 60, indexed=True)])
    elsewhere()
    new.refresh_from_db()
    with pytest.raises(model_slots.ModelNotReady), live_models.domain_model(new, wait=False):
        pass
    rebuilds.end()
    assert "Amphore" in offered(new)


def test_a_first_text_in_another_language_holds_up_no_other(domain, rebuilds):
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(in_a_thread, offered, domain, ENGLISH)
        assert rebuilds.begun.wait(60)
        add_record(domain, replace(ENGLISH, id="wine", keyphrases=(Keyphrase("Vin"),)))
        with live_models.domain_model(domain) as model:
            assert (len(model), model.vocabulary.languages) == (5, {"fr"})
        assert not call.done()
        rebuilds.end()
        assert call.result()
    assert served(domain) == exact(domain)


def test_a_server_whose_cache_cannot_be_written_builds_the_model_itself(
    domain, rebuilds, elsewhere, settings
):
    train(domain)
    elsewhere()
    (settings.HOME / "cache").write_text("in the way")
    served(domain)
    rebuilds.end()
    assert (served(domain), rebuilds.count) == (exact(domain), 1)


def test_a_replacement_that_fails_leaves_the_old_model_and_is_not_hurried(domain, rebuilds, caplog):
    before = served(domain)
    curating.exclude(domain.keyphrases.get(label="Gaule"))
    domain.trainings.create(record_count=4, weights=b"damaged")
    served(domain)
    rebuilds.end()
    assert len(served(domain)) == len(before)
    assert (rebuilds.count, caplog.text.count("Replacing a model failed")) == (1, 1)


def test_a_server_that_the_log_has_left_behind_does_not_answer_from_its_model(
    domain, rebuilds, monkeypatch
):
    monkeypatch.setattr(changes, "REVISIONS_KEPT", 1)
    monkeypatch.setattr(changes, "_PRUNING_INTERVAL", 1)
    curating.exclude(domain.keyphrases.get(label="Amphore"))
    make_record(domain, "later", *PENDING[2], ["Four"])
    assert "on their way" in Desk(domain, "anne").open("p1").text
    rebuilds.end()
    assert served(domain) == exact(domain)
