"""Real processes: the first start, the embedded worker, and several machines."""

import json
import re
from urllib.parse import urlsplit

import psycopg
import pytest

from benchmarks.installation import Installation, Visitor, draft_path
from tests.indexer.processes import write_records
from tests.servers import wait_until


def test_a_first_start_is_closed_until_its_link_is_used_and_then_runs_jobs(installation):
    server = installation.serve()
    assert urlsplit(server.url).hostname == "127.0.0.1"
    visitor = Visitor(server.url)
    assert visitor.get("/").location == "/login/?next=/"
    assert "URLconf" not in visitor.get("/nowhere/").text
    visitor.join(server.first_admin_link)
    visitor.post("/domains/new/", name="Fouilles", slug="fouilles", language="fr")
    job = visitor.post("/d/fouilles/export/records/", format="jsonl").location
    wait_until(lambda: "Download" in visitor.get(job).text)

    server.process.kill()
    # The worker shares the server's output, which ends only when it has gone too.
    server.process.communicate(timeout=60)
    assert server.first_admin_link.split("=")[1] not in installation.log.read_text()


def test_createsuperuser_works_first_and_a_site_behind_https_knows_it(installation):
    installation.settings = {"KEYCO_PUBLIC_URL": "https://keyco.example.org"}
    installation.run(
        "createsuperuser", "--noinput", "--username", "ada", "--email", "a@example.org"
    )
    server = installation.serve("--no-worker")
    assert not server.first_admin_link
    visitor, proxied = Visitor(server.url), {"Host": "keyco.example.org"}
    assert visitor.send("GET", "/login/", headers=proxied).status == 200
    assert visitor.cookies["csrftoken"]["secure"]
    plain = visitor.send("GET", "/login/", headers={**proxied, "X-Forwarded-Proto": "http"})
    assert plain.location == "https://keyco.example.org/login/"
    visitor.send("GET", "/health", headers={"X-Forwarded-For": "192.0.2.7"})
    assert "192.0.2.7 GET /health 200" in installation.log.read_text()

    port = urlsplit(server.url).port
    second = installation.run("serve", "--port", str(port), check=False)
    assert second.stderr.count("\n") == 1
    assert f"127.0.0.1:{port}: Address already in use" in second.stderr


@pytest.fixture
def machines(tmp_path, postgresql_url, redis_url):
    """Three data folders that share a database, a queue and a key, and one trained domain."""
    settings = {
        "DATABASE_URL": postgresql_url,
        "KEYCO_QUEUE_URL": redis_url,
        "KEYCO_SECRET_KEY": "the same on every machine",
        "KEYCO_LEASE_SECONDS": "3",
    }
    with (
        Installation(tmp_path / "a", settings) as a,
        Installation(tmp_path / "b", settings) as b,
        Installation(tmp_path / "c", settings) as c,
    ):
        indexed = write_records(tmp_path / "indexed.jsonl", 14, indexed=True)
        pending = write_records(tmp_path / "pending.jsonl", 1, indexed=False)
        a.run("import_records", "fouilles", indexed, pending)
        yield a, b, c


def test_a_review_on_one_server_changes_the_next_suggestion_on_the_other(machines):
    first, second = (machine.serve("--no-worker") for machine in machines[:2])
    here = Visitor(first.url).join(first.first_admin_link)
    there = Visitor(second.url, here.cookies)
    text = {"title": "Une amphore antique", "abstract": "La fouille a livré une amphore."}
    before = there.post("/d/fouilles/paste/preview/", **text)
    assert "Amphore" in before.text
    assert "Commerce maritime" not in before.text

    draft = draft_path(here.open_next_record("fouilles"))
    for label in "Amphore", "Commerce maritime":
        here.post(f"{draft}choose/", label=label, verdict="accepted")
    assert here.post(f"{draft}finish/").status == 302
    assert "Commerce maritime" in there.post("/d/fouilles/paste/preview/", **text).text


def test_a_server_has_a_child_build_what_another_machine_has_trained(machines, tmp_path):
    importer, machine, _ = machines
    server = machine.serve("--no-worker")
    visitor = Visitor(server.url).join(server.first_admin_link)
    importer.run(
        "import_records", "fouilles", write_records(tmp_path / "a.jsonl", 210, indexed=True)
    )

    wait_until(lambda: "The new model of fouilles is in use" in machine.log.read_text())

    [here], [there] = ((each.home / "cache").glob("*.npz") for each in (machine, importer))
    assert here.name == there.name
    assert "Amphore" in visitor.post("/d/fouilles/paste/preview/", title="Une amphore").text
    assert not re.search("WARNING|Error|Traceback", machine.log.read_text())


def test_every_record_is_annotated_once_though_a_worker_is_killed(
    machines, postgresql_url, tmp_path
):
    doomed, survivor, client = machines
    records = write_records(tmp_path / "new.jsonl", 1100, indexed=False)
    batch = client.start(
        "annotate_batch", "fouilles", records, "--queue", "--output", tmp_path / "out"
    )
    with psycopg.connect(postgresql_url, autocommit=True) as database:

        def jobs(status):
            return database.execute(
                "SELECT id FROM indexer_job WHERE status = %s", [status]
            ).fetchall()

        wait_until(lambda: jobs("queued"))
        with database.transaction():
            # The worker can claim a chunk but not read the model, so it dies holding one.
            database.execute("LOCK TABLE indexer_training")
            worker = doomed.start("worker")
            [(abandoned,)] = wait_until(lambda: jobs("running"))
            worker.kill()
            worker.wait()
    survivor.start("worker")
    assert batch.wait(timeout=120) == 0
    assert f"annotate_chunk {abandoned} lost its worker" in survivor.log.read_text()
    assert "The queue" not in survivor.log.read_text() + client.log.read_text()
    lines = (tmp_path / "out").read_text()
    assert [json.loads(line)["id"] for line in lines.splitlines()] == [
        f"new{n}" for n in range(1100)
    ]
    assert lines == client.run("annotate_batch", "fouilles", records).stdout
