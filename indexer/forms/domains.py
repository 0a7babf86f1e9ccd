"""The forms that create, set up and delete a domain."""

from typing import Any

from django import forms
from django.conf.locale import LANG_INFO
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from indexer.models import Domain
from keyco.text.languages import LANGUAGES, english_name


def language_name(code: str) -> str:
    known = LANG_INFO.get(code, {}).get("name") or english_name(code)
    return gettext(str(known)).capitalize()


def _languages() -> list[tuple[str, str]]:
    names = sorted(((code, language_name(code)) for code in LANGUAGES), key=lambda pair: pair[1])
    return [("", "—"), *names]


class NewDomainForm(forms.ModelForm):  # type: ignore[type-arg]
    language = forms.ChoiceField(
        label=_("language"),
        choices=_languages,
        help_text=_("The language that its keyphrases are shown in. It cannot be changed later."),
    )

    class Meta:
        model = Domain
        fields = ["name", "slug", "language"]
        help_texts = {
            "slug": _("For addresses and commands: unaccented letters, digits and hyphens.")
        }


def _weight(label: Any, help_text: Any) -> forms.FloatField:
    return forms.FloatField(label=label, help_text=help_text, min_value=0, max_value=1)


class DomainSettingsForm(forms.ModelForm):  # type: ignore[type-arg]
    """Its `changed_data` are the fields edited on the page, however old that page is."""

    topic_lambda = _weight(
        _("TopicCoRank’s λ for topics"),
        _("From 0 to 1: how far a topic’s score comes from the text, not from the domain."),
    )
    keyphrase_lambda = _weight(
        _("TopicCoRank’s λ for keyphrases"),
        _("From 0 to 1: how far a keyphrase’s score comes from the domain, not from the text."),
    )

    class Meta:
        model = Domain
        fields = ["name", "closed", "thesauri_only", "topic_lambda", "keyphrase_lambda"]
        help_texts = {
            "closed": _("Only the approved vocabulary is suggested and accepted."),
            "thesauri_only": _(
                "Closes the vocabulary to all that its thesauri do not list. "
                "Records keep their free terms."
            ),
        }

    def clean_thesauri_only(self) -> bool:
        limited: bool = self.cleaned_data["thesauri_only"]
        if limited and not self.instance.thesauri.exists():
            raise forms.ValidationError(_("This domain has no thesaurus yet. Import one first."))
        return limited

    def __getitem__(self, name: str) -> forms.BoundField:
        self.fields[name].show_hidden_initial = True
        return super().__getitem__(name)


class EncoderForm(forms.Form):
    encoder = forms.CharField(
        label=_("Name or folder"),
        help_text=_(
            "A model’s name on the Hugging Face hub, or its folder on the server. "
            "Leave it empty to use none."
        ),
        required=False,
        max_length=1000,
        widget=forms.TextInput(attrs={"autocomplete": "off", "spellcheck": "false"}),
    )


class DeleteDomainForm(forms.Form):
    name = forms.CharField(
        label=_("Type the domain’s name to confirm"),
        widget=forms.TextInput(attrs={"autocomplete": "off"}),
    )

    def __init__(self, domain: Domain, *args: Any) -> None:
        super().__init__(*args)
        self._domain = domain

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if name != self._domain.name.strip():
            raise forms.ValidationError(_("That is not this domain’s name. Nothing was deleted."))
        return name
