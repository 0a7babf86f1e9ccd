"""A domain's controlled vocabulary."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from indexer.models.domains import Domain

__all__ = [
    "KeyphraseStatus",
    "Label",
    "LabelKind",
    "LooseLink",
    "Relation",
    "RelationKind",
    "StoredKeyphrase",
]


class KeyphraseStatus(models.TextChoices):
    APPROVED = "approved", _("approved")
    PROPOSED = "proposed", _("proposed")
    DEPRECATED = "deprecated", _("deprecated")
    EXCLUDED = "excluded", _("excluded")


class StoredKeyphrase(models.Model):
    domain = models.ForeignKey(Domain, models.CASCADE, related_name="keyphrases")
    # The URI, or else `label_key(label)`.
    key = models.TextField()
    # Empty for a URI whose label is not known yet.
    label = models.TextField(blank=True)
    uri = models.TextField(blank=True)
    note = models.TextField(blank=True)
    notation = models.TextField(blank=True)
    status = models.CharField(
        max_length=16, choices=KeyphraseStatus, default=KeyphraseStatus.APPROVED
    )
    successor = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="predecessors"
    )
    # A vocabulary file or a manager vouches for it, so it is suggested even if no record has it.
    listed = models.BooleanField(default=False)
    # What a vocabulary file last said. A new edition applies only what differs from this, so
    # that importing it again does not take back a manager's decisions.
    stated_label = models.TextField(blank=True)
    stated_deprecated = models.BooleanField(default=False)
    stated_successor = models.TextField(blank=True)
    # Shared by the concepts of one file, by which a later file is known as its new edition.
    edition = models.CharField(max_length=16, blank=True)
    # A manager chose its label, so the spellings on its records no longer count.
    renamed = models.BooleanField(default=False)
    # A manager declined to merge it with the concepts that share its label.
    kept_apart = models.BooleanField(default=False)

    class Meta:
        db_table = "indexer_keyphrase"
        constraints = [models.UniqueConstraint(name="one_keyphrase", fields=["domain", "key"])]

    def __str__(self) -> str:
        return self.label or self.uri


class LabelKind(models.TextChoices):
    PREFERRED = "preferred"
    SYNONYM = "synonym"
    FORMER = "former"
    # The URI of a keyphrase that was merged into this one. Its `folded` is empty.
    FORMER_URI = "former_uri"


class Label(models.Model):
    """A name that a keyphrase is found by. The preferred label has a row too."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="+", db_index=False)
    keyphrase = models.ForeignKey(StoredKeyphrase, models.CASCADE, related_name="labels")
    kind = models.CharField(max_length=16, choices=LabelKind)
    text = models.TextField()
    key = models.TextField()
    folded = models.TextField()

    class Meta:
        indexes = [
            models.Index(fields=["domain", "key"]),
            models.Index(fields=["domain", "folded"]),
        ]

    def __str__(self) -> str:
        return self.text


class RelationKind(models.TextChoices):
    BROADER = "broader"
    RELATED = "related"


class Relation(models.Model):
    source = models.ForeignKey(StoredKeyphrase, models.CASCADE, related_name="relations")
    target = models.ForeignKey(StoredKeyphrase, models.CASCADE, related_name="inverse_relations")
    kind = models.CharField(max_length=16, choices=RelationKind)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_relation", fields=["source", "kind", "target"])
        ]

    def __str__(self) -> str:
        return f"{self.source} {self.kind} {self.target}"


class LooseLink(models.Model):
    """A thesaurus's link to a concept that no file has listed yet. It is tied when one does."""

    class Kind(models.TextChoices):
        BROADER = "broader"
        RELATED = "related"
        SUCCESSOR = "successor"

    source = models.ForeignKey(StoredKeyphrase, models.CASCADE, related_name="loose_links")
    kind = models.CharField(max_length=16, choices=Kind)
    uri = models.TextField()

    def __str__(self) -> str:
        return f"{self.source} {self.kind} {self.uri}"
