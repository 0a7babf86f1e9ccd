"""The forms of the import and export pages."""

from collections.abc import Collection, Mapping
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from indexer.models import Job, RecordStatus
from keyco.formats import RECORD_FORMATS, ROLES, VOCABULARY_FORMATS, Format

_ROLE_TITLES = {
    "id": _("Column of the id"),
    "title": _("Column of the title"),
    "abstract": _("Column of the abstract"),
    "keyphrases": _("Column of the keyphrases"),
    "uris": _("Column of their URIs"),
    "language": _("Column of the language"),
}
_AUTOMATIC = ("", _("As recognised"))


def _choices(formats: Mapping[str, Format], *, writable: bool = False) -> list[tuple[str, Any]]:
    return [
        (name, _(each.title)) for name, each in formats.items() if each.writable or not writable
    ]


class _FilesInput(forms.FileInput):
    allow_multiple_selected = True


class _FilesField(forms.FileField):
    widget = _FilesInput

    def clean(self, data: Any, initial: Any = None) -> dict[str, UploadedFile]:
        files: dict[str, UploadedFile] = {}
        for upload in data or [None]:
            file = super().clean(upload, initial)
            if files.setdefault(file.name, file) is not file:
                raise forms.ValidationError(
                    _("Two files are named “%(name)s”."), params={"name": file.name}
                )
        return files


class UploadForm(forms.Form):
    # An empty file is the import's to report, along with the other files' faults.
    uploads = _FilesField(label=_("Files"), allow_empty_file=True, max_length=200)


class VocabularyOptionsForm(forms.Form):
    """How to read the files of a previewed import."""

    format = forms.ChoiceField(
        label=_("Format"), choices=[_AUTOMATIC, *_choices(VOCABULARY_FORMATS)], required=False
    )
    thesaurus = forms.CharField(
        label=_("Name of the thesaurus"),
        help_text=_("Needed only if the domain has several."),
        required=False,
        max_length=200,
    )
    complete = forms.BooleanField(
        label=_("These files are the whole thesaurus: deprecate the concepts that they lack"),
        required=False,
    )

    def __init__(self, job: Job, data: Mapping[str, Any] | None = None) -> None:
        super().__init__(data, initial=job.params)

    def params(self) -> dict[str, object]:
        return self.cleaned_data


class RecordOptionsForm(forms.Form):
    """How to read the files of a previewed import, with the choices that the preview found."""

    format = forms.ChoiceField(
        label=_("Format"), choices=[_AUTOMATIC, *_choices(RECORD_FORMATS)], required=False
    )

    def __init__(self, job: Job, data: Mapping[str, Any] | None = None) -> None:
        super().__init__(data, initial=dict(job.params))
        result = job.result or {}
        report, preview = result.get("report", {}), result.get("preview", {})
        schemes = [*report.get("subjects", ()), *report.get("other_subjects", ())]
        self._understood = preview.get("mapping", {})
        self._mapped = job.params.get("columns", {})
        if columns := preview.get("columns"):
            for role in ROLES:
                self._add_choice(role, _ROLE_TITLES[role], ("", _("None")), columns)
                self.initial[role] = self._understood.get(role, "")
        elif schemes := [name for name in [*schemes, job.params.get("subjects")] if name]:
            self._add_choice("subjects", _("Take the keyphrases from"), _AUTOMATIC, schemes)
        if (
            columns
            or "doubt" in result
            or job.params.get("header_row")
            or job.params.get("separator")
        ):
            self._add_layout(result.get("doubt"))
        self.fields["id_prefix"] = forms.CharField(
            label=_("Prefix for the ids"), required=False, max_length=100
        )
        self.fields["replace"] = forms.BooleanField(
            label=_("Overwrite a record even if its id arrives with a different work"),
            required=False,
        )
        self.fields["pending"] = forms.BooleanField(
            label=_("Put every new record in the queue, ignoring its keyphrases"), required=False
        )

    def _add_layout(self, doubt: Mapping[str, Any] | None) -> None:
        """Add a table's header row and separator. One that is in doubt offers its two readings."""
        hint = {"placeholder": _AUTOMATIC[1]}
        self.fields["header_row"] = forms.IntegerField(
            label=_("Header row"), min_value=1, required=False, widget=forms.NumberInput(hint)
        )
        self.fields["separator"] = forms.CharField(
            label=_("Between keyphrases"),
            max_length=20,
            strip=False,
            required=False,
            widget=forms.TextInput(hint),
        )
        if doubt:
            self.fields[doubt["option"]].widget = forms.RadioSelect(choices=doubt["readings"])

    def _add_choice(
        self, name: str, label: Any, empty: tuple[str, Any], values: Collection[str]
    ) -> None:
        choices = [empty, *((value, value) for value in dict.fromkeys(values))]
        self.fields[name] = forms.ChoiceField(label=label, choices=choices, required=False)

    def params(self) -> dict[str, object]:
        given = self.cleaned_data
        # Only what was changed is imposed, as the files' columns may differ from each other's.
        changed = {
            role: given[role]
            for role in ROLES
            if role in given and given[role] != self._understood.get(role, "")
        }
        options = {name: value for name, value in given.items() if name not in ROLES}
        return options | {"columns": self._mapped | changed}


OPTIONS_FORMS: Mapping[str, type[RecordOptionsForm | VocabularyOptionsForm]] = {
    "import_records": RecordOptionsForm,
    "import_vocabulary": VocabularyOptionsForm,
}
"""By the kind of job."""


class SearchExportForm(forms.Form):
    format = forms.ChoiceField(
        label=_("Format"),
        choices=[
            *_choices(RECORD_FORMATS, writable=True),
            ("tei.zip", _("TEI, a file for each record (zip)")),
        ],
        widget=forms.Select({"aria-label": _("Format")}),
    )

    def clean(self) -> None:
        format, dot, archive = self.cleaned_data.get("format", "").partition(".")
        if archive:
            self.cleaned_data |= {"format": format, "extension": dot + archive}


_STATUSES = [
    (RecordStatus.INDEXED.value, _("Indexed records")),
    (RecordStatus.AUTOMATIC.value, _("Automatic records")),
    (RecordStatus.PENDING.value, _("Pending records")),
]


class RecordExportForm(SearchExportForm):
    status = forms.ChoiceField(
        label=_("Records"),
        choices=[("", _("All records")), *_STATUSES],
        required=False,
    )


class DeliveryForm(SearchExportForm):
    status = forms.ChoiceField(
        label=_("Records"),
        choices=[("", _("All that are undelivered")), *_STATUSES],
        required=False,
    )


class VocabularyExportForm(forms.Form):
    format = forms.ChoiceField(
        label=_("Format"), choices=_choices(VOCABULARY_FORMATS, writable=True)
    )
