"""The demonstration domains of `fixtures/`."""

from django.conf import settings

from indexer.models import Domain, LoadedDemo
from indexer.services.automatic.forecasts import indexed_count
from indexer.services.jobs.scheduling import start_job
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
            if indexed_count(domain) >= MIN_RECORDS:
                start_job("forecast", domain)
            domains.update(name=name)
        LoadedDemo.objects.get_or_create(slug=slug)
