"""The user's last review, which the queue and the review page offer to undo."""

from django.urls import reverse

from indexer.models import Review, Role, TraineeReview
from indexer.views.site.access import DomainRequest


def last_review_context(request: DomainRequest) -> dict[str, object]:
    """A trainee can take back only a review that still waits."""
    domain, user = request.domain, request.user
    if request.role == Role.TRAINEE:
        own = TraineeReview.objects.waiting().filter(domain=domain, user=user).order_by("id")
        if waiting := own.select_related("record").last():
            url = reverse("take_back", args=[domain.slug, waiting.record_id])
            return {"last_review": waiting, "undo_url": url}
    elif (
        last := Review.objects.standing_in(domain).filter(user=user).select_related("record").last()
    ):
        return {"last_review": last, "undo_url": reverse("undo", args=[domain.slug, last.pk])}
    return {}
