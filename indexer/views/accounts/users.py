"""The admins' pages: inviting users, resetting their passwords, removing them."""

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from indexer.forms.accounts import InvitationForm
from indexer.models import Role
from indexer.services.accounts import invitations
from indexer.services.accounts.access import set_role
from indexer.views.site.access import UserRequest, admin_view


@admin_view
@never_cache
def users(request: UserRequest) -> HttpResponse:
    form = InvitationForm(request.POST or None, initial={"domain": request.GET.get("domain")})
    if form.is_valid():
        response = _show_link(request, form.instance)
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
@never_cache
def reset_password(request: UserRequest, pk: int) -> HttpResponse:
    return _show_link(request, _other_user(request, pk))


@admin_view
@require_POST
def set_admin(request: UserRequest, pk: int) -> HttpResponse:
    person = _other_user(request, pk)
    person.is_superuser = request.POST.get("admin") == "yes"
    person.save(update_fields=["is_superuser"])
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


def _show_link(request: UserRequest, person: User) -> HttpResponse:
    link = invitations.invite(person, request.build_absolute_uri("/"))
    context = {"person": person, "link": link, "days": invitations.INVITATION_DAYS}
    return render(request, "accounts/new_link.html", context)
