"""Assigning records and sending them back, and the pages that list those."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.formats import number_format
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST, require_safe

from indexer.forms.review import AssignmentForm, SendBackForm, first_error
from indexer.models import Domain, Role
from indexer.services.accounts.access import members_of
from indexer.services.review import assigning, sending_back
from indexer.translation import translated
from indexer.views.review.queue import PAGE_LENGTH
from indexer.views.review.redirects import go
from indexer.views.site.access import DomainRequest, domain_view
from indexer.views.site.searches import search_action
from keyco.errors import KeycoError


@domain_view(Role.MANAGER)
@search_action
def assign(request: DomainRequest, domain: Domain, records: list[int]) -> None:
    form = AssignmentForm(request.POST, members_of(domain))
    if not form.is_valid():
        return messages.error(request, first_error(form))
    member, sending = form.cleaned_data["member"], form.cleaned_data["sending_back"]
    try:
        done = assigning.assign(
            domain, records, member, request.user.get_username(), sending_back=sending
        )
    except KeycoError as refusal:
        return messages.error(request, translated(refusal))
    text = ngettext(
        "%(number)s record is assigned to %(name)s.",
        "%(number)s records are assigned to %(name)s.",
        done.records,
    )
    said = [text % {**_number(done.records), "name": member}]
    if done.sent_back:
        said.append(_sent_back(done.sent_back))
    if left := len(records) - done.records:
        text = ngettext(
            "%(number)s is left as it was: it is not in the queue, or was referred to someone.",
            "%(number)s are left as they were: they are not in the queue, or were referred to "
            "someone.",
            left,
        )
        said.append(text % _number(left))
    return messages.success(request, " ".join(said))


@domain_view(Role.MANAGER)
@search_action
def send_back(request: DomainRequest, domain: Domain, records: list[int]) -> None:
    form = SendBackForm(request.POST)
    if not form.is_valid():
        return messages.error(request, first_error(form))
    username, reason = request.user.get_username(), form.cleaned_data["reason"]
    count = sending_back.send_back(domain, records, username, reason)
    said = [_sent_back(count)]
    if left := len(records) - count:
        text = ngettext("%(number)s was there already.", "%(number)s were there already.", left)
        said.append(text % _number(left))
    return messages.success(request, " ".join(said))


def _sent_back(count: int) -> str:
    return ngettext(
        "%(number)s record is sent back to the queue.",
        "%(number)s records are sent back to the queue.",
        count,
    ) % _number(count)


def _number(count: int) -> dict[str, str]:
    return {"number": number_format(count, force_grouping=True)}


@domain_view(Role.MANAGER)
@require_safe
def assignments(request: DomainRequest, domain: Domain) -> HttpResponse:
    send_backs = Paginator(sending_back.open_send_backs(domain), PAGE_LENGTH)
    context = {
        "assignees": assigning.assignees(domain),
        "page": send_backs.get_page(request.GET.get("page")),
    }
    return render(request, "review/assignments.html", context)


@domain_view(Role.TRAINEE)
@require_safe
def assigned(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    member = get_object_or_404(members_of(domain), pk=pk)
    ids = assigning.assigned_to(domain, member).values_list("record", flat=True)
    page = Paginator(ids, PAGE_LENGTH).get_page(request.GET.get("page"))
    rows = assigning.assigned_to(domain, member).filter(record__in=list(page))
    context = {"member": member, "page": page, "rows": rows.select_related("record")}
    return render(request, "review/assigned.html", context)


@domain_view(Role.MANAGER)
@require_POST
def release(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    _say_released(request, assigning.release(domain, get_object_or_404(members_of(domain), pk=pk)))
    return go(request, "assignments")


@domain_view(Role.MANAGER)
@require_POST
def release_one(request: DomainRequest, domain: Domain, pk: int, record: int) -> HttpResponse:
    member = get_object_or_404(members_of(domain), pk=pk)
    row = get_object_or_404(domain.records.only("domain"), pk=record)
    _say_released(request, assigning.release(domain, member, row.pk))
    return go(request, "assigned", pk)


def _say_released(request: DomainRequest, count: int) -> None:
    text = ngettext(
        "%(number)s record is open to everybody again.",
        "%(number)s records are open to everybody again.",
        count,
    )
    messages.success(request, text % _number(count))


@domain_view(Role.MANAGER)
@require_POST
def take_out(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    count = sending_back.take_out(get_object_or_404(domain.send_backs, pk=pk))
    text = ngettext(
        "%(number)s record is no longer sent back for that reason.",
        "%(number)s records are no longer sent back for that reason.",
        count,
    )
    messages.success(request, text % _number(count))
    return go(request, "assignments")
