"""The forms of a review, and those for referring, assigning and sending back records."""

from django import forms
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

MAX_NOTE_LENGTH = 500


class _ForMemberForm(forms.Form):
    def __init__(self, data: QueryDict, members: QuerySet[User]) -> None:
        super().__init__(data)
        unknown = _("Choose a member of this domain.")
        self.fields["member"] = forms.ModelChoiceField(
            members, error_messages={"required": unknown, "invalid_choice": unknown}
        )


class ReferralForm(_ForMemberForm):
    note = forms.CharField(required=False, max_length=MAX_NOTE_LENGTH)


class AssignmentForm(_ForMemberForm):
    sending_back = forms.BooleanField(required=False)


class SendBackForm(forms.Form):
    reason = forms.CharField(
        max_length=MAX_NOTE_LENGTH,
        error_messages={"required": _("Give a reason, for the indexers to read.")},
    )


def first_error(form: forms.Form) -> str:
    return str(next(iter(form.errors.values()))[0])


class ChoiceForm(forms.Form):
    label = forms.CharField(required=False)
    keyphrase = forms.IntegerField(required=False, min_value=0, max_value=2**62)
    verdict = forms.ChoiceField(required=False, choices=[("accepted", ""), ("rejected", "")])
    replaces = forms.SlugField(required=False, max_length=32)
    as_typed = forms.BooleanField(required=False)


class RebaseForm(forms.Form):
    version = forms.IntegerField(min_value=0, max_value=2**31 - 1)
    merge = forms.BooleanField(required=False)
