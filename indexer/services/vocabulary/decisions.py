"""The layer of what managers decided: recording a decision, withdrawing it, and the history."""

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from indexer.models import KEYPHRASE_TYPES, Decision, DecisionKind, Domain, StoredKeyphrase
from indexer.services.db.locking import locked
from indexer.services.vocabulary.deriving.keyphrases import derive
from indexer.services.vocabulary.deriving.loading import load_layers
from indexer.services.vocabulary.deriving.storing import derive_again


def decide(
    keyphrase: StoredKeyphrase,
    kind: DecisionKind,
    by: str,
    *,
    text: str = "",
    other: StoredKeyphrase | None = None,
    label: str = "",
) -> Decision:
    """Record a decision. Whatever a thesaurus says against it by now, the manager has overruled."""
    domain = keyphrase.domain
    with locked(domain):
        decision = domain.decisions.create(
            keyphrase=keyphrase,
            kind=kind,
            text=text,
            other=other,
            label=label or str(keyphrase),
            username=by,
        )
        decision.known = sorted(
            each.cause
            for derived in derive(load_layers(domain, [keyphrase.key])).values()
            for each in derived.disagreements
            if each.decision and each.decision.id == decision.pk
        )
        decision.save(update_fields=["known"])
        derive_again(domain, [keyphrase.key])
        keyphrase.refresh_from_db()
    return decision


def withdraw(decision: Decision, *, by: str = "") -> None:
    """Derive the vocabulary as if the decision had never been made."""
    with locked(decision.domain):
        standing = Decision.objects.filter(pk=decision.pk, withdrawn_at=None)
        if standing.update(withdrawn_at=timezone.now(), withdrawn_by=by):
            covered = decision.covered.values_list("key", flat=True)
            derive_again(decision.domain, [decision.keyphrase.key, *covered])


def history(domain: Domain) -> QuerySet[Decision]:
    return _newest_first(domain.decisions.all())


def history_of(keyphrase: StoredKeyphrase) -> QuerySet[Decision]:
    """Return the decisions on a keyphrase, on what it stands for, and in its favour."""
    ids = [keyphrase.pk, *keyphrase.redirected.values_list("pk", flat=True)]
    return _newest_first(Decision.objects.filter(Q(keyphrase__in=ids) | Q(other__in=ids)))


def standing_on(keyphrase: StoredKeyphrase) -> QuerySet[Decision]:
    """Return the decisions on a keyphrase, and on a label that stands for it."""
    labels = keyphrase.redirected.values_list("pk", "matches")
    ids = [pk for pk, matches in labels if matches.get("", [None])[0] == keyphrase.pk]
    return Decision.objects.filter(keyphrase__in=[keyphrase.pk, *ids], withdrawn_at=None)


def _newest_first(decisions: QuerySet[Decision]) -> QuerySet[Decision]:
    return decisions.select_related("keyphrase", "other").order_by("-pk")


def sentence_for(decision: Decision) -> str:
    """Say what was decided, in the keyphrase's label of the time or, if it had none, today's."""
    label = str(decision.keyphrase) if decision.label == decision.keyphrase.uri else decision.label
    deprecation = (
        _("Deprecated “%(label)s” in favour of “%(other)s”.")
        if decision.other
        else _("Deprecated “%(label)s”.")
    )
    sentences = {
        DecisionKind.ADDITION: _("Added “%(text)s”."),
        DecisionKind.APPROVAL: _("Approved “%(label)s”."),
        DecisionKind.REJECTION: _("Rejected “%(label)s”."),
        DecisionKind.EXCLUSION: _("Excluded “%(label)s” from suggestions."),
        DecisionKind.DEPRECATION: deprecation,
        DecisionKind.RENAME: _("Renamed “%(label)s” to “%(text)s”."),
        DecisionKind.SYNONYM: _("Gave “%(label)s” the synonym “%(text)s”."),
        DecisionKind.NO_SYNONYM: _("Removed the synonym “%(text)s” from “%(label)s”."),
        DecisionKind.MERGE: _("Merged “%(label)s” into “%(other)s”."),
        DecisionKind.NO_MERGE: _(
            "Kept “%(label)s” apart from the keyphrases that share its label."
        ),
        DecisionKind.TYPE: _("Typed “%(label)s” as: %(type)s."),
        DecisionKind.BRANCH_TYPE: _("Typed “%(label)s” and all that is narrower as: %(type)s."),
        DecisionKind.COLLECTION_TYPE: _("Typed the collection “%(label)s” as: %(type)s."),
        DecisionKind.CONFIRMATION: _("Kept a decision on “%(label)s” in spite of the thesaurus."),
    }
    values = {"label": label, "text": decision.text, "other": decision.other}
    values["type"] = str(KEYPHRASE_TYPES.get(decision.text, ""))
    return sentences[DecisionKind(decision.kind)] % values
