"""The forms for tokens, invitations and members."""

from django import forms
from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _

from indexer.models import Domain, Role, Token
from indexer.services.accounts.invitations import name_refusal


class TokenForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Token
        fields = ["name"]


class InvitationForm(forms.ModelForm):  # type: ignore[type-arg]
    domain = forms.ModelChoiceField(
        Domain.objects.all(),
        label=_("domain"),
        required=False,
        empty_label=_("none yet"),
    )
    role = forms.ChoiceField(label=_("role"), choices=Role.choices, initial=Role.INDEXER)

    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": ""}

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        if refusal := name_refusal(username):
            raise forms.ValidationError(refusal)
        return username


class MemberForm(forms.Form):
    # Typed, since a list would show a manager the users of other domains.
    user = forms.CharField(
        label=_("user"),
        max_length=150,
        widget=forms.TextInput({"list": "known-users", "autocomplete": "off"}),
    )
    role = forms.ChoiceField(label=_("role"), choices=Role.choices, initial=Role.INDEXER)

    def clean_user(self) -> User:
        name = User.normalize_username(self.cleaned_data["user"])
        users = User.objects.filter(username__iexact=name)
        if user := users.filter(username=name).first() or users.first():
            return user
        raise forms.ValidationError(_("No user has this name. An admin can invite them."))
