"""The upgrade fills in what release 1 left in a record's source."""

from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from indexer.migrations.from_release_1.records import fill_records
from indexer.models import StoredRecord, StoredSource
from keyco.records import Record
from tests.indexer.factories import make_domain
from tests.keyco.formats.samples import MARC21, iso2709

TITLE = "Café NESCAFÉ® w Polsce"
SOURCE = iso2709(
    MARC21,
    ("008", f"{'0' * 6}s2019{' ' * 24}pol d"),
    ("100", "1 $aNowak, Anna."),
    ("245", f"10$a{TITLE}."),
    ("650", " 0$aCoffee."),
    ("653", "  $akawa"),
)
GERMAN = "Einführung in die Geologie Deutschlands"


@pytest.fixture
def upgraded(db):
    """Return a function that stores a record as release 1 did, and upgrades it."""
    domain = make_domain("d", "en")

    def upgrade(title, source=None, version=0):
        row = StoredRecord.objects.create(
            domain=domain,
            identifier="1",
            title=title,
            digest=Record("", title).digest,
            version=version,
        )
        if source:
            StoredSource.objects.create(record=row, format="marc21", subjects="lcsh", data=source)
        fill_records(apps, SimpleNamespace(connection=connection))
        return StoredRecord.objects.get().as_value()

    return upgrade


def test_language_and_metadata_come_from_the_source(upgraded):
    record = upgraded(TITLE, SOURCE)

    assert record.language == "pl"
    assert record.metadata == {
        "authors": ("Nowak, Anna",),
        "keywords": ("kawa",),
        "type": ("book",),
        "year": ("2019",),
    }


@pytest.mark.parametrize("source", [None, b"not MARC", SOURCE[:-20] + b"\x1d", SOURCE])
def test_without_a_readable_source_of_the_same_work_the_language_is_identified(upgraded, source):
    record = upgraded(GERMAN, source, version=1)

    assert (record.title, record.language, record.metadata) == (GERMAN, "de", {})


def test_a_title_that_was_read_in_the_wrong_character_set_is_read_again(upgraded):
    assert upgraded("Café NESCAFɮ w Polsce", SOURCE).title == TITLE


def test_a_full_stop_that_was_kept_after_a_separate_accent_goes(upgraded):
    source = iso2709(MARC21, ("245", "10$aLes cafe\u0301s."))

    assert upgraded("Les cafés.", source).title == "Les cafés"


def test_a_title_that_was_rightly_decoded_twice_stays(upgraded):
    title = "Istoria României şi a Europei"
    source = iso2709(MARC21, ("245", f"10$a{title.encode().decode('latin-1')}."))

    assert upgraded(title, source).title == title


def test_a_title_that_was_corrected_stays(upgraded):
    assert upgraded("Cafe NESCAFE w Polsce", SOURCE, version=1).title == "Cafe NESCAFE w Polsce"
