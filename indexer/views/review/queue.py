"""A domain's queue."""

from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from indexer.models import Domain, Review, Role
from indexer.services.jobs.scheduling import start_job
from indexer.services.records.queued import queue_length
from indexer.services.review import referring
from indexer.services.review.queue import Order, listing, skipped_by
from indexer.services.review.trainees import trainee_reviews
from indexer.views.review.last_review import last_review_context
from indexer.views.review.redirects import go, go_to_next, queue_order
from indexer.views.site.access import DomainRequest, domain_view

PAGE_LENGTH = 25


@domain_view(Role.TRAINEE)
@require_safe
def queue(request: DomainRequest, domain: Domain) -> HttpResponse:
    if (asked := request.GET.get("order")) in Order.values:
        request.session["queue_order"] = asked
    order = queue_order(request)
    page = Paginator(range(queue_length(domain)), PAGE_LENGTH).get_page(request.GET.get("page"))
    visible = trainee_reviews(domain, request.user, request.role)
    training = request.role == Role.TRAINEE
    own = visible if training else Review.objects.standing_in(domain).filter(user=request.user)
    answers = referring.answers_for(domain, request.user)
    unscored = domain.records.pending().filter(expected_f1=None)
    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    context = {
        "page": page,
        "queue_length": page.paginator.count,
        "records": listing(domain, request.user, order, page),
        "order": order,
        "orders": Order.choices,
        "indexed": domain.records.indexed().count(),
        "today": own.filter(finished_at__gte=midnight).count(),
        "skipped": skipped_by(domain, request.user).count(),
        "unscored": order == Order.DOUBT and unscored.count(),
        "scoring": order == Order.DOUBT and _scoring(domain),
        "assigned": domain.assignments.filter(user=request.user).count(),
        "answers": answers.prefetch_related("record", "answer")[:PAGE_LENGTH],
        "approvals": visible.aggregate(
            waiting=Count("pk", filter=Q(approval=None)), approved=Count("approval")
        ),
    }
    context |= last_review_context(request)
    return render(request, "review/queue.html", context)


def _scoring(domain: Domain) -> bool:
    return domain.jobs.filter(kind="annotate", finished_at=None).exists()


@domain_view(Role.TRAINEE)
@require_POST
def score(request: DomainRequest, domain: Domain) -> HttpResponse:
    if not _scoring(domain):
        start_job("annotate", domain, request.user)
    return go(request, "queue")


@domain_view(Role.TRAINEE)
@require_POST
def start(request: DomainRequest, domain: Domain) -> HttpResponse:
    return go_to_next(request, skipped_too=True)


@domain_view(Role.TRAINEE)
@require_POST
def dismiss_answer(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    referring.dismiss_answer(get_object_or_404(Review, domain=domain, pk=pk), request.user)
    return go(request, "queue")
