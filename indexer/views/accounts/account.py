"""A user's own account: joining, the password, API tokens."""

from django import forms
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm, UserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from indexer.forms.accounts import TokenForm
from indexer.services.accounts import invitations, tokens
from indexer.translation import translated
from indexer.views.accounts.shown_once import redirect_with_secret, show_secret
from indexer.views.site.access import UserRequest
from keyco.errors import KeycoError


@login_not_required
def sign_in(request: HttpRequest) -> HttpResponseBase:
    context = {"no_account": not User.objects.exists()}
    return LoginView.as_view(template_name="accounts/login.html", extra_context=context)(request)


@login_not_required
@never_cache
def join(request: HttpRequest) -> HttpResponse:
    response = _join(request)
    # The address holds the code, and a proxy logs the referrer of each style sheet and script.
    response["Referrer-Policy"] = "strict-origin"
    return response


def _join(request: HttpRequest) -> HttpResponse:
    invitation = invitations.open_invitation(request.GET.get("code", ""))
    if invitation is None:
        return render(request, "accounts/link_expired.html", status=404)
    data = request.POST or None
    form: SetPasswordForm[User] | UserCreationForm[User]
    form = SetPasswordForm(invitation.user, data) if invitation.user else UserCreationForm(data)
    if form.is_valid():
        user = form.save(commit=False)
        try:
            invitations.accept_invitation(invitation, user)
        except KeycoError as error:
            form.add_error(None, translated(error))
        else:
            login(request, user, backend="django.contrib.auth.backends.ModelBackend")
            return redirect("home")
    return render(request, "accounts/join.html", {"form": form, "invited": invitation.user})


def account(request: UserRequest) -> HttpResponse:
    form = PasswordChangeForm(request.user, request.POST or None)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, _("Your password is changed."))
        return redirect("account")
    return _account_page(request, form, TokenForm())


@require_POST
def create_token(request: UserRequest) -> HttpResponse:
    form = TokenForm(request.POST)
    if not form.is_valid():
        return _account_page(request, PasswordChangeForm(request.user), form)
    secret = tokens.create_token(request.user, form.cleaned_data["name"])
    return redirect_with_secret(request, reverse("new_token"), secret)


@require_safe
@never_cache
def new_token(request: UserRequest) -> HttpResponse:
    return show_secret(request, "accounts/new_token.html", {}, afterwards="account")


@require_POST
def revoke_token(request: UserRequest, pk: int) -> HttpResponse:
    get_object_or_404(request.user.tokens, pk=pk).delete()
    messages.success(request, _("The token is revoked."))
    return redirect("account")


def _account_page(
    request: UserRequest, form: forms.BaseForm, token_form: TokenForm
) -> HttpResponse:
    context = {"form": form, "token_form": token_form, "tokens": request.user.tokens.all()}
    return render(request, "accounts/account.html", context)
