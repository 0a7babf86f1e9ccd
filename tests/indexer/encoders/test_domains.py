"""A domain with an encoder, through its commands and pages."""

import io
import json
import shutil
from dataclasses import asdict

import pytest
from django.db import connection

from indexer.models import EncoderTraining, Job, Role, StoredLabelVectors
from indexer.services.jobs.files import outputs, read_file
from indexer.services.jobs.scheduling import start_job
from indexer.services.suggestions import live_encoders, live_models, suggesting
from indexer.services.suggestions.annotating import Request
from indexer.services.suggestions.encoder_training import embed_new_labels
from keyco import Record
from keyco.text.encoder import Encoder
from tests.indexer.desk import Desk, listed
from tests.indexer.factories import make_domain, make_keyphrase, make_record

LABELS = ["Amphore", "Commerce", "Gaule", "Céramique", "Four", "Vin", "Sépulture", "Âge du Fer"]
KILNS = "The kilns of a village"


@pytest.fixture
def trained(keyco, domain, folder):
    assert not keyco("train", "pottery", "--encoder", folder).error
    domain.refresh_from_db()
    return domain


@pytest.fixture
def listed_only(db):
    domain = make_domain("d")
    for label in LABELS:
        make_keyphrase(domain, label)
    return domain


def assigned(domain, title=KILNS):
    domain.refresh_from_db()
    found = suggesting.suggest(domain, Record("new", title, "", "en"), limit=99).suggestions
    return [each.label for each in found if each.keyphrase]


def test_a_domain_remembers_its_encoder_until_it_is_given_none(
    keyco, listed_only, folder, dump, monkeypatch, restart
):
    batch = dump(new={"title": KILNS, "language": "en"})

    def first_assigned():
        [line] = keyco("annotate_batch", "d", batch).lines
        return [each["label"] for each in line["suggestions"] if each["kind"] == "assigned"][:1]

    assert first_assigned() == []
    monkeypatch.chdir(folder.parent)
    keyco("train", "d", "--encoder", folder.name)
    monkeypatch.chdir("/")
    restart()
    keyco("train", "d")
    assert first_assigned() == assigned(listed_only)[:1] == ["Four"]

    keyco("train", "d", "--encoder", "none")

    assert first_assigned() == assigned(listed_only) == []
    assert not StoredLabelVectors.objects.exists()


def test_an_encoder_that_cannot_be_loaded_is_refused_and_the_old_one_stays(keyco, trained, folder):
    before = assigned(trained)
    error = keyco("train", "pottery", "--encoder", "/absent").error
    assert error == "the encoder /absent cannot be used: there is no such folder"
    assert (assigned(trained), trained.encoder) == (before, str(folder))


def test_a_ranker_that_is_up_to_date_is_kept_and_any_other_is_fitted_again(keyco, trained, folder):
    first = trained.trainings.get().stamp
    keyco("train", "pottery", "--encoder", folder)
    assert trained.trainings.get().stamp == first
    make_record(trained, "i5", "Une épave", "", ["Épave"])
    keyco("train", "pottery", "--encoder", folder)
    assert trained.trainings.get().record_count == 5


def test_each_label_is_embedded_once(keyco, domain, folder, encoded, restart, dump):
    keyco("train", "pottery", "--encoder", folder)
    restart()
    keyco("import_records", "pottery", dump(more=["Épave", "Vin"]))
    restart()
    assert "Épave" in assigned(domain, "A shipwreck")
    assert [encoded.count(label) for label in [*LABELS, "Épave"]] == [1] * 9


def test_a_new_label_is_embedded_by_a_job(keyco, listed_only, folder, run_jobs, encoded):
    keyco("train", "d", "--encoder", folder)
    embed_new_labels()
    make_keyphrase(listed_only, "Épave")
    assert "Épave" not in [*assigned(listed_only, "A shipwreck"), *encoded]

    embed_new_labels()
    embed_new_labels()
    run_jobs()
    embed_new_labels()

    assert list(Job.objects.values_list("kind", "result")) == [("embed", {"labels": 1})]
    assert assigned(listed_only, "A shipwreck")[0] == "Épave"


def test_training_erases_the_vector_of_a_label_that_is_gone(keyco, trained):
    trained.keyphrases.filter(label="Vin").update(label="Vins", key="vins")
    keyco("train", "pottery")
    assert sum(len(row.keys) for row in StoredLabelVectors.objects.all()) == 8 * len(LABELS)


