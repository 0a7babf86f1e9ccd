"""Reading a moment as a person or a script types it."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

from django.utils import timezone
from django.utils.dateparse import parse_datetime

from keyco.errors import KeycoError

_DAY_AND_TIME = re.compile(
    r"(?P<day>.*?)(?:(?:^|[ ,]+|(?<=\d)t)(?P<hour>\d{1,2})[:h](?P<rest>\d\d(?::\d\d(?:[.,]\d+)?)?)"
    # In a query string, a plus sign that was not escaped arrives as a space.
    r"(?: ?(?P<utc>z|utc|gmt)| ?(?P<sign>[-+ ])(?P<offset>\d\d(?::?\d\d)?))?)?"
)
_DAYS_AGO = {"": 0, "today": 0, "yesterday": 1}
_DAY_FORMATS = (
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y"),
    *("%m-%d-%Y", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y"),
)


def parse_time(text: str) -> datetime:
    """Return the moment in keyco's time zone, which is also that of a time that names none.

    A day means its start. Of an hour that the clocks repeat, the first is meant.
    """
    with suppress(ValueError, OverflowError):
        if text.strip() and (moment := _read(" ".join(text.split()))):
            aware = moment if moment.tzinfo else timezone.make_aware(moment)
            return timezone.localtime(aware.astimezone(UTC))
    raise KeycoError(
        f"{text!r} is no time: write it as 2026-03-31, '2026-03-31 14:30' or "
        "2026-03-31T14:30:00+02:00"
    )


def _read(text: str) -> datetime | None:
    parts = _DAY_AND_TIME.fullmatch(text.lower())
    if not (parts and (day := _day(parts["day"]))):
        return parse_datetime(text)
    zone = "Z" if parts["utc"] else ""
    if parts["offset"]:
        zone = (parts["sign"].strip() or "+") + parts["offset"]
    return parse_datetime(f"{day}T{parts['hour'] or 0:0>2}:{parts['rest'] or '00'}{zone}")


def _day(text: str) -> date | None:
    if text in _DAYS_AGO:
        return timezone.localdate() - timedelta(days=_DAYS_AGO[text])
    days = set()
    for format in _DAY_FORMATS:
        with suppress(ValueError):
            days.add(datetime.strptime(text.replace(",", ""), format).date())
    if len(days) > 1:
        raise KeycoError(f"{text!r} may be {min(days)} or {max(days)}: write the one that you mean")
    return days.pop() if days else None
