"""Suggestions for a pasted text, which becomes a record only if it is kept."""

from dataclasses import replace

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from indexer.models import Domain, Role
from indexer.services.records.writing import add_record
from indexer.services.review.reasons import explain
from indexer.views.site.access import DomainRequest, domain_view
from keyco.errors import KeycoError
from keyco.methods import DEFAULT_METHOD
from keyco.records import MAX_ID_LENGTH, MAX_RECORD_LENGTH, Record


class PasteForm(forms.Form):
    title = forms.CharField(
        label=_("Title"), required=False, widget=forms.TextInput({"autofocus": True})
    )
    abstract = forms.CharField(
        label=_("Abstract"), required=False, widget=forms.Textarea({"rows": 13})
    )
    identifier = forms.CharField(
        label=_("Id"),
        required=False,
        max_length=MAX_ID_LENGTH,
        help_text=_("Only for a record that you keep. Left empty, one is made for it."),
    )

    def record(self) -> Record | None:
        """Return the pasted record, or add to the form's errors why there is none."""
        if not self.is_valid():
            return None
        title, abstract, identifier = (self.cleaned_data[name] for name in self.fields)
        abstract = abstract.replace("\r\n", "\n")
        if not (title or abstract):
            self.add_error(None, _("Enter a title or an abstract."))
        elif len(title) + len(abstract) > MAX_RECORD_LENGTH:
            limit = {"limit": f"{MAX_RECORD_LENGTH:_}".replace("_", "\u202f")}
            self.add_error(None, _("A record can have up to %(limit)s characters.") % limit)
        else:
            record = Record(identifier, title, abstract)
            return replace(record, id=identifier or f"pasted-{record.digest[:12]}")
        return None


@domain_view(Role.INDEXER)
@require_safe
def paste(request: DomainRequest, domain: Domain) -> HttpResponse:
    return render(request, "review/paste.html", {"form": PasteForm()})


@domain_view(Role.INDEXER)
@require_POST
def preview(request: DomainRequest, domain: Domain) -> HttpResponse:
    form = PasteForm(request.POST)
    lists = []
    if record := form.record():
        explanation = explain(domain, record, DEFAULT_METHOD)
        lists.append((_("Assigned from the vocabulary"), explanation.assigned))
        if not domain.closed:
            lists.append((_("Extracted from the text"), explanation.extracted))
    refusals = [error for errors in form.errors.values() for error in errors]
    return render(request, "review/paste.html#preview", {"lists": lists, "refusals": refusals})


@domain_view(Role.INDEXER)
@require_POST
def keep(request: DomainRequest, domain: Domain) -> HttpResponse:
    form = PasteForm(request.POST)
    if record := form.record():
        try:
            return redirect("review", domain.slug, add_record(domain, record).pk)
        except KeycoError as refusal:
            form.add_error("identifier", str(refusal))
    return render(request, "review/paste.html", {"form": form})
