"""Listing, creating, setting up and deleting domains."""

import copy

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from indexer.forms.domains import (
    DeleteDomainForm,
    DomainSettingsForm,
    EncoderForm,
    NewDomainForm,
    language_name,
)
from indexer.models import Domain, Role
from indexer.services import domains
from indexer.services.jobs.scheduling import start_job
from indexer.services.suggestions.encoder_training import NO_ENCODER
from indexer.services.suggestions.live_encoders import fault_of
from indexer.translation import translated
from indexer.views.site.access import DomainRequest, UserRequest, admin_view, domain_view
from keyco.errors import KeycoError


@require_safe
def home(request: UserRequest) -> HttpResponse:
    return render(request, "domains/home.html", {"domains": domains.overview(request.user)})


@admin_view
def new_domain(request: UserRequest) -> HttpResponse:
    form = NewDomainForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            domain = domains.create_domain(**form.cleaned_data)
        except KeycoError as error:
            form.add_error("slug", translated(error))
        else:
            messages.success(request, _("The domain is ready for its records and its vocabulary."))
            return redirect("import", domain.slug)
    return render(request, "domains/new_domain.html", {"form": form})


@domain_view(Role.MANAGER)
def domain_settings(request: DomainRequest, domain: Domain) -> HttpResponse:
    data = request.POST if request.method == "POST" else None
    # A form writes to its instance even when it is invalid, and the page shows the domain's name.
    form = DomainSettingsForm(data, instance=copy.copy(domain))
    if form.is_valid():
        domains.save_settings(form.instance, form.changed_data)
        messages.success(request, _("The settings are saved."))
        return redirect("domain_settings", domain.slug)
    context = {
        "domain": domain,
        "form": form,
        "language": language_name(domain.language),
        "training": domain.trainings.defer("weights").order_by("pk").last(),
        "encoder_form": EncoderForm(initial={"encoder": domain.encoder}),
        "encoder_fault": translated(fault_of(domain)),
    }
    return render(request, "domains/settings.html", context)


@domain_view(Role.MANAGER)
@require_POST
def train(request: DomainRequest, domain: Domain) -> HttpResponse:
    return redirect("job", domain.slug, start_job("train", domain, request.user).pk)


@domain_view(Role.MANAGER)
@require_POST
def set_encoder(request: DomainRequest, domain: Domain) -> HttpResponse:
    """It has the server download a model or read a folder, so it takes an admin."""
    if not request.user.is_superuser:
        raise PermissionDenied
    form = EncoderForm(request.POST)
    if not form.is_valid():
        messages.error(request, str(form.errors["encoder"][0]))
        return redirect("domain_settings", domain.slug)
    params = {"encoder": form.cleaned_data["encoder"] or NO_ENCODER}
    return redirect("job", domain.slug, start_job("train", domain, request.user, params).pk)


@domain_view(Role.MANAGER)
def delete_domain(request: DomainRequest, domain: Domain) -> HttpResponse:
    if not request.user.is_superuser:
        raise PermissionDenied
    form = DeleteDomainForm(domain, request.POST if request.method == "POST" else None)
    if form.is_valid():
        domains.delete_domain(domain)
        messages.success(request, _("The domain “%(name)s” is deleted.") % {"name": domain.name})
        return redirect("home")
    return render(request, "domains/delete_domain.html", {"domain": domain, "form": form})
