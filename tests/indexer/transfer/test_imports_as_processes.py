"""Imports that run at once, or are killed, on both databases."""

import sys
import time
from dataclasses import replace

from benchmarks.installation import Visitor
from tests.indexer.processes import exported_ids, held_at_input, records_text
from tests.servers import wait_until

LEASE = 2


def test_imports_that_create_one_domain_all_arrive_unless_their_languages_differ(
    on_each_database, tmp_path
):
    keyco, command = on_each_database, ("import_records", "new")
    with held_at_input(keyco, tmp_path / "c.jsonl", *command) as (english, c):
        with (
            held_at_input(keyco, tmp_path / "a.jsonl", *command) as (first, a),
            held_at_input(keyco, tmp_path / "b.jsonl", *command) as (second, b),
        ):
            a.write(records_text("a", 60, indexed=True).encode())
            b.write(records_text("b", 60, indexed=True).encode())
        assert (first.wait(), second.wait()) == (0, 0)
        c.write(b'{"id": "c", "title": "Roman pottery", "language": "en"}')
    assert english.wait() == 1
    assert "the language of new is fr, not en" in keyco.log.read_text()
    assert exported_ids(keyco, "new") == {f"{name}{n}" for name in "ab" for n in range(60)}
    query = (
        "from indexer.models import Domain; new = Domain.objects.get(slug='new'); "
        "print(new.keyphrases.count(), new.trainings.get().record_count, new.importing)"
    )
    assert keyco.run("shell", "-v0", "-c", query).stdout == "7 120 False\n"


def test_two_vocabularies_that_create_one_domain_both_arrive(on_each_database, thesaurus, tmp_path):
    keyco, command = on_each_database, ("import_vocabulary", "new")
    with (
        held_at_input(keyco, tmp_path / "a.ttl", *command) as (first, a),
        held_at_input(keyco, tmp_path / "b.ttl", *command) as (second, b),
    ):
        a.write(thesaurus(a="Amphore", v="Vase").read_bytes())
        b.write(thesaurus(b="Bol", v="Vase").read_bytes())
    assert (first.wait(), second.wait()) == (0, 0)
    export = keyco.run("export_vocabulary", "new", "--format", "skos-turtle").stdout
    assert [export.count(f'"{label}"') for label in ("Amphore", "Bol", "Vase")] == [1, 1, 1]


def test_an_import_keeps_its_lease_while_it_lives_and_counts_soon_after_a_kill(
    on_each_database, tmp_path
):
    keyco = on_each_database
    keyco.settings = {**keyco.settings, "KEYCO_LEASE_SECONDS": str(LEASE)}
    server = keyco.serve("--no-worker")
    admin = Visitor(server.url).join(server.first_admin_link)

    def suggested():
        return "Poterie" in admin.post("/d/d/paste/preview/", title="Une amphore antique").text

    records = tmp_path / "new.jsonl"
    records.write_text(records_text("new", 70, indexed=True).replace("Amphore", "Poterie"))
    endless_training = (
        "import time, keyco.learning.training as training; from indexer.cli import main; "
        "training.train = lambda *_, **__: (print(flush=True), time.sleep(600)); main()"
    )
    slow = replace(keyco, program=(sys.executable, "-c", endless_training))
    process = slow.start("import_records", "d", records)
    assert process.stdout.readline()
    time.sleep(1.5 * LEASE)
    assert not suggested()

    process.kill()

    wait_until(suggested, 5 * LEASE)
