"""What `export_records --undelivered` and `--since` hold, and the Export page's deliveries."""

import gzip
import io
import json
import zipfile
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from indexer.models import Delivery, DeliveryPart, Job
from indexer.services.records.editing import delete_record
from indexer.services.records.writing import replace_uses
from indexer.services.transfer import deliveries, export_jobs
from indexer.services.vocabulary import curating
from indexer.services.vocabulary.decisions import withdraw
from keyco.formats import RECORD_FORMATS
from tests import marc
from tests.indexer.factories import make_automatic, make_domain, make_record
from tests.indexer.forms import forms_on
from tests.indexer.state import keyphrase, url

pytestmark = pytest.mark.usefixtures("untrained")


@pytest.fixture(autouse=True)
def imported(untrained, domain, keyco, dump):
    records = dump(a=["Vase", "Four"], b=["Vase"], c=["Pot"], p=[], q=[])
    assert not keyco("import_records", "d", records).error


@pytest.fixture
def delivered(keyco):
    """Return a function that delivers, and gives each record's keyphrases."""

    def deliver(*options):
        lines = keyco("export_records", "d", "--undelivered", *options).lines
        return {line["id"]: line["keyphrases"] for line in lines}

    return deliver


def downloaded(client, number):
    return b"".join(client.get(url("delivery", number)).streaming_content)


def test_an_import_is_no_change_and_nothing_to_deliver_is_no_delivery(delivered, keyco, dump):
    # It also tips the spelling of a keyphrase that other records carry.
    keyco("import_records", "d", dump(a=["Four"], x=["POT"], y=["POT"], p=["Lampe"]))
    assert keyphrase("POT")
    assert delivered() == {}
    assert not Delivery.objects.exists()


def test_a_review_is_delivered_once_and_its_undo_clears_it(delivered, anne):
    anne.index("p", "Vase")
    assert [delivered(), delivered()] == [{"p": ["Vase"]}, {}]
    anne.undo()
    assert [delivered(), delivered()] == [{"p": []}, {}]


@pytest.mark.parametrize(
    ("decide", "changed", "withdrawn"),
    [
        (
            lambda: curating.merge(keyphrase("Pot"), keyphrase("Vase")),
            {"c": ["Vase"]},
            {"c": ["Pot"]},
        ),
        (
            lambda: curating.rename(keyphrase("Vase"), "Urne"),
            {"a": ["Urne", "Four"], "b": ["Urne"]},
            {"a": ["Vase", "Four"], "b": ["Vase"]},
        ),
        (lambda: curating.add_synonym(keyphrase("Vase"), "Urne"), {}, {}),
        (lambda: curating.deprecate(keyphrase("Pot"), keyphrase("Vase")), {}, {}),
    ],
)
def test_a_decision_and_its_withdrawal_deliver_what_they_change(
    delivered, domain, decide, changed, withdrawn
):
    decide()
    assert delivered() == changed
    withdraw(domain.decisions.get())
    assert delivered() == withdrawn


def test_an_edition_delivers_only_the_records_that_it_changes(delivered, keyco, thesaurus):
    keyco("import_vocabulary", "d", thesaurus(f="Four", p="Pot", x="Lampe"))
    assert delivered() == {"a": ["Vase", "Four"], "c": ["Pot"]}
    keyco(
        "import_vocabulary", "d", thesaurus(f='Four; skos:altLabel "Kiln"@fr', p="Jarre", x="Lux")
    )
    assert delivered() == {"c": ["Jarre"]}


def test_a_merge_or_a_rename_also_changes_records_that_arrive_later(delivered, keyco, dump):
    curating.merge(keyphrase("Pot"), keyphrase("Vase"))
    curating.rename(keyphrase("Four"), "Fourneau")
    delivered()
    keyco("import_records", "d", dump(c=["Pot"], w=["Pot"], x=["Four"], y=["Vase", "Fourneau"]))
    assert delivered() == {"w": ["Vase"], "x": ["Fourneau"]}


def test_an_import_leaves_a_change_undelivered(delivered, keyco, dump, anne):
    anne.index("p", "Vase")
    keyco("import_records", "d", dump(p=["Pot"]))
    assert delivered() == {"p": ["Vase"]}


def test_undoing_an_import_is_delivered_where_keyco_may_have_given_it_out(delivered, keyco, dump):
    keyco("import_records", "d", dump(b=["Lampe"], c=["Mur"]))
    curating.rename(keyphrase("Lampe"), "Lanterne")
    assert delivered() == {"b": ["Lanterne"]}
    keyco("undo_import", "d")
    assert delivered() == {"b": ["Vase"]}


def test_undoing_an_import_keeps_a_record_until_the_catalogue_is_corrected(
    delivered, keyco, anne, domain
):
    anne.index("p", "Vase")
    delivered()
    anne.undo()
    assert "1 kept" in keyco("undo_import", "d").out
    assert delivered() == {"p": []}
    assert "1 removed" in keyco("undo_import", "d", 1).out
    assert not domain.records.exists()


