"""A manager's actions on the vocabulary, one address each."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from indexer.forms.vocabulary import VocabularySearchForm
from indexer.models import Domain, KeyphraseStatus, Role, StoredKeyphrase
from indexer.services.db.locking import locked
from indexer.services.vocabulary import browsing, curating
from indexer.services.vocabulary.searching import search
from indexer.translation import translated
from indexer.views.site.access import DomainRequest, domain_view
from indexer.views.site.numbers import number
from indexer.views.vocabulary.actions import back, chosen, reported
from keyco.errors import KeycoError

CHOICES_SHOWN = 15

Action = Callable[..., None]


@domain_view(Role.MANAGER)
@require_POST
def add(request: DomainRequest, domain: Domain) -> HttpResponse:
    label = request.POST.get("label", "")
    with reported(request, _("The keyphrase is added.")):
        return back(request, curating.add(domain, label, by=request.user.username))
    return redirect("vocabulary", domain.slug)


@domain_view(Role.MANAGER)
@require_POST
def rename(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    label = request.POST.get("label", "")
    return _act(request, pk, _("The keyphrase is renamed."), curating.rename, label)


@domain_view(Role.MANAGER)
@require_POST
def add_synonym(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    label = request.POST.get("label", "")
    return _act(request, pk, _("The synonym is added."), curating.add_synonym, label)


@domain_view(Role.MANAGER)
@require_POST
def remove_synonym(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    label = request.POST.get("label", "")
    return _act(request, pk, _("The synonym is removed."), curating.remove_synonym, label)


@domain_view(Role.MANAGER)
@require_POST
def approve(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    return _act(request, pk, _("The keyphrase is approved."), curating.approve)


@domain_view(Role.MANAGER)
@require_POST
def reject(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    return _act(request, pk, _("The proposal is rejected."), curating.reject)


@domain_view(Role.MANAGER)
@require_POST
def exclude(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    return _act(request, pk, _("The keyphrase is no longer suggested."), curating.exclude)


@domain_view(Role.MANAGER)
@require_POST
def approve_several(request: DomainRequest, domain: Domain) -> HttpResponse:
    return _act_on_ticked(request, _("The ticked proposals are approved."), curating.approve)


@domain_view(Role.MANAGER)
@require_POST
def reject_several(request: DomainRequest, domain: Domain) -> HttpResponse:
    return _act_on_ticked(request, _("The ticked proposals are rejected."), curating.reject)


@domain_view(Role.MANAGER)
def merge(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    keyphrase = get_object_or_404(domain.keyphrases, pk=pk)
    done = _("“%(label)s” is merged into this keyphrase.") % {"label": keyphrase}
    return _pass_on(request, keyphrase, done, curating.merge, "vocabulary/merge.html")


@domain_view(Role.MANAGER)
def deprecate(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    keyphrase = get_object_or_404(domain.keyphrases, pk=pk)
    done = _("The keyphrase is deprecated.")
    if request.method == "POST" and not request.POST.get("target"):
        return _act(request, pk, done, curating.deprecate, None)
    return _pass_on(request, keyphrase, done, curating.deprecate, "vocabulary/deprecate.html")


def _act(
    request: DomainRequest, pk: int, done: str, action: Action, *values: object
) -> HttpResponse:
    keyphrase = get_object_or_404(request.domain.keyphrases, pk=pk)
    with reported(request, done):
        action(keyphrase, *values, by=request.user.username)
    return back(request, keyphrase)


def _act_on_ticked(request: DomainRequest, done: str, action: Action) -> HttpResponse:
    domain, ids = request.domain, [number(text) for text in request.POST.getlist("keyphrase")]
    with reported(request, done), locked(domain):
        if not ids:
            raise KeycoError(_("Tick at least one proposal."))
        for keyphrase in domain.keyphrases.filter(pk__in=ids, status=KeyphraseStatus.PROPOSED):
            action(keyphrase, by=request.user.username)
    return redirect(reverse("vocabulary", args=[domain.slug], query={"status": "proposed"}))


def _pass_on(
    request: DomainRequest, keyphrase: StoredKeyphrase, done: str, action: Action, template: str
) -> HttpResponse:
    """Let the manager find the keyphrase that is to take this one's place, and then act."""
    context: dict[str, object] = {"domain": request.domain, "keyphrase": keyphrase}
    if request.method == "POST":
        try:
            target = chosen(request.domain, request.POST.get("target", ""))
            action(keyphrase, target, anyway="anyway" in request.POST, by=request.user.username)
        except curating.NotSuggestedError as warning:
            context |= {"warning": translated(warning), "target": target}
            return render(request, "vocabulary/not_suggested.html", context)
        except KeycoError as error:
            messages.error(request, translated(error))
        else:
            messages.success(request, done)
            return back(request, keyphrase)
    form = VocabularySearchForm({"q": request.GET.get("q", keyphrase.label)})
    found = search(request.domain, form.query()[0])[: CHOICES_SHOWN + 1]
    choices = browsing.with_uses([pk for pk in found if pk != keyphrase.pk][:CHOICES_SHOWN])
    context |= {"uses": keyphrase.indexing.count(), "form": form, "choices": choices}
    return render(request, template, context)
