"""The search of the Records page, and what ties an action to the records that it showed."""

import hashlib
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import QuerySet
from django.http import QueryDict
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from indexer.forms.domains import language_name
from indexer.models import Domain, RecordStatus
from indexer.services.records.search import Search, find_records, indexers, text_languages
from keyco.keyphrases import MAX_LABEL_LENGTH

LISTED = 30
"""How many imports or deliveries a list offers. The page of an older one links to its records."""

_ANY = ("", _("any"))
_UNDELIVERED = "none"


def _day_field(label: Any) -> forms.DateField:
    return forms.DateField(
        label=label,
        required=False,
        widget=forms.DateInput({"type": "date"}),
        # Beyond these, a day's bounds in UTC are no dates.
        validators=[MinValueValidator(date(1, 1, 2)), MaxValueValidator(date(9999, 12, 29))],
    )


class SearchForm(forms.Form):
    MAIN = ("text", "keyphrase", "status", "indexer")

    text = forms.CharField(
        label=_("Words or id"), required=False, max_length=1000, widget=forms.SearchInput
    )
    keyphrase = forms.CharField(label=_("Keyphrase"), required=False, max_length=MAX_LABEL_LENGTH)
    status = forms.ChoiceField(
        label=_("Status"), required=False, choices=[_ANY, *RecordStatus.choices]
    )
    indexer = forms.ChoiceField(label=_("Indexer"), required=False)
    source = forms.CharField(label=_("Journal or series"), required=False, max_length=1000)
    language = forms.ChoiceField(label=_("Language"), required=False)
    imported = forms.ChoiceField(label=_("Import"), required=False)
    delivery = forms.ChoiceField(label=_("Delivery"), required=False)
    dated = forms.ChoiceField(
        label=_("Date"),
        required=False,
        choices=[("", _("of arrival")), ("changed", _("of last change"))],
    )
    since = _day_field(_("From"))
    until = _day_field(_("Until"))

    def __init__(self, data: QueryDict, domain: Domain) -> None:
        super().__init__(data)
        self._domain = domain
        languages = ((code, language_name(code)) for code in text_languages(domain))
        choices: dict[str, list[Any]] = {
            "indexer": [("", _("anyone")), *((name, name) for name in indexers(domain))],
            "language": [_ANY, *sorted(languages, key=lambda pair: pair[1])],
            "imported": [_ANY, *_latest(domain.imports.all(), "started_at", data.get("imported"))],
            "delivery": [
                _ANY,
                (_UNDELIVERED, _("undelivered")),
                *_latest(domain.deliveries.exclude(number=None), "made_at", data.get("delivery")),
            ],
        }
        for name, each in choices.items():
            self.fields[name].choices = each  # type: ignore[attr-defined]

    def clean(self) -> None:
        since, until = (self.cleaned_data.get(name) for name in ("since", "until"))
        if since and until and until < since:
            self.add_error("until", _("This day is before the first."))

    def main_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.MAIN]

    def other_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in self.MAIN]

    def uses_other_fields(self) -> bool:
        return any(field.value() for field in self.other_fields())

    def record_ids(self, limit: int | None = None) -> list[int]:
        """Return the ids of the records that it finds, newest first. An invalid form finds none."""
        return find_records(self._domain, self._search(), limit) if self.is_valid() else []

    def _search(self) -> Search:
        given = self.cleaned_data
        since = _start_of(given["since"])
        before = _start_of(given["until"] and given["until"] + timedelta(days=1))
        return Search(
            **{name: given[name] for name in (*self.MAIN, "source", "language")},
            record_import=_number(given["imported"]),
            added_since=None if given["dated"] else since,
            added_before=None if given["dated"] else before,
            changed_since=since if given["dated"] else None,
            changed_before=before if given["dated"] else None,
            undelivered=given["delivery"] == _UNDELIVERED,
            delivery=_number(given["delivery"]),
        )


def _latest(rows: QuerySet[Any], when: str, chosen: str | None) -> list[tuple[str, str]]:
    """Return the latest numbered rows, and the chosen one, as choices."""
    pairs = rows.order_by("-number").values_list("number", when)
    found = dict(pairs[:LISTED])
    if (number := _number(chosen)) and number not in found:
        found |= dict(pairs.filter(number=number))
    return [
        (str(number), f"{number} · {date_format(timezone.localtime(moment), 'DATETIME_FORMAT')}")
        for number, moment in found.items()
    ]


def _number(text: str | None) -> int | None:
    return int(text) if text and text.isdecimal() and len(text) < 10 else None


def _start_of(day: date | None) -> datetime | None:
    return timezone.make_aware(datetime.combine(day, time.min)) if day else None


def fingerprint(ids: Sequence[int]) -> str:
    """Return a short text that tells one result of a search from another."""
    return hashlib.blake2b(repr(ids).encode(), digest_size=8).hexdigest()