@pytest.mark.parametrize("imported_again", [False, True])
def test_a_marc_record_loses_the_headings_that_were_taken_back(
    keyco, anne, tmp_path, imported_again
):
    path, catalogued = tmp_path / "m.mrc", ["600 10$aDavis, Miles.", "653   $aFour"]
    path.write_bytes(marc.record("marc21", "m", *catalogued))
    keyco("import_records", "d", path, "--pending")
    anne.index("m", "Vase", "Four")
    keyco("export_records", "d", "--undelivered", "--format", "marc21", "--output", path)
    assert any("Vase" in line for line in marc.lines(path.read_bytes(), "6")["m"])
    if imported_again:
        keyco("import_records", "d", path)
    anne.undo()
    keyco("export_records", "d", "--undelivered", "--format", "marc21", "--output", path)
    assert marc.lines(path.read_bytes(), "6") == {"m": catalogued}


def test_what_a_filter_leaves_out_stays_undelivered(delivered, anne, domain):
    anne.index("p", "Vase")
    make_automatic(domain, "q", ["Four"])
    assert delivered("--since", "2999-01-01") == {}
    assert delivered("--status", "automatic") == {"q": ["Four"]}
    assert delivered() == {"p": ["Vase"]}


def test_a_refused_record_stays_undelivered(delivered, keyco, anne, tmp_path):
    anne.index("p", "Vase; pot")
    anne.index("q", "Vase")
    run = keyco("export_records", "d", "--undelivered", "--output", tmp_path / "out.zip")
    assert "record p: the keyphrase" in run.err
    assert zipfile.ZipFile(tmp_path / "out.zip").read("ref").startswith(b"q")
    assert list(Delivery.objects.get().records.values_list("identifier", flat=True)) == ["q"]
    assert (
        "no record can be" in keyco("export_records", "d", "--undelivered", "--format", "tei").error
    )
    assert delivered() == {"p": ["Vase; pot"]}


def test_nothing_to_deliver_leaves_an_earlier_file(keyco, anne, tmp_path):
    anne.index("p", "Vase")
    for _ in range(2):
        assert not keyco(
            "export_records", "d", "--undelivered", "--output", tmp_path / "o.csv"
        ).error
        assert "Vase" in (tmp_path / "o.csv").read_text()


@pytest.fixture
def outbox(keyco, tmp_path):
    """Return a function that delivers to one file, and gives the ids that the file then holds."""

    def deliver(*options):
        path = tmp_path / "day.jsonl"
        keyco("export_records", "d", "--undelivered", "--output", path, *options)
        return {json.loads(line)["id"] for line in path.read_text().splitlines()}

    return deliver


def test_a_delivery_repeats_the_uncollected_one_that_it_replaces(outbox, anne, tmp_path):
    anne.index("p", "Vase")
    assert outbox() == {"p"}
    anne.index("q", "Pot")
    assert outbox() == {"p", "q"}
    anne.index("c", "Four")
    assert outbox() == outbox() == {"p", "q", "c"}
    assert Delivery.objects.count() == 3
    (tmp_path / "day.jsonl").unlink()
    anne.index("q", "Four")
    assert outbox() == {"q"}


@pytest.mark.parametrize("mishap", ["kill", "filter", "deletion"])
def test_no_mishap_loses_the_records_of_a_replaced_file(outbox, anne, domain, monkeypatch, mishap):
    anne.index("p", "Vase")
    anne.index("c", "Four")
    outbox()
    make_automatic(domain, "q", ["Vase"])
    if mishap == "kill":
        with monkeypatch.context() as killed:
            killed.setattr(deliveries, "_record_as_delivered", lambda *_: 1 / 0)
            with pytest.raises(ZeroDivisionError):
                outbox()
    elif mishap == "filter":
        assert outbox("--status", "automatic") == {"q"}
    else:
        delete_record(domain.records.get(identifier="c"))
    assert outbox() - {"c"} == {"p", "q"}


def test_a_delivery_does_not_replace_another_domains(outbox, keyco, anne, tmp_path):
    anne.index("p", "Vase")
    outbox()
    make_automatic(make_record(make_domain("other"), "x").domain, "x", ["Vase"])
    run = keyco("export_records", "other", "--undelivered", "--output", tmp_path / "day.jsonl")
    assert "is a delivery of d" in run.error
    assert outbox() == {"p"}


@pytest.mark.parametrize("format", [name for name, each in RECORD_FORMATS.items() if each.writable])
def test_nothing_to_deliver_gives_a_new_file_without_records(keyco, tmp_path, format):
    run = keyco(
        "export_records", "d", "--undelivered", "--format", format, "--output", tmp_path / "o"
    )
    assert not run.error
    assert b"Notice" not in (tmp_path / "o").read_bytes()


def test_a_file_that_cannot_be_written_is_no_delivery(delivered, keyco, anne, tmp_path):
    anne.index("p", "Vase")
    for path in (tmp_path / "absent" / "out.jsonl", "/dev/full"):
        assert keyco(
            "export_records", "d", "--undelivered", "--format", "csv", "--output", path
        ).error
    assert not Delivery.objects.exists()
    assert delivered() == {"p": ["Vase"]}


