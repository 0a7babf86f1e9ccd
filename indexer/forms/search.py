"""The search of the Records page, and what ties an action to the records that it showed."""

import hashlib
from collections.abc import Sequence

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from indexer.models import Domain, RecordStatus
from indexer.services.records.search import Search, find_records, indexers
from keyco.keyphrases import MAX_LABEL_LENGTH


class SearchForm(forms.Form):
    text = forms.CharField(
        label=_("Words or id"), required=False, max_length=1000, widget=forms.SearchInput
    )
    keyphrase = forms.CharField(label=_("Keyphrase"), required=False, max_length=MAX_LABEL_LENGTH)
    status = forms.ChoiceField(
        label=_("Status"), required=False, choices=[("", _("any")), *RecordStatus.choices]
    )

    def __init__(self, data: QueryDict, domain: Domain) -> None:
        super().__init__(data)
        self._domain = domain
        self.fields["indexer"] = forms.ChoiceField(
            label=_("Indexer"),
            required=False,
            choices=[("", _("anyone")), *((name, name) for name in indexers(domain))],
        )

    def record_ids(self) -> list[int]:
        """Return the ids of the records that it finds, newest first. An invalid form finds none."""
        return find_records(self._domain, Search(**self.cleaned_data)) if self.is_valid() else []


def fingerprint(ids: Sequence[int]) -> str:
    """Return a short text that tells one result of a search from another."""
    return hashlib.blake2b(repr(ids).encode(), digest_size=8).hexdigest()
