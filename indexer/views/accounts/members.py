"""Who works in a domain, and in which role."""

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from indexer.forms.accounts import MemberForm
from indexer.models import Domain, Role
from indexer.services.accounts.access import set_role
from indexer.views.site.access import DomainRequest, domain_view


@domain_view(Role.MANAGER)
def members(request: DomainRequest, domain: Domain) -> HttpResponse:
    form = MemberForm(request.POST or None)
    if form.is_valid():
        return _change(request, form.cleaned_data["user"], Role(form.cleaned_data["role"]))
    known = User.objects.order_by("username")
    context = {
        "domain": domain,
        "form": form,
        "memberships": domain.memberships.select_related("user").order_by("user__username"),
        "known": known if request.user.is_superuser else known.filter(memberships__domain=domain),
    }
    return render(request, "accounts/members.html", context)


@domain_view(Role.MANAGER)
@require_POST
def remove_member(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    return _change(request, get_object_or_404(domain.memberships, pk=pk).user, None)


def _change(request: DomainRequest, user: User, role: Role | None) -> HttpResponse:
    if user == request.user and not user.is_superuser:
        messages.error(request, _("Only another manager or an admin can change your own role."))
    else:
        set_role(user, request.domain, role)
        messages.success(request, _("The members are updated."))
    return redirect("members", request.domain.slug)