def test_a_change_during_a_delivery_is_in_the_next_even_if_the_clock_went_back(
    delivered, anne, domain, monkeypatch
):
    anne.index("p", "Vase")
    earlier = timezone.now() - timedelta(hours=1)
    monkeypatch.setattr(timezone, "now", lambda: earlier)
    order = deliveries.DeliveryOptions("jsonl", ".jsonl")
    record = domain.records.get(identifier="p")
    deliveries.deliver(domain, order, hand_over=lambda *_: replace_uses(record, []))
    assert delivered() == {"p": []}


def test_since_gives_later_changes_and_delivers_none(keyco, delivered, anne, monkeypatch, settings):
    settings.TIME_ZONE = "Europe/Paris"
    for identifier, hour in (("p", 8), ("q", 10)):
        monkeypatch.setattr(timezone, "now", lambda h=hour: datetime(2020, 7, 1, h, tzinfo=UTC))
        anne.index(identifier, "Vase")
    found = {
        time: [line["id"] for line in keyco("export_records", "d", "--since", time).lines]
        for time in ("2020-07-01 10:00", "2020-07-01 10:01", "2020-07-01T10:01Z")
    }
    assert list(found.values()) == [["p", "q"], ["q"], []]
    assert "is no time" in keyco("export_records", "d", "--since", "").error
    assert delivered().keys() == {"p", "q"}


def test_the_page_gives_a_commands_delivery_again_byte_for_byte(
    keyco, anne, as_manager, tmp_path, monkeypatch
):
    monkeypatch.setattr(deliveries, "PART_BYTES", 50)
    anne.index("p", "Vase")
    keyco("export_records", "d", "--undelivered", "--output", path := tmp_path / "out.csv.gz")
    curating.rename(keyphrase("Vase"), "Urne")
    assert "d-delivery-00001.csv.gz" in as_manager.get(url("export")).text
    assert downloaded(as_manager, 1) == path.read_bytes()
    assert b"Vase" in gzip.decompress(path.read_bytes())


def test_the_page_makes_one_delivery_for_a_double_click(anne, as_manager, run_jobs):
    anne.index("p", "Vase")
    page = as_manager.get(url("export"))
    assert "1 record is undelivered" in page.text
    [form] = forms_on(page, url("deliver"))
    first, second = (as_manager.post(form.action, form.values).url for _ in range(2))
    run_jobs()
    assert first == second
    assert "Delivery 1 holds 1 record." in as_manager.get(first).text
    assert json.loads(downloaded(as_manager, 1))["keyphrases"] == ["Vase"]
    assert "There is nothing to deliver" in as_manager.get(url("export")).text


def test_a_job_that_is_run_again_makes_no_second_delivery(anne, finish):
    anne.index("p", "Vase")
    finish(url("deliver"), format="csv")
    anne.index("q", "Vase")
    export_jobs.run_delivery(Job.objects.get(kind="deliver"), lambda *_: None)
    assert list(Delivery.objects.values_list("number", "count", "username")) == [(1, 1, "manager")]


def test_deleting_a_record_erases_the_files_that_hold_it(delivered, anne, as_manager, domain):
    namesake = make_record(make_domain("other"), "p", keyphrases=["Vase"])
    deliveries.deliver(namesake.domain, deliveries.DeliveryOptions("csv", ".csv"))
    anne.index("p", "Vase")
    anne.index("q", "Vase")
    delivered()
    anne.index("q", "Four")
    delivered()

    delete_record(domain.records.get(identifier="p"))

    kept = DeliveryPart.objects.values_list("delivery__domain__slug", "delivery__number")
    assert set(kept) == {("other", 1), ("d", 2)}
    assert "That file was erased" in as_manager.get(url("delivery", 1), follow=True).text
    others = as_manager.get(url("records"), {"delivery": 1}).context["records"]
    assert [record.identifier for record in others] == ["q"]


def test_a_record_that_is_deleted_during_a_delivery_is_not_kept_in_it(anne, domain):
    anne.index("p", "Vase")
    record = domain.records.get(identifier="p")
    order = deliveries.DeliveryOptions("csv", ".csv")
    deliveries.deliver(domain, order, progress=lambda *_: delete_record(record))
    assert Delivery.objects.get().erased
    assert not DeliveryPart.objects.exists()


def test_a_search_exports_the_records_that_it_showed(as_manager, run_jobs, anne, delivered):
    [form] = forms_on(as_manager.get(url("records"), {"keyphrase": "vase"}), url("export_search"))
    job_page = as_manager.post(form.action, form.values).url
    anne.index("p", "Vase")
    run_jobs()
    [file] = as_manager.get(job_page).context["outputs"]
    response = as_manager.get(url("job_file", file.job_id, file.pk))
    lines = io.BytesIO(b"".join(response.streaming_content))
    assert [json.loads(line)["id"] for line in lines] == ["a", "b"]

    again = as_manager.post(form.action, form.values, follow=True)
    assert "It now finds 3 records" in again.text
    assert again.context["form"].cleaned_data["keyphrase"] == "vase"
    assert Job.objects.filter(kind="export").count() == 1
    assert delivered() == {"p": ["Vase"]}
