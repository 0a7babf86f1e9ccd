"""The admins' pages: inviting users, resetting their passwords, removing them."""

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from indexer.forms.accounts import InvitationForm
from indexer.models import Role
from indexer.services.accounts import invitations
from indexer.services.accounts.access import set_admin_rights, set_role
from indexer.views.accounts.shown_once import redirect_with_secret, show_secret
from indexer.views.site.access import UserRequest, admin_view


@admin_view
def users(request: UserRequest) -> HttpResponse:
    form = InvitationForm(request.POST or None, initial={"domain": request.GET.get("domain")})
    if form.is_valid():
        response = _invite(request, form.instance)
        if domain := form.cleaned_data["domain"]:
            set_role(form.instance, domain, Role(form.cleaned_data["role"]))
        return response
    people = User.objects.order_by("username").prefetch_related("memberships__domain")
    return render(request, "accounts/users.html", {"form": form, "people": people})


@admin_view
def user(request: UserRequest, pk: int) -> HttpResponse:
    return render(request, "accounts/user.html", {"person": _other_user(request, pk)})


@admin_view
@require_POST
def reset_password(request: UserRequest, pk: int) -> HttpResponse:
    return _invite(request, _other_user(request, pk))


@admin_view
@require_safe
@never_cache
def new_link(request: UserRequest, pk: int) -> HttpResponse:
    context = {"person": _other_user(request, pk), "days": invitations.INVITATION_DAYS}
    return show_secret(request, "accounts/new_link.html", context, afterwards="users")


@admin_view
@require_POST
def set_admin(request: UserRequest, pk: int) -> HttpResponse:
    set_admin_rights(_other_user(request, pk), granted=request.POST.get("admin") == "yes")
    return redirect("users")


@admin_view
@require_POST
def remove_user(request: UserRequest, pk: int) -> HttpResponse:
    person = _other_user(request, pk)
    person.delete()
    message = _("%(name)s is removed. Their reviews are kept.")
    messages.success(request, message % {"name": person.username})
    return redirect("users")


def _other_user(request: UserRequest, pk: int) -> User:
    """Admins can't act on themselves, so one admin always remains."""
    return get_object_or_404(User.objects.exclude(pk=request.user.pk), pk=pk)


def _invite(request: UserRequest, person: User) -> HttpResponse:
    link = invitations.invite(person, request.build_absolute_uri("/"))
    return redirect_with_secret(request, reverse("new_link", args=[person.pk]), link)
