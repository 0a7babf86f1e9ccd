"""Having an automatic run follow every import."""

from indexer.models import Domain


def switch_on(domain: Domain, *, min_f1: float, sample: float) -> None:
    # It loads NumPy, which an import's command line need not wait for.
    from keyco.evaluation.forecast import check_size

    check_size(domain.records.indexed().count())
    domain.auto_index, domain.auto_min_f1, domain.auto_sample = True, min_f1, sample
    domain.save(update_fields=["auto_index", "auto_min_f1", "auto_sample"])


def switch_off(domain: Domain) -> None:
    domain.auto_index = False
    domain.save(update_fields=["auto_index"])


def options_after_import(slug: str) -> dict[str, float] | None:
    """Return the options of the run that follows an import into the domain now, if one does."""
    if domain := Domain.objects.filter(slug=slug, auto_index=True).first():
        return {"min_f1": domain.auto_min_f1, "sample": domain.auto_sample}
    return None