def test_nothing_is_encoded_under_the_models_lock_or_in_a_transaction(
    keyco, domain, folder, monkeypatch, run_jobs
):
    outside, states, encode = len(connection.atomic_blocks), [], Encoder.encode

    def watching(self, texts):
        slot = live_models._slots.get(domain.pk)
        states.append((bool(slot and slot.lock._is_owned()), len(connection.atomic_blocks)))
        return encode(self, texts)

    monkeypatch.setattr(Encoder, "encode", watching)
    keyco("train", "pottery", "--encoder", folder)
    before = len(states)
    assigned(domain)
    Desk(domain, "ada").index("p1", "Épave")
    embed_new_labels()
    run_jobs()

    assert len(states) > before + 2
    assert not [state for state in states if state[0] or state[1] > outside]


def test_the_next_record_is_encoded_while_the_indexer_works(trained, encoded):
    desk = Desk(trained, "ada")
    desk.post("start")
    live_encoders._background.submit(int).result()
    assert "Une épave à Marseille" in encoded
    assert "La céramique sigillée" not in encoded

    desk.choose("Amphore")
    desk.finish()

    assert encoded.count("Une épave à Marseille") == 1


def test_the_review_page_says_which_phrase_a_keyphrase_is_close_to(trained):
    make_record(trained, "en", KILNS, "We have found two kilns in the fields of the village.")
    page = Desk(trained, "ada").open("en")
    assert listed(page, "assigned")[0] == "Four"
    assert "Close in meaning to" in page.text
    assert "<q>kilns</q>" in page.text


def test_a_model_that_is_gone_is_one_line_and_indexing_goes_on(
    keyco, trained, folder, restart, caplog, dump
):
    shutil.rmtree(folder)
    restart()
    desk = Desk(trained, "ada", Role.MANAGER)

    assert "Amphore" in listed(desk.open("p1"), "assigned")
    desk.index("p1", "Amphore")
    assert keyco("annotate_batch", "pottery", dump(new={})).lines
    assert not keyco("import_records", "pottery", dump(more=["Vin"])).error

    line = f"the encoder {folder} cannot be used: there is no such folder"
    warnings = [each.getMessage() for each in caplog.records if each.levelname == "WARNING"]
    assert warnings == [f"pottery goes on without its encoder: {line}"]
    assert line in desk.get("domain_settings").text


def test_a_model_that_is_back_is_used_again(keyco, listed_only, folder, restart, monkeypatch):
    keyco("train", "d", "--encoder", folder)
    restart()
    elsewhere = folder.rename(folder.with_name("elsewhere"))
    assert assigned(listed_only) == []
    elsewhere.rename(folder)
    monkeypatch.setattr(live_encoders, "RETRY_SECONDS", 0)
    assert (assigned(listed_only)[0], live_encoders.fault_of(listed_only)) == ("Four", "")


def test_another_model_in_the_folder_is_never_compared_with_the_old_vectors(
    keyco, listed_only, folder, restart, save_encoder
):
    keyco("train", "d", "--encoder", folder)
    save_encoder(folder, seed=1)
    restart()
    assert assigned(listed_only) == []
    assert "run `keyco train d`" in live_encoders.fault_of(listed_only)

    keyco("train", "d")

    assert assigned(listed_only)[0] == "Four"


def test_an_admin_sets_the_encoder_and_takes_it_away(listed_only, folder, run_jobs):
    desk = Desk(listed_only, "root")
    desk.user.is_superuser = True
    desk.user.save()

    desk.post("set_encoder", encoder=f" {folder} ")
    run_jobs()
    assert assigned(listed_only)[0] == "Four"
    assert f'value="{folder}"' in desk.get("domain_settings").text

    desk.post("set_encoder", encoder="/absent")
    run_jobs()
    assert "there is no such folder" in desk.get("job", Job.objects.latest("pk").pk).text

    desk.post("set_encoder", encoder="")
    run_jobs()
    assert (assigned(listed_only), EncoderTraining.objects.count()) == ([], 0)


def test_the_processes_of_a_batch_give_the_same_suggestions(keyco, trained, dump):
    batch = dump(**{f"n{at}": {"title": f"{at} kilns", "language": "en"} for at in range(60)})
    alone = keyco("annotate_batch", "pottery", batch).lines
    assert keyco("annotate_batch", "pottery", batch, "--jobs", 2).lines == alone
    assert "Four" in [each["label"] for each in alone[-1]["suggestions"]]


def test_a_worker_uses_the_encoder_for_its_chunk_of_a_batch(keyco, listed_only, folder, run_jobs):
    keyco("train", "d", "--encoder", folder)
    records = io.BytesIO(json.dumps([Record("new", KILNS, "", "en").as_json()]).encode())
    job = start_job("annotate_chunk", listed_only, None, asdict(Request()), {"records": records})
    run_jobs()
    job.refresh_from_db()
    assert b'"Four"' in b"".join(read_file(outputs(job).get()))
