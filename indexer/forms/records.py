"""The forms in which a record's text is typed."""

from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from indexer.models import StoredRecord
from indexer.services.records.contents import content_of
from keyco.formats.cleaning import typed_text
from keyco.records import MAX_ID_LENGTH, MAX_RECORD_LENGTH, Record
from keyco.text.languages import stated_language


class TypedField(forms.CharField):
    def clean(self, value: Any) -> str:
        return typed_text(super().clean(value))


class TextForm(forms.Form):
    title = TypedField(
        label=_("Title"), required=False, widget=forms.TextInput({"autofocus": True})
    )
    abstract = TypedField(label=_("Abstract"), required=False, widget=forms.Textarea({"rows": 13}))

    def clean(self) -> None:
        length = sum(len(self.cleaned_data.get(name, "")) for name in ("title", "abstract"))
        if not (length or self.errors):
            raise forms.ValidationError(_("Enter a title or an abstract."))
        if length > MAX_RECORD_LENGTH:
            limit = {"limit": f"{MAX_RECORD_LENGTH:_}".replace("_", "\u202f")}
            raise forms.ValidationError(_("A record can have up to %(limit)s characters.") % limit)


class CorrectionForm(TextForm):
    language = forms.CharField(
        label=_("Language"),
        required=False,
        max_length=100,
        help_text=_("A code such as fr or pol. Left empty, it is found from the text."),
    )
    version = forms.IntegerField(widget=forms.HiddenInput)

    def clean_language(self) -> str:
        if not (code := stated_language(typed := self.cleaned_data["language"])) and typed:
            raise forms.ValidationError(_("This is no language that keyco knows."))
        return code

    def content(self, row: StoredRecord) -> Record:
        """A browser reshapes white space, so a field in which nothing else differs stays."""
        typed = {name: self.cleaned_data[name] for name in ("title", "abstract", "language")}
        changed = {
            name: text for name, text in typed.items() if text.split() != getattr(row, name).split()
        }
        return replace(content_of(row), **changed)

    @classmethod
    def of(cls, row: StoredRecord) -> "CorrectionForm":
        shown = {name: getattr(row, name) for name in cls.base_fields}
        return cls(initial=shown | {"title": " ".join(row.title.split())})


class PasteForm(TextForm):
    identifier = TypedField(
        label=_("Id"),
        required=False,
        max_length=MAX_ID_LENGTH,
        help_text=_("Only for a record that you keep. Left empty, one is made for it."),
    )

    def record(self) -> Record | None:
        """Return the pasted record, unless the form has errors."""
        if not self.is_valid():
            return None
        title, abstract, identifier = (self.cleaned_data[name] for name in self.fields)
        record = Record("", title, abstract)
        return replace(record, id=identifier or f"pasted-{record.digest[:12]}")
