"""Who works in a domain, and in which role."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from indexer.forms.accounts import MemberForm
from indexer.models import Domain, Role
from indexer.services.accounts.access import role_in, set_role
from indexer.views.site.access import DomainRequest, domain_view


@domain_view(Role.MANAGER)
def members(request: DomainRequest, domain: Domain) -> HttpResponse:
    form = MemberForm(request.POST or None)
    if form.is_valid():
        set_role(form.cleaned_data["user"], domain, Role(form.cleaned_data["role"]))
        return _after_change(request, domain)
    memberships = domain.memberships.select_related("user").order_by("user__username")
    context = {"domain": domain, "form": form, "memberships": memberships}
    return render(request, "accounts/members.html", context)


@domain_view(Role.MANAGER)
@require_POST
def remove_member(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    set_role(get_object_or_404(domain.memberships, pk=pk).user, domain, None)
    return _after_change(request, domain)


def _after_change(request: DomainRequest, domain: Domain) -> HttpResponse:
    messages.success(request, _("The members are updated."))
    if role_in(request.user, domain) == Role.MANAGER:
        return redirect("members", domain.slug)
    return redirect("home")
