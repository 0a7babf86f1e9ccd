"""The forms of the vocabulary pages."""

from django import forms
from django.utils.translation import gettext_lazy as _

from indexer.models import KeyphraseStatus
from indexer.services.vocabulary.searching import UNLABELLED


class VocabularySearchForm(forms.Form):
    q = forms.CharField(
        label=_("Label, synonym or URI"), required=False, max_length=500, widget=forms.SearchInput
    )
    status = forms.ChoiceField(
        label=_("Status"),
        choices=[
            ("", _("any")),
            *KeyphraseStatus.choices,
            (UNLABELLED, _("without a label")),
        ],
        required=False,
    )
    order = forms.ChoiceField(
        label=_("Order"),
        choices=[("use", _("most used")), ("label", _("alphabetical")), ("newest", _("newest"))],
        required=False,
    )

    def query(self) -> tuple[str, str, str]:
        """Return the text, the status and the order. An invalid one counts as not given."""
        self.is_valid()
        given = self.cleaned_data
        return given.get("q", ""), given.get("status", ""), given.get("order") or "use"
