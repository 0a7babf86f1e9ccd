"""The home page and a domain's queue."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from indexer.models import Domain, Record, Role
from indexer.services.jobs import start_job
from indexer.services.queue import Order, hand_out, listing, overview, pending
from indexer.services.reviews import standing
from indexer.views.access import DomainRequest, UserRequest, domain_view
from indexer.views.choosing import go

PAGE_LENGTH = 25


@require_safe
def home(request: UserRequest) -> HttpResponse:
    return render(request, "workbench/home.html", {"domains": overview(request.user)})


@domain_view(Role.INDEXER)
@require_safe
def queue(request: DomainRequest, domain: Domain) -> HttpResponse:
    if (asked := request.GET.get("order")) in Order.values:
        request.session["queue_order"] = asked
    order = _order(request)
    paginator = Paginator(listing(domain, request.user, order), PAGE_LENGTH)
    own_reviews = standing(domain).filter(user=request.user)
    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    context = {
        "page": paginator.get_page(request.GET.get("page")),
        "order": order,
        "orders": Order.choices,
        "indexed": domain.records.filter(status=Record.Status.INDEXED).count(),
        "today": own_reviews.filter(finished_at__gte=midnight).count(),
        "skipped": request.user.skips.filter(record__in=pending(domain)).count(),
        "unscored": order == Order.DOUBT and pending(domain).filter(expected_f1=None).count(),
        "scoring": order == Order.DOUBT and _scoring(domain),
        "last_review": own_reviews.select_related("record").last(),
    }
    return render(request, "workbench/queue.html", context)


def _order(request: DomainRequest) -> Order:
    return Order(request.session.get("queue_order", Order.ARRIVAL))


def _scoring(domain: Domain) -> bool:
    return domain.jobs.filter(kind="annotate", finished_at=None).exists()


@domain_view(Role.INDEXER)
@require_POST
def score(request: DomainRequest, domain: Domain) -> HttpResponse:
    if not _scoring(domain):
        start_job("annotate", domain, request.user)
    return go(request, "queue")


@domain_view(Role.INDEXER)
@require_POST
def start(request: DomainRequest, domain: Domain) -> HttpResponse:
    return go_to_next(request, skipped_too=True)


def go_to_next(request: DomainRequest, *, skipped_too: bool = False) -> HttpResponse:
    if record := hand_out(request.domain, request.user, _order(request), skipped_too=skipped_too):
        return go(request, "review", record.pk)
    if pending(request.domain).exists():
        messages.info(request, _("The remaining records are skipped, or with other indexers."))
    return go(request, "queue")
