"""Write `frozen.tar.xz` with release 1. It ran once: the archive is never written again.

    PYTHONPATH=CHECKOUT python write.py OUTPUT

CHECKOUT is a checkout of cfbd210, whose modules this script imports. The records and thesauri,
here and in that commit's demo, are model-written and model-labelled. The archive holds:

    home/            the data folder
    backup.keyco     what `backup` wrote
    postgresql.sql   pg_dump of a database into which release 1 restored that backup
    answers/         what release 1 exported and suggested
    inputs/          the files that it imported
    token            the indexer's API token
"""

# Django must be set up before its models are imported, and some modules are release 1's alone.
# ruff: noqa: E402, I001

import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from datetime import timedelta
from pathlib import Path

import django

OUTPUT = Path(sys.argv[1]).absolute()
FOLDER = Path(tempfile.mkdtemp())
shutil.copytree(Path(__file__).parent / "inputs", FOLDER / "inputs")
os.chdir(FOLDER)
os.environ.pop("DATABASE_URL", None)
os.environ.update(KEYCO_HOME="home", DJANGO_SETTINGS_MODULE="indexer.settings", TZ="UTC")
django.setup()

from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import setup_test_environment

from benchmarks.installation import Installation
from indexer.models import Domain, Role
from indexer.services import claims, curating
from indexer.services.access import set_role
from indexer.services.job_queue import run_waiting_jobs
from tests import servers
from tests.indexer.workbench.desk import Desk

PASSWORD = "a password of release 1"
BUILDINGS = "https://example.org/buildings/"
INPUTS = FOLDER / "inputs"
EXPORTS = {
    "libraries": ("jsonl", "csv", "marc21"),
    "fouilles": ("jsonl", "tei", "unimarc"),
}
keyco = Installation(FOLDER / "home").run


def import_files():
    demo = settings.ASSETS / "fixtures/information-science"
    shutil.copy(demo / "records.jsonl", INPUTS)
    first = (demo / "thesaurus.ttl").read_text()
    # The second edition drops a concept, renames one, and deprecates one for a successor.
    second = re.sub(r"(?ms)^:log-analysis a .*?\n\n", "", first)
    second = second.replace('"Electronic books"', '"E-books"')
    second += ":interviews owl:deprecated true ; dct:isReplacedBy :user-studies .\n"
    (INPUTS / "first.ttl").write_text(first)
    (INPUTS / "second.ttl").write_text(second)
    for name in "first.ttl", "buildings.ttl", "labels.txt":
        keyco("import_vocabulary", "libraries", INPUTS / name, "--language", "en")
    for name in "records.jsonl", "uris.jsonl", "marc21.xml":
        keyco("import_records", "libraries", INPUTS / name)
    keyco("import_vocabulary", "libraries", INPUTS / "second.ttl")
    keyco("import_vocabulary", "fouilles", INPUTS / "descripteurs.txt", "--language", "fr")
    keyco("import_records", "fouilles", INPUTS / "tei.xml")


def import_in_the_browser(manager):
    with (INPUTS / "table.csv").open("rb") as file:
        manager.post("upload_records", uploads=file)
    run_waiting_jobs()
    preview = manager.domain.jobs.latest("id")
    manager.post("confirm_import", preview.pk, **preview.result["preview"]["mapping"])
    run_waiting_jobs()


def review(manager, indexer, token):
    indexer.index("seeds", "Public libraries", "Seed libraries", "Tool lendng")
    # Its earlier keyphrases, which an undo puts back, are merged and renamed afterwards.
    indexer.open("corrected")
    for label in "Quiet zones", "Bookmobiles":
        indexer.choose(label, "rejected", keyphrase=keyphrase(label).pk)
    indexer.choose("Acoustics")
    indexer.finish()
    manager.index("marc-2", "Acoustics")
    manager.index("undone", "Flood protection")
    manager.undo()
    document = {
        "text": "A makerspace for schools\nSchool libraries open makerspaces with scanners.",
        "subjects": [{"uri": BUILDINGS + "makerspaces"}],
    }
    indexer.client.post(
        "/v1/projects/libraries/learn",
        [document],
        content_type="application/json",
        headers={"Authorization": f"Bearer {token}"},
    )
    indexer.post("skip", indexer.open("skipped").context["record"].pk)
    # So that the claim still holds when the tests run.
    claims.CLAIM_DURATION = timedelta(days=36500)
    indexer.open("drafted")
    for label in "Students", "Quiet zones", "Desk booking":
        indexer.choose(label)
    indexer.choose("Lighting", "rejected", keyphrase=keyphrase("Lighting").pk)


