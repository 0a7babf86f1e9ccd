"""The extra `encoder` is optional. Its own tests are in `tests/indexer/encoders`."""

import sys

import pytest

from indexer.models import Role
from keyco.text import encoder
from tests.indexer.desk import Desk, listed

MISSING = "an encoder needs the package torch: install keyco with its extra `encoder`"


@pytest.fixture
def without_torch(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.setattr(encoder, "_loader", encoder._loader.__wrapped__)


@pytest.mark.usefixtures("without_torch")
def test_an_encoder_is_refused_in_one_line_without_its_packages(keyco, domain):
    assert keyco("train", "pottery", "--encoder", "some/model").error == MISSING
    domain.refresh_from_db()
    assert domain.encoder == ""


@pytest.mark.usefixtures("without_torch")
def test_a_domain_that_has_one_is_trained_and_indexed_without_it(keyco, domain, caplog):
    domain.encoder = "some/model"
    domain.save(update_fields=["encoder"])
    assert not keyco("train", "pottery").error
    assert f"pottery goes on without its encoder: {MISSING}" in caplog.messages
    assert "Amphore" in listed(Desk(domain, "ada").open("p1"), "assigned")


def test_a_manager_sees_the_encoder_but_cannot_change_it(domain):
    desk = Desk(domain, "ada", Role.MANAGER)
    assert "Only an admin can change that." in desk.get("domain_settings").text
    assert desk.post("set_encoder", encoder="some/model").status_code == 403
    form = {"name": "P", "topic_lambda": 0, "keyphrase_lambda": 0, "encoder": "some/model"}
    desk.client.post(desk.url("domain_settings"), form)
    domain.refresh_from_db()
    assert (domain.name, domain.encoder, domain.jobs.count()) == ("P", "", 0)


def test_a_domain_without_an_encoder_imports_none_of_its_packages(stocked):
    stocked.settings = {"PYTHONPROFILEIMPORTTIME": "1"}
    imported = stocked.run("train", "d").stderr
    assert "keyco.text.encoder" in imported
    assert not [name for name in ("torch", "transformers", "huggingface") if f" {name}" in imported]
