"""The forms for tokens, invitations and members."""

from django import forms
from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _

from indexer.models import Domain, Role, Token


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
    role = forms.ChoiceField(label=_("role"), choices=Role.choices)

    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": ""}

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        if User.objects.filter(username__iexact=username).exists():
            raise forms.ValidationError(_("There is already a user with this name."))
        return username


class MemberForm(forms.Form):
    user = forms.ModelChoiceField(User.objects.order_by("username"), label=_("user"))
    role = forms.ChoiceField(label=_("role"), choices=Role.choices)
