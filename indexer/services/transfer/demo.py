"""The demonstration domains of `fixtures/`."""

from dataclasses import asdict
from uuid import uuid4

from django.conf import settings

from indexer.models import Domain, LoadedDemo
from indexer.services.jobs.scheduling import start_job
from indexer.services.review.choices import Choice
from indexer.services.transfer.importing import import_records, import_vocabulary
from keyco.evaluation.forecast import MIN_RECORDS
from keyco.formats import ReadOptions

# A folder, its records, their language and the domain's name.
_DEMOS = (
    ("linguistique", ["records"], "fr", "Linguistique (démo)"),
    (
        "information-science",
        ["records.jsonl", "short-papers.jsonl"],
        "en",
        "Information science (demo)",
    ),
)
# For each folder, a pending record and what a trainee chose for it. The last label has a typo.
_TRAINEE_REVIEWS = {
    "information-science": ("info-072", ["Academic libraries", "Privacy", "lerning analytics"]),
}


def load_demo() -> None:
    """Load each domain once. Whatever was done to it since stands, its deletion included."""
    for folder, records, language, name in _DEMOS:
        slug, path = f"demo-{folder}", settings.ASSETS / "fixtures" / folder
        if LoadedDemo.objects.filter(slug=slug).exists():
            continue
        domains = Domain.objects.filter(slug=slug)
        # It gets its name last, so one that still goes by its slug was broken off halfway.
        if not domains.exclude(name=slug).exists():
            import_vocabulary(slug, [path / "thesaurus.ttl"], ReadOptions(language=language))
            import_records(slug, [path / each for each in records])
            start_job("annotate", domain := domains.get())
            if domain.records.indexed().count() >= MIN_RECORDS:
                start_job("forecast", domain)
            if folder in _TRAINEE_REVIEWS:
                _add_trainee_review(domain, *_TRAINEE_REVIEWS[folder])
            domains.update(name=name)
        LoadedDemo.objects.get_or_create(slug=slug)


def _add_trainee_review(domain: Domain, identifier: str, labels: list[str]) -> None:
    """Have a review await approval. Its author has no account, so the site still has none."""
    ids = dict(domain.keyphrases.filter(label__in=labels).values_list("label", "pk"))
    domain.trainee_reviews.get_or_create(
        record=domain.records.get(identifier=identifier),
        defaults={
            "username": "trainee",
            "draft_id": uuid4(),
            "choices": [asdict(Choice(label, ids.get(label))) for label in labels],
        },
    )
