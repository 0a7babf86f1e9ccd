import json

import numpy as np
import pytest

from indexer import tasks
from indexer.models import Domain, Job
from indexer.services.db.cache_files import remove_cache_files
from indexer.services.suggestions import live_models, suggesting
from indexer.services.suggestions.training import train, train_if_grown, train_outdated_domains
from keyco import DomainModel, Record, suggest
from keyco.learning.ranker.network import Ranker
from keyco.learning.storage import load
from keyco.text.tagging import Tag, Tagger, TaggerWeights
from tests.indexer.factories import make_keyphrase, make_record
from tests.keyco.examples import FIXTURES

DEMO = FIXTURES / "information-science/records.jsonl"


def grow(domain, count):
    for _ in range(count):
        make_record(domain, keyphrases=["Amphore"])
    train_if_grown(domain)
    return domain.jobs.filter(kind="train", status__in=Job.UNFINISHED).count()


def test_a_domain_refits_in_the_background_once_it_has_grown_enough(domain, run_jobs):
    train(domain)
    assert [grow(domain, count) for count in (9, 1, 1)] == [0, 1, 1]
    assert domain.trainings.get().record_count == 4

    run_jobs()

    assert (domain.trainings.get().record_count, grow(domain, 0)) == (15, 0)


def trainings_started(domain):
    train_outdated_domains()
    return domain.jobs.filter(kind="train").count()


@pytest.mark.parametrize(
    ("name", "earlier"), [("ANALYSIS_VERSION", 0), ("feature_names", lambda: ("graph.degree",))]
)
def test_a_training_by_other_code_serves_until_a_worker_has_replaced_it(
    domain, run_jobs, monkeypatch, caplog, name, earlier
):
    def best():
        return suggesting.suggest(domain, Record("new", "Une amphore"), limit=1).suggestions[0]

    with monkeypatch.context() as earlier_code:
        earlier_code.setattr(f"keyco.learning.storage.{name}", earlier)
        outdated = train(domain)
    live_models._slots.clear()
    remove_cache_files(domain.pk)

    for task in tasks.periodic_tasks():
        task()

    assert domain.jobs.get().kind == "train"
    assert (best().label, trainings_started(domain)) == ("Amphore", 1)
    assert "keyco train pottery" in caplog.text

    run_jobs()

    assert domain.trainings.get().stamp != outdated.stamp
    assert (best().label, trainings_started(domain)) == ("Amphore", 1)


def test_a_damaged_training_is_replaced_but_a_sound_or_missing_one_is_left(domain):
    assert trainings_started(domain) == 0
    train(domain)
    assert trainings_started(domain) == 0
    domain.trainings.update(weights=b"PK")
    assert trainings_started(domain) == 1


def test_a_training_that_is_broken_off_leaves_the_last_one(domain):
    def interrupt(done, total):
        raise KeyboardInterrupt

    last = train(domain)
    with pytest.raises(KeyboardInterrupt):
        train(domain, interrupt)
    assert domain.trainings.get().stamp == last.stamp


def test_a_slow_training_does_not_replace_one_that_began_after_a_later_change(domain):
    later = []

    def overtake(done, total):
        if not later:
            make_keyphrase(domain, "Tesson")
            later.append(train(domain))

    train(domain, overtake)

    assert domain.trainings.get().stamp == later[0].stamp


def test_train_replaces_the_training_or_names_the_domains(keyco, domain):
    assert not keyco("train", "pottery").error + keyco("train", "pottery").error
    assert domain.trainings.get().record_count == 4
    assert "pottery" in keyco("train", "potery").error


@pytest.mark.parametrize("method", ["learned", "topiccorank"])
def test_the_order_of_import_makes_no_difference(keyco, dump, method):
    records = [json.loads(line) for line in DEMO.read_text("utf-8").splitlines()]
    records[0]["keyphrases"] = [label.upper() for label in records[0]["keyphrases"]]
    backwards = [each | {"keyphrases": each.get("keyphrases", [])[::-1]} for each in records[::-1]]
    keyco("import_records", "forwards", dump(*records))
    for part in backwards[:50], backwards[50:]:
        keyco("import_records", "backwards", dump(*part))

    one, other = (
        keyco("annotate_batch", slug, dump(*records[-14:]), "--method", method).lines
        for slug in ("forwards", "backwards")
    )

    assert one == other
    assert [each.trainings.get().record_count for each in Domain.objects.all()] == [62, 62]


def test_a_domain_with_only_a_thesaurus_suggests_for_its_first_record(keyco, dump):
    thesaurus = FIXTURES / "information-science/thesaurus.ttl"
    keyco("import_vocabulary", "new", thesaurus, "--language", "en")
    text = {"id": "1", "title": "Query expansion in digital libraries"}
    [line] = keyco("annotate_batch", "new", dump(text), "--limit", "2").lines
    assert {(each["label"], each["kind"]) for each in line["suggestions"]} == {
        ("Query expansion", "assigned"),
        ("Digital libraries", "assigned"),
    }


def test_train_bundled_ranker_writes_a_ranker_that_a_model_can_use(keyco, dump, tmp_path):
    corpus = dump(*DEMO.read_text("utf-8").splitlines()[:8])
    assert not keyco("train_bundled_ranker", corpus, "--output", tmp_path / "ranker.npz").error

    ranker = Ranker()
    with (tmp_path / "ranker.npz").open("rb") as file:
        load(ranker, file)
    model = DomainModel("en", ranker=ranker)
    [best] = suggest(model, Record("new", "Metadata"), limit=1).suggestions
    assert (best.label, 0 < best.score < 1) == ("Metadata", True)
    assert not np.array_equal(ranker.first.mean, DomainModel("en").ranker.first.mean)


def test_train_bundled_ranker_refuses_a_corpus_without_keyphrases(keyco, dump, tmp_path):
    corpus = dump({"id": "1", "title": "Metadata", "language": "en"})
    run = keyco("train_bundled_ranker", corpus, "--output", tmp_path / "ranker.npz")
    assert (str(corpus) in run.error, (tmp_path / "ranker.npz").exists()) == (True, False)


def test_train_tagger_writes_a_tagger_and_stop_words_for_a_new_language(keyco, tmp_path):
    sentence = [("la", "DET"), ("tumba", "NOUN"), ("romana", "ADJ"), ("cae", "VERB")]
    rows = [f"{at}\t{w}\t_\t{tag}\t_\t_\t0\tdep\t_\t_\n" for at, (w, tag) in enumerate(sentence, 1)]
    treebank, folder = tmp_path / "es.conllu", tmp_path / "taggers"
    treebank.write_text("".join([*rows, "\n"] * 5))

    run = keyco("train_tagger", "Spanish", treebank, "--output", folder, "--test", treebank)

    tags = Tagger(TaggerWeights.load(folder / "es.tagger")).tag([word for word, _ in sentence])
    assert tags.tolist() == [Tag.DETERMINER, Tag.NOUN, Tag.ADJECTIVE, Tag.VERB]
    assert ("100.0%" in run.out, (folder / "es.stopwords").read_text()) == (True, "la\n")


@pytest.mark.parametrize(
    ("language", "name", "cause"),
    [("xx", "empty", "choose from"), ("es", "empty", "no sentence"), ("es", "gone", "gone")],
)
def test_train_tagger_names_what_is_wrong(keyco, tmp_path, language, name, cause):
    (tmp_path / "empty").touch()
    assert cause in keyco("train_tagger", language, tmp_path / name, "--output", tmp_path).error
