"""A search finds the same records through the trigram index as by reading every text."""

import random
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import Q
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from indexer.models import Domain, StoredRecord
from indexer.services.db import trigrams
from indexer.services.db.backups import back_up
from indexer.services.db.trigrams import postgresql, sqlite, update_index
from indexer.services.records.editing import correct_record, delete_record
from indexer.services.records.search import Search, find_records
from indexer.services.vocabulary.search_terms import bare, search_terms
from tests.indexer.factories import make_domain, make_record

pytestmark = pytest.mark.django_db(transaction=True)

PIECES = [
    *("amph", "ore", "vin", "Gaule", "ÉPÉE", "é", "ß", "ﬃ", "™", "İ", "ı", "Σ", "ς", "AND", "NOT"),
    *("текст", "語言學", "한국", "كتاب", "😀", "\ufffd", "\uffff", "12", "3", "a", "B"),
    *("%", "_", "\\", '"', "'", "«", "*", "-", ":", "^", "(", "+", " ", " ", " ", " "),
]


@pytest.fixture(autouse=True)
def every_domain_is_large(transactional_db, monkeypatch):
    monkeypatch.setattr(trigrams, "MIN_RECORDS", 1)
    monkeypatch.setattr(sqlite, "CHARACTERS_PER_TRANSACTION", 300)
    monkeypatch.setattr(postgresql, "FIRST_WINDOW", 4)
    monkeypatch.setattr(postgresql, "BLOCK_BITS", (0, 2))
    yield
    if connection.vendor == "sqlite":
        sqlite.remove_index(connection.connection)
    else:
        with connection.cursor() as cursor:
            cursor.execute("DROP INDEX IF EXISTS trigrams_of_records")


def scanned(domain, text):
    records = domain.records.order_by("-pk")
    if terms := search_terms(text):
        in_id = Q(identifier__icontains=bare(text))
        records = records.filter(Q(*(Q(folded__contains=term) for term in terms)) | in_id)
    return list(records.values_list("pk", flat=True))


def found(domain, text):
    records = StoredRecord.objects.filter(pk__in=find_records(domain, Search(text)))
    return sorted(records.values_list("identifier", flat=True))


def uses_index(domain, text):
    with CaptureQueriesContext(connection) as captured:
        find_records(domain, Search(text))
    return any(" MATCH " in each["sql"] or "|| '')" in each["sql"] for each in captured)


def rewrite(row, title):
    correct_record(row, replace(row.as_value(), title=title), "anne")


@pytest.mark.parametrize(
    ("typed", "expected"), [('"?"', ["b1"]), ("«:»", ["a:1"]), ("b1,", ["b1"]), ('"b1".', ["b1"])]
)
def test_punctuation_is_searched_for_only_in_quotation_marks(typed, expected):
    domain = make_domain("one")
    make_record(domain, "a:1", "Les amphores")
    make_record(domain, "b1", "Quel vin ?")
    update_index()
    assert found(domain, typed) == expected


@pytest.mark.parametrize("seed", range(3))
def test_any_search_finds_what_a_scan_finds_after_any_history(seed):
    chance, domains = random.Random(seed), [make_domain("one"), make_domain("other")]
    past, indexed = [], 0

    def text(length):
        past.append("x" + "".join(chance.choices(PIECES, k=length)) + "x")
        return past[-1]

    def piece():
        whole = chance.choice(past)
        start = chance.randrange(len(whole))
        part = whole[start : start + chance.choice([1, 2, 3, 4, 6, 9, 60])]
        return chance.choice([part, part, part.swapcase(), f'"{part}"'])

    for step in range(8):
        for number in range(8):
            make_record(chance.choice(domains), f"{text(3)}{step}.{number}", text(40))
        for row in chance.sample(list(StoredRecord.objects.order_by("pk")), 3):
            rewrite(row, text(40))
        if step == 4:
            delete_record(row)
        if step % 3 != 1:
            update_index()
        for _ in range(40):
            domain = chance.choice(domains)
            typed = " ".join(piece() for _ in range(chance.choice([1, 1, 2])))
            expected = scanned(domain, typed)
            assert find_records(domain, Search(typed)) == expected, typed
            assert find_records(domain, Search(typed), 2) == expected[:2], typed
            indexed += bool(expected) and uses_index(domain, typed)
    assert indexed > 50


@pytest.fixture
def domain():
    domain = make_domain("d")
    make_record(domain, "A-1", "Une fleur zygomorphe")
    make_record(domain, "B-2", "Une amphore", keyphrases=["Vin"])
    update_index()
    assert uses_index(domain, "amphore")
    return domain


def test_the_other_criteria_still_apply(domain):
    [indexed] = find_records(domain, Search("amphore"))
    assert find_records(domain, Search("une", status="indexed")) == [indexed]
    assert find_records(domain, Search("une", keyphrase="Vin")) == [indexed]
    assert find_records(domain, Search("fleur", keyphrase="Vin")) == []


def test_an_import_and_its_undo_are_followed(domain, keyco, dump, untrained):
    changes = {"A-1": {"title": "Un pressoir"}, "C-3": {"title": "Un autre pressoir"}}
    assert not keyco("import_records", "d", dump(**changes), "--replace").error
    for _ in range(2):
        assert (found(domain, "pressoir"), found(domain, "fleur")) == (["A-1", "C-3"], [])
        update_index()

    assert not keyco("undo_import", "d").error
    for _ in range(2):
        assert (found(domain, "pressoir"), found(domain, "fleur")) == ([], ["A-1"])
        update_index()


def test_no_index_is_made_for_small_domains_or_during_an_import(monkeypatch):
    domain = make_domain("d")
    make_record(domain, title="Une amphore")
    with monkeypatch.context() as patched:
        patched.setattr(trigrams, "MIN_RECORDS", 2)
        update_index()
    Domain.objects.update(importing_until=timezone.now() + timedelta(minutes=1))
    update_index()
    assert not uses_index(domain, "amphore")


if connection.vendor == "sqlite":

    def trigrams_in_blocks():
        """Return the index's stored bytes. A trigram that shares no start with another is whole."""
        with connection.cursor() as cursor:
            rows = cursor.execute("SELECT block FROM trigrams_data").fetchall()
        return b"".join(block for (block,) in rows)

    def test_nothing_of_a_deleted_record_or_its_earlier_text_stays_in_the_index(domain):
        row = make_record(domain, "doomed", "語學中")
        update_index()
        rewrite(row, "كتب")
        marks = ["語學中".encode(), "كتب".encode()]
        assert all(mark in trigrams_in_blocks() for mark in marks)

        delete_record(row)
        update_index()
        assert not any(mark in trigrams_in_blocks() for mark in marks)
        assert found(domain, "amphore") == ["B-2"]

    def test_a_migration_that_rebuilds_the_table_costs_no_edit(domain):
        with connection.schema_editor() as editor:
            editor._remake_table(StoredRecord)
        rewrite(domain.records.get(identifier="A-1"), "Un pressoir")
        for _ in range(2):
            assert (found(domain, "pressoir"), found(domain, "fleur")) == (["A-1"], [])
            update_index()
        assert uses_index(domain, "pressoir")

    def test_a_backup_has_the_records_and_not_the_index(domain, tmp_path):
        back_up(tmp_path / "backup")
        with closing(sqlite3.connect(tmp_path / "backup")) as backup:
            assert backup.execute("SELECT count(*) FROM indexer_record").fetchone() == (2,)
            assert not backup.execute(
                "SELECT 1 FROM sqlite_master WHERE sql LIKE '%trigram%'"
            ).fetchall()
        assert uses_index(domain, "amphore")
