"""Whatever happened, and whatever a process had seen, it answers as a rebuild would."""

import contextlib
import random
import shutil
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import cycle
from pathlib import Path

import pytest
from django.conf import settings
from django.db import connection, transaction

from indexer.models import Domain, KeyphraseStatus
from indexer.services.records.writing import set_indexing
from indexer.services.suggestions import live_models, suggesting, training
from indexer.services.vocabulary import curating
from indexer.services.vocabulary.decisions import withdraw
from indexer.services.vocabulary.keyphrases import vocabulary_of
from keyco import KeycoError, Record
from tests.indexer.desk import INDEXED, PENDING, Desk, pottery_domain
from tests.indexer.factories import make_record
from tests.keyco.examples import MAIN_METHODS, answers

TEXTS = [Record("new", *PENDING[1]), Record("new", *PENDING[3]), Record("i1", *INDEXED[0][:2])]
WORDS = ["Épave", "Timbre amphorique", "Vin", "Négoce", "Tombe", "Amphores", "Rome"]


def cache_files():
    return list(Path(settings.HOME, "cache").glob("*.npz"))


def live(domain):
    with live_models.domain_model(domain) as model:
        return answers(model, TEXTS)


def from_cache(domain):
    return answers(live_models.load_model(domain), TEXTS)


@pytest.fixture
def rebuilt(settings, tmp_path):
    """Return a function that answers as a machine does that has nothing but the database."""

    def rebuild(domain):
        home, settings.HOME = settings.HOME, tmp_path / "elsewhere"
        found = from_cache(domain)
        shutil.rmtree(settings.HOME)
        settings.HOME = home
        return found

    return rebuild


@pytest.fixture(autouse=True)
def own_cache(settings, tmp_path):
    settings.HOME = tmp_path / "home"


def assigned(domain, text=TEXTS[0], method="learned"):
    ranking = suggesting.suggest(domain, text, method=method, limit=99)
    return {each.label for each in ranking.suggestions if each.kind == "assigned"}


@pytest.mark.parametrize("method", MAIN_METHODS)
def test_a_review_counts_at_once_and_its_undo_is_exact_in_every_process(domain, method):
    training.train(domain)
    anne, before = Desk(domain, "anne"), live(domain)

    anne.index("p1", "Timbre amphorique", "Amphore")
    assert "Timbre amphorique" in assigned(domain, method=method)
    assert live(domain) == from_cache(domain) != before

    anne.undo()
    assert live(domain) == from_cache(domain) == before


def change_something(domain, chance):
    one, other = chance.sample(list(vocabulary_of(domain).order_by("pk")), 2)
    record = chance.choice(list(domain.records.order_by("pk")))
    changes = [
        lambda: set_indexing(record, [one, other]),
        lambda: set_indexing(record, []),
        lambda: make_record(domain, None, *chance.choice(PENDING), chance.sample(WORDS, 2)),
        lambda: curating.add(domain, chance.choice(WORDS)),
        lambda: curating.rename(one, chance.choice(WORDS)),
        lambda: curating.merge(one, other),
        lambda: curating.exclude(one),
        lambda: curating.deprecate(one, None),
        lambda: curating.deprecate(one, other),
        lambda: curating.approve(one),
        lambda: [withdraw(each) for each in domain.decisions.order_by("-pk")[1:2]],
    ]
    chance.choice(changes)()


@pytest.mark.parametrize("seed", range(8))
def test_after_any_history_every_process_answers_as_a_rebuild_does(domain, rebuilt, seed):
    chance = random.Random(seed)
    training.train(domain)
    for _ in range(3):
        for _ in range(6):
            with contextlib.suppress(KeycoError):
                change_something(domain, chance)
            if chance.random() < 0.6:
                assigned(domain)
        assert live(domain) == from_cache(domain) == rebuilt(domain)


