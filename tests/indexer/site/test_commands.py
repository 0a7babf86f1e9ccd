import io
import os
import re
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command, get_commands

from indexer import cli, environment
from indexer.management.base import output_file
from keyco.errors import KeycoError
from tests.indexer.processes import exported_ids, write_records


def modules_loaded_by(*arguments, home):
    command = [sys.executable, "-X", "importtime", "-m", "indexer", *arguments]
    environment = {**os.environ, "KEYCO_HOME": str(home)}
    report = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    return set(re.findall(r"\| +([\w.]+)$", report.stderr, re.MULTILINE))


def test_help_lists_every_command_of_keyco():
    own = {name for name, app in get_commands().items() if app == "indexer"}
    listed = set(re.findall(r"^  (\w+)  ", cli.HELP, re.MULTILINE))
    assert own - {"makemessages"} <= listed <= set(get_commands())


def test_help_loads_no_django_and_writes_nothing(tmp_path):
    loaded = modules_loaded_by("--help", home=tmp_path / "home")
    assert "indexer.cli" in loaded
    assert "django" not in loaded
    assert not (tmp_path / "home").exists()


def test_a_command_that_analyses_no_text_loads_no_heavy_library(tmp_path):
    loaded = modules_loaded_by("backup", "--help", home=tmp_path)
    assert "indexer.management.base" in loaded
    assert not loaded & {"numpy", "nltk", "ninja", "huey", "lxml", "indexer.views"}


def test_the_data_folder_and_its_key_are_private_lasting_and_unique(tmp_path, monkeypatch):
    monkeypatch.setenv("KEYCO_HOME", str(tmp_path / "new"))
    home = environment.data_folder()
    key = environment.secret_key(home)
    assert environment.secret_key(home) == key != environment.secret_key(tmp_path)
    assert [stat.S_IMODE(path.stat().st_mode) for path in (home, *home.iterdir())] == [0o700, 0o600]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("KEYCO_PUBLIC_URL", "keyco.example.org"),
        ("KEYCO_PUBLIC_URL", "https://example.org/keyco"),
        ("KEYCO_PUBLIC_URL", "https://example.org:port"),
        ("DATABASE_URL", "mysql://ada:hunter-two@127.0.0.1/keyco"),
        ("DATABASE_URL", "postgresql://ada:hunter-two/#@127.0.0.1/keyco"),
        ("KEYCO_QUEUE_URL", "127.0.0.1:6379"),
        ("KEYCO_LEASE_SECONDS", "soon"),
    ],
)
def test_a_bad_setting_is_named_in_one_line_without_its_value(installation, name, value):
    installation.settings = {name: value}
    done = installation.run("create_token", "ada", check=False)
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    assert name in line
    assert "hunter-two" not in line


def test_one_setting_makes_the_deployment_checks_pass(installation):
    checks = ("check", "--deploy", "--tag", "security", "--fail-level", "WARNING")
    assert installation.run(*checks, check=False).returncode == 1
    installation.settings = {"KEYCO_PUBLIC_URL": "https://keyco.example.org"}
    assert "no issues" in installation.run(*checks).stdout


def test_another_applications_database_is_left_alone(installation, tmp_path):
    installation.settings = {"DATABASE_URL": f"sqlite:///{tmp_path}/shop.sqlite3"}
    with closing(sqlite3.connect(tmp_path / "shop.sqlite3")) as database:
        database.execute("CREATE TABLE django_migrations AS SELECT 'shop' AS app, '0001' AS name")
        refusal = installation.run("create_token", "ada", check=False).stderr
        assert "another application (shop)" in refusal
        assert database.execute("SELECT count(*) FROM sqlite_master").fetchone() == (1,)


def write(path, data, error=None):
    with output_file(path) as file:
        file.write(data)
        if error:
            raise error


@pytest.mark.parametrize("error", [KeyboardInterrupt, OSError])
def test_an_interrupted_output_leaves_the_earlier_file_whole(tmp_path, error):
    path = tmp_path / "out.jsonl"
    write(path, b"whole")
    with pytest.raises(error):
        write(path, b"half", error)
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [
        ("out.jsonl", b"whole")
    ]


def test_an_output_keeps_the_link_and_the_permissions_of_what_it_replaces(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(mode=0o640)
    link.symlink_to(target)
    write(link, b"new")
    assert (link.is_symlink(), target.read_bytes()) == (True, b"new")
    assert stat.S_IMODE(target.stat().st_mode) == 0o640


@pytest.mark.parametrize("name", ["missing/out.jsonl", "."])
def test_an_output_that_cannot_be_written_is_refused_before_the_work(tmp_path, name):
    path = Path(tmp_path, name)
    with pytest.raises(KeycoError, match=re.escape(str(path))):
        write(path, b"", AssertionError)


def test_a_report_that_the_locale_cannot_spell_is_still_printed(tmp_path):
    table = tmp_path / "dump.csv"
    table.write_text("Id,Titre,Mots-clés\n1,Une amphore,Vase\n", "utf-8")
    command = [sys.executable, "-m", "indexer", "import_records", "d", table, "--language=fr"]
    settings = {**os.environ, "KEYCO_HOME": str(tmp_path / "home"), "PYTHONIOENCODING": "ascii"}

    run = subprocess.run([*command, "--dry-run"], env=settings, capture_output=True, check=True)

    assert rb"keyphrases=Mots-cl\xe9s" in run.stdout


@pytest.mark.parametrize("name", ["keyco.sqlite3", "keyco.sqlite3-wal", "secret_key"])
def test_no_output_takes_the_place_of_the_installations_data(installation, tmp_path, name):
    installation.run("import_records", "a", write_records(tmp_path / "r.jsonl", 2, indexed=False))
    (link := tmp_path / "link").symlink_to(installation.home)
    for command in (["export_records", "a", "--format", "jsonl", "--output"], ["backup"]):
        done = installation.run(*command, link / name, check=False)
        assert "one of keyco's own files" in done.stderr
    assert exported_ids(installation, "a") == {"r0", "r1"}


def test_a_slip_in_an_imports_domain_does_not_go_unnoticed(db, tmp_path):
    path = write_records(tmp_path / "r.jsonl", 2, indexed=False)

    def said(*arguments):
        call_command("import_records", *arguments, path, stderr=(messages := io.StringIO()))
        return messages.getvalue()

    assert "This would create the domain digs." in said("--dry-run", "digs")
    assert "Created the domain digs." in said("digs")
    assert "domain" not in said("digs")
    with pytest.raises(CommandError, match="“digs” exists already"):
        said("Digs")


def test_an_output_may_be_named_after_the_database_or_be_standard_output(installation, tmp_path):
    installation.run("import_records", "a", write_records(tmp_path / "r.jsonl", 2, indexed=False))
    installation.run("backup", dated := installation.home / "keyco.sqlite3-2027-01-04")
    assert dated.exists()
    exports = [installation.run("export_records", "a", "--output", o) for o in ("-", "/dev/stdout")]
    assert exports[0].stdout == exports[1].stdout
