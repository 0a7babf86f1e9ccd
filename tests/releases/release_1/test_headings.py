"""Release 1's MARC records give their headings' codings, and lose none that it read otherwise."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from benchmarks.installation import Installation
from tests import marc

JAZZ, WAR, FORM = "650  0$aJazz$y1951-1960.", "650  0$aWar$zFrance.", "655  0$aMaps."
DOUBTED = ["650  0$81\\p$aPeace.", "883   $81\\p$qDLC"]
TWICE = "650  0$aÃ\x89tÃ©."


class Tables:
    """Adds a domain to release 1's database, in rows that are patterned on its own."""

    def __init__(self, database):
        self.database = database
        self.domain = self.add("domain", slug="old", language="en")

    def add(self, table, **values):
        rows = self.database.execute(f"SELECT * FROM indexer_{table} LIMIT 1")
        pattern = dict(zip([each[0] for each in rows.description], rows.fetchone(), strict=True))
        row = {name: value for name, value in (pattern | values).items() if name != "id"}
        marks = ", ".join("?" * len(row))
        query = f"INSERT INTO indexer_{table} ({', '.join(row)}) VALUES ({marks})"
        return self.database.execute(query, [*row.values()]).lastrowid

    def keyphrase(self, label, uri=""):
        key = label.casefold()
        stated = {"stated_label": label if uri else "", "listed": bool(uri), "edition": ""}
        undecided = {"status": "approved", "renamed": False, "kept_apart": False}
        current = {"successor_id": None, "stated_deprecated": False, "stated_successor": ""}
        names = {"domain_id": self.domain, "key": uri or key, "label": label, "uri": uri}
        pk = self.add("keyphrase", **names, **stated, **undecided, **current)
        texts = {"text": label, "key": key, "folded": key}
        self.add("label", domain_id=self.domain, keyphrase_id=pk, kind="preferred", **texts)
        return pk, label

    def record(self, identifier, lines, *keyphrases):
        text = {"title": "Jazz in Paris", "abstract": "", "language": "", "status": "indexed"}
        pk = self.add("record", domain_id=self.domain, identifier=identifier, **text)
        data = marc.record("marc21", identifier, *lines)
        self.add("source", record_id=pk, format="marc21", subjects="lcsh", data=data)
        for position, (keyphrase, label) in enumerate(keyphrases):
            use = {"position": position, "spelling": label, "by_label": True}
            self.add("indexing", record_id=pk, keyphrase_id=keyphrase, **use)


@pytest.fixture(scope="module")
def upgraded(frozen, tmp_path_factory):
    home = tmp_path_factory.mktemp("headings") / "home"
    shutil.copytree(frozen / "home", home)
    with closing(sqlite3.connect(home / "keyco.sqlite3")) as database, database:
        tables = Tables(database)
        tables.keyphrase("Jazz--1951-1960", "http://e.org/jazz")
        labels = ("Jazz -- 1951-1960", "War -- France", "War--France", "Été")
        jazz, war, unspaced, summer = map(tables.keyphrase, labels)
        tables.record("a", [JAZZ, WAR, FORM, *DOUBTED], jazz, war)
        tables.record("b", [], jazz, unspaced, summer)
        tables.record("c", [TWICE], summer)
    with Installation(home) as installation:
        yield installation


def exported(installation, format):
    path = installation.home.with_name(format)
    installation.run("export_records", "old", "--format", format, "--output", path)
    return path.read_bytes()


def test_stored_sources_code_their_headings_and_lose_none(upgraded):
    assert marc.lines(exported(upgraded, "marc21"), "6", "8") == {
        "a": [JAZZ, WAR, FORM, *DOUBTED],
        "b": [JAZZ, WAR, "650  0$aÉté."],
        "c": [TWICE],
    }


def test_labels_that_differ_by_the_spaces_at_their_dashes_are_joined(upgraded):
    a, b, _ = map(json.loads, exported(upgraded, "jsonl").splitlines())

    assert a["keyphrases"] == b["keyphrases"][:2] == ["Jazz--1951-1960", "War -- France"]
    assert a["uris"] == b["uris"][:2] == ["http://e.org/jazz", None]