def test_a_new_training_reaches_a_process_that_holds_the_old_one(domain, rebuilt):
    untrained = live(domain)
    training.train(domain)
    assert untrained != live(domain) == rebuilt(domain)
    assert (domain.trainings.count(), len(cache_files())) == (1, 1)


def test_what_changes_during_a_training_is_not_lost(domain, rebuilt):
    def review_meanwhile(done, total):
        if done == len(INDEXED):
            make_record(domain, "late", *PENDING[1], ["Naufrage"])
            assert "Naufrage" in assigned(domain)

    training.train(domain, review_meanwhile)

    assert "Naufrage" in assigned(domain)
    assert live(domain) == rebuilt(domain)


def test_the_domains_settings_count_without_a_change_to_its_records(domain):
    Desk(domain, "anne").index("p1", "Timbre amphorique", "Amphore")
    assert domain.keyphrases.get(label="Timbre amphorique").status == KeyphraseStatus.PROPOSED
    before = live(domain)

    domain.keyphrase_lambda = 0.9
    assert (live(domain)[0], live(domain)[1] != before[1]) == (before[0], True)
    domain.closed = True
    assert {"Amphore", "Timbre amphorique"} & assigned(domain) == {"Amphore"}


def flipped(data):
    place = data.index(b"Amphore")
    return data[:place] + b"E" + data[place + 1 :]


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[: len(data) // 2], flipped, lambda data: b"text" * 99],
    ids=["empty", "truncated", "flipped", "foreign"],
)
def test_a_damaged_cache_is_rebuilt(domain, damage, caplog):
    training.train(domain)
    expected, [path] = from_cache(domain), cache_files()
    path.write_bytes(damage(path.read_bytes()))

    assert from_cache(domain) == from_cache(domain) == expected
    assert caplog.text.count("Rebuilding the model of pottery") == 1


def test_a_missing_cache_is_rebuilt_and_one_that_cannot_be_written_is_done_without(domain):
    training.train(domain)
    expected, folder = from_cache(domain), Path(settings.HOME, "cache")

    shutil.rmtree(folder)
    assert (from_cache(domain), len(cache_files())) == (expected, 1)

    shutil.rmtree(folder)
    folder.write_text("in the way")
    assert from_cache(domain) == expected


def test_a_cache_from_a_future_that_a_restore_took_back_is_not_used(domain, rebuilt):
    with transaction.atomic():
        make_record(domain, "lost", *PENDING[1], ["Naufrage"])
        assert "Naufrage" in assigned(domain)
        transaction.set_rollback(True)
    domain = Domain.objects.get()
    make_record(domain, "kept", *PENDING[1], ["Cargaison"])

    assert {"Naufrage", "Cargaison"} & assigned(domain) == {"Cargaison"}
    assert from_cache(domain) == rebuilt(domain)


def test_suggestions_stay_whole_while_other_threads_learn(transactional_db):
    domain = pottery_domain()
    record, chosen = domain.records.get(identifier="p2"), list(domain.keyphrases.order_by("pk")[:3])
    states = [chosen, []]
    possible = []
    for keyphrases in states:
        set_indexing(record, keyphrases)
        possible.append(live(domain))

    def keep_asking():
        with contextlib.closing(connection):
            return [live(domain) for _ in range(8)]

    with ThreadPoolExecutor(3) as pool:
        askers = [pool.submit(keep_asking) for _ in range(3)]
        for keyphrases in cycle(states):
            set_indexing(record, keyphrases)
            if not wait(askers, timeout=0.01).not_done:
                break

    assert all(answer in possible for asker in askers for answer in asker.result())


def test_companions_and_similar_keyphrases_go_by_the_databases_ids(domain):
    ids = dict(domain.keyphrases.values_list("label", "pk"))
    found = suggesting.companions(domain, [ids["Sépulture"], 10**9], limit=5)
    assert [each.keyphrase.id for each in found] == [ids["Âge du Fer"]]
    assert [each.id for each in suggesting.similar_keyphrases(domain, "fours")] == [ids["Four"]]