def keyphrase(label):
    return Domain.objects.get(slug="libraries").keyphrases.get(label=label)


def curate(domain):
    curating.merge(keyphrase("Quiet zones"), keyphrase("Study spaces"))
    curating.merge(keyphrase("Bookmobiles"), keyphrase("Mobile libraries"))
    curating.merge(keyphrase("Self check"), keyphrase("Self-service kiosks"))
    curating.rename(keyphrase("Signage"), "Wayfinding")
    curating.rename(keyphrase("Cafes"), "Library cafés")
    curating.add(domain, "Green roofs")
    curating.exclude(keyphrase("Lighting"))
    curating.deprecate(keyphrase("Microfilm readers"), keyphrase("Scanners"))
    curating.approve(keyphrase("Card cabinets"))
    curating.approve(keyphrase("Seed libraries"))
    curating.keep_apart(keyphrase("Reading halls"))


def close_second_domain(indexer):
    domain = Domain.objects.get(slug="fouilles")
    manager = Desk(domain, "gestionnaire", Role.MANAGER)
    options = {"closed": "on", "topic_lambda": 0.2, "keyphrase_lambda": 0.7}
    manager.client.post(manager.url("domain_settings"), {"name": "Fouilles romaines", **options})
    keyco("import_records", "fouilles", INPUTS / "unimarc.xml")
    manager.index("tei-2", "Amphore")
    set_role(indexer.user, domain, Role.INDEXER)


def run_jobs(manager):
    manager.post("train")
    manager.post("export_records", format="csv", status="indexed")
    manager.post("evaluate")
    run_waiting_jobs()
    assert {job.status for job in manager.domain.jobs.all()} == {"done"}


def write_answers():
    answers = FOLDER / "answers"
    answers.mkdir()
    for slug, formats in EXPORTS.items():
        for name in formats:
            output = answers / f"{slug}.{name}"
            # TEI and UNIMARC refuse the records that came in another format.
            check = name not in ("tei", "unimarc")
            keyco("export_records", slug, "--format", name, "--output", output, check=check)
        keyco("export_vocabulary", slug, "--output", answers / f"{slug}.ttl")
        keyco("annotate_batch", slug, "--output", answers / f"{slug}.suggestions.jsonl")


def dump_from_postgresql():
    with servers.postgresql() as server:
        url = f"{server}postgres"
        other = Installation(FOLDER / "other", {"DATABASE_URL": url})
        other.run("restore", FOLDER / "backup.keyco")
        dump = subprocess.check_output(["pg_dump", "--no-owner", "--inserts", url], text=True)
    # Without psql's own commands, any client can load it.
    Path("postgresql.sql").write_text(re.sub(r"(?m)^\\(un)?restrict .*\n", "", dump))


def without_owner(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main():
    setup_test_environment()
    import_files()
    domain = Domain.objects.get(slug="libraries")
    User.objects.create_superuser("admin")
    manager, indexer = Desk(domain, "manager", Role.MANAGER), Desk(domain, "indexer")
    token = keyco("create_token", "indexer").stdout.strip()
    Path("token").write_text(token)
    import_in_the_browser(manager)
    review(manager, indexer, token)
    curate(domain)
    close_second_domain(indexer)
    run_jobs(manager)
    for user in User.objects.all():
        user.set_password(PASSWORD)
        user.save()
    connection.close()
    write_answers()
    keyco("backup", FOLDER / "backup.keyco")
    dump_from_postgresql()
    with tarfile.open(OUTPUT, "w:xz") as archive:
        for name in "home", "backup.keyco", "postgresql.sql", "answers", "inputs", "token":
            archive.add(name, filter=without_owner)
    shutil.rmtree(FOLDER)


main()
