from datetime import UTC, datetime

import pytest
from django.utils import timezone

from indexer.services.records.times import parse_time
from keyco.errors import KeycoError


@pytest.fixture(autouse=True)
def in_paris(settings, monkeypatch):
    settings.TIME_ZONE = "Europe/Paris"
    monkeypatch.setattr(timezone, "now", lambda: datetime(2026, 7, 14, 23, tzinfo=UTC))


@pytest.mark.parametrize(
    ("typed", "in_utc"),
    [
        ("2026-07-01", "2026-06-30 22:00"),
        (" 2026-1-5 ", "2026-01-04 23:00"),
        ("20260701", "2026-06-30 22:00"),
        ("2026-07-01 9:30", "2026-07-01 07:30"),
        ("2026-07-01T09:30:15.25", "2026-07-01 07:30:15.25"),
        ("2026-07-01t09:30z", "2026-07-01 09:30"),
        ("2026-07-01 09:30 UTC", "2026-07-01 09:30"),
        ("2026-07-01T09:30:00-05:00", "2026-07-01 14:30"),
        ("2026-07-01 09:30:00 +0100", "2026-07-01 08:30"),
        ("2026-07-01T09:30:00 01:00", "2026-07-01 08:30"),
        ("20260701T093000Z", "2026-07-01 09:30"),
        ("2026/07/01 09h30", "2026-07-01 07:30"),
        ("01.07.2026", "2026-06-30 22:00"),
        ("14/07/2026", "2026-07-13 22:00"),
        ("7/14/2026, 09:30", "2026-07-14 07:30"),
        ("1 July 2026", "2026-06-30 22:00"),
        ("Jul 1, 2026 09:30", "2026-07-01 07:30"),
        ("Today", "2026-07-14 22:00"),
        ("yesterday 18:00", "2026-07-14 16:00"),
        ("0:30", "2026-07-14 22:30"),
        ("2026-10-25 02:30", "2026-10-25 00:30"),
    ],
)
def test_a_time_is_read_as_typed(typed, in_utc):
    assert parse_time(typed).astimezone(UTC) == datetime.fromisoformat(f"{in_utc}Z")


@pytest.mark.parametrize(
    "typed",
    ["", "5", "soon", "2026-02-30", "2026-07-01 25:00", "0001-01-01", "9:30 CET", "9:30 pm"],
)
def test_anything_else_is_refused(typed):
    with pytest.raises(KeycoError, match="is no time"):
        parse_time(typed)


def test_a_day_and_a_month_that_could_be_swapped_are_refused():
    with pytest.raises(KeycoError, match="2026-01-07 or 2026-07-01"):
        parse_time("01/07/2026")
