"""What managers decided about keyphrases, and where a thesaurus has since said otherwise."""

from django.db import models
from django.utils import timezone

from indexer.models.domains import Domain
from indexer.models.vocabulary import StoredKeyphrase

__all__ = ["Conflict", "ConflictKind", "Decision", "DecisionKind"]


class DecisionKind(models.TextChoices):
    ADDITION = "addition"
    APPROVAL = "approval"
    REJECTION = "rejection"
    EXCLUSION = "exclusion"
    DEPRECATION = "deprecation"
    RENAME = "rename"
    SYNONYM = "synonym"
    NO_SYNONYM = "no_synonym"
    MERGE = "merge"
    NO_MERGE = "no_merge"
    TYPE = "type"
    BRANCH_TYPE = "branch_type"
    COLLECTION_TYPE = "collection_type"
    # That an earlier decision stands in spite of a conflict.
    CONFIRMATION = "confirmation"


class Decision(models.Model):
    """Rows are only ever added. One is *standing* until it is withdrawn."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="decisions")
    keyphrase = models.ForeignKey(StoredKeyphrase, models.CASCADE, related_name="decisions")
    kind = models.CharField(max_length=16, choices=DecisionKind)
    # The label that is given, a synonym or a type; for a confirmation, the conflict's `cause`.
    text = models.TextField(blank=True)
    # What it is merged into, or deprecated for.
    other = models.ForeignKey(StoredKeyphrase, models.CASCADE, null=True, related_name="+")
    # The concepts of its branch or collection, as the thesaurus has them now.
    covered = models.ManyToManyField(StoredKeyphrase, related_name="+")
    # The keyphrase's label at the time, for the history.
    label = models.TextField(blank=True)
    # The causes of conflict that were there already, and so are none.
    known = models.JSONField(default=list)
    # Both are empty for a decision of release 1, which recorded neither.
    username = models.CharField(max_length=150, blank=True)
    made_at = models.DateTimeField(default=timezone.now, null=True)
    withdrawn_by = models.CharField(max_length=150, blank=True)
    withdrawn_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.kind} of {self.keyphrase}"


class ConflictKind(models.TextChoices):
    # The thesaurus prefers another label than a rename gave.
    LABEL = "label"
    # It deprecates what a manager added or approved.
    DEPRECATED = "deprecated"
    # It deprecates what a keyphrase was merged into, or deprecated for.
    TARGET = "target"
    # It gives that keyphrase other successors.
    SUCCESSOR = "successor"
    # It lists a label that was rejected, or merged into another keyphrase.
    LISTED = "listed"
    # It gives a concept several successors, and no manager has chosen.
    SPLIT = "split"


class Conflict(models.Model):
    """Something for a manager to settle. It is derived, like a keyphrase's status."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="conflicts")
    keyphrase = models.ForeignKey(StoredKeyphrase, models.CASCADE, related_name="conflicts")
    decision = models.ForeignKey(Decision, models.CASCADE, null=True, related_name="conflicts")
    kind = models.CharField(max_length=16, choices=ConflictKind)
    # What the thesaurus says: a label, or keys on a line each.
    detail = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"{self.kind} of {self.keyphrase}"

    @property
    def cause(self) -> str:
        return f"{self.kind}:{self.detail}"
