"""A domain's keyphrases, as everyone sees them."""

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from indexer.models.domains import Domain
from indexer.models.thesauri import Thesaurus
from keyco.keyphrases import KeyphraseType

__all__ = [
    "CURRENT_LABEL_KINDS",
    "KEYPHRASE_TYPES",
    "KeyphraseStatus",
    "KeyphraseSummary",
    "Label",
    "LabelKind",
    "Relation",
    "RelationKind",
    "StoredKeyphrase",
]

KEYPHRASE_TYPES = {
    KeyphraseType.TOPIC.value: pgettext_lazy("type of keyphrase", "topic"),
    KeyphraseType.PLACE.value: pgettext_lazy("type of keyphrase", "place"),
    KeyphraseType.PERIOD.value: pgettext_lazy("type of keyphrase", "period"),
    KeyphraseType.PERSON.value: pgettext_lazy("type of keyphrase", "person"),
    KeyphraseType.ORGANISATION.value: pgettext_lazy("type of keyphrase", "organisation"),
    KeyphraseType.EVENT.value: pgettext_lazy("type of keyphrase", "event"),
    KeyphraseType.WORK.value: pgettext_lazy("type of keyphrase", "work"),
    KeyphraseType.FORM.value: pgettext_lazy("type of keyphrase", "form"),
}


class KeyphraseStatus(models.TextChoices):
    APPROVED = "approved", _("approved")
    PROPOSED = "proposed", _("proposed")
    DEPRECATED = "deprecated", _("deprecated")
    EXCLUDED = "excluded", _("excluded")
    REJECTED = "rejected", _("rejected")


class StoredKeyphrase(models.Model):
    """A URI or a label that something has named. It is deleted only with its domain."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="keyphrases")
    # The URI, or else `label_key` of the label that it came with. It never changes.
    key = models.TextField()
    uri = models.TextField(blank=True)
    # The label as most of its records spell it.
    spelling = models.TextField(blank=True)
    # The commonest `Indexing.coding` among them.
    coding = models.TextField(blank=True)
    # No import into an open domain has brought it, so it waits for a thesaurus or a manager.
    proposed = models.BooleanField(default=False)

    # The other fields are written by `services.vocabulary.deriving` alone.

    # Empty for a URI whose label is not known yet.
    label = models.TextField(blank=True)
    note = models.TextField(blank=True)
    notation = models.TextField(blank=True)
    scheme = models.TextField(blank=True)
    type = models.CharField(max_length=16, choices=KEYPHRASE_TYPES, blank=True)
    # Its `coding`, or else that of the label that stands for it.
    heading = models.TextField(blank=True)
    status = models.CharField(
        max_length=16, choices=KeyphraseStatus, default=KeyphraseStatus.APPROVED
    )
    thesaurus = models.ForeignKey(Thesaurus, models.SET_NULL, null=True, related_name="+")
    # A vocabulary file or a manager vouches for it, so it is suggested even if no record has it.
    listed = models.BooleanField(default=False)
    kept_apart = models.BooleanField(default=False)
    # What everyone sees in its place, because of a merge or because its label is a concept's.
    redirect = models.ForeignKey("self", models.SET_NULL, null=True, related_name="redirected")
    # For a label, by its spelling or else under "": the ids of its concept and of that's redirect.
    matches = models.JSONField(default=dict)
    # For a label that several concepts prefer: their ids.
    homonyms = models.JSONField(default=list)
    # If it is deprecated: the ids of its successors, and the end of the chain if it has only one.
    successors = models.JSONField(default=list)
    successor = models.ForeignKey("self", models.SET_NULL, null=True, related_name="predecessors")

    class Meta:
        db_table = "indexer_keyphrase"
        constraints = [models.UniqueConstraint(name="one_keyphrase", fields=["domain", "key"])]
        indexes = [
            models.Index(name="keyphrases_by_uri", fields=["domain", "uri"]),
            models.Index(name="keyphrases_by_status", fields=["domain", "status"]),
        ]

    def __str__(self) -> str:
        return self.label or self.uri

    @property
    def is_concept(self) -> bool:
        return bool(self.uri and self.thesaurus_id)

    @property
    def in_thesaurus(self) -> bool:
        """Whether a vocabulary file lists it: as a concept, or in a plain list of labels."""
        return self.thesaurus_id is not None

    @property
    def is_suggested(self) -> bool:
        if self.domain.thesauri_only and not self.in_thesaurus:
            return False
        proposed = self.status == KeyphraseStatus.PROPOSED and not self.domain.is_closed
        return bool(self.label) and (proposed or self.status == KeyphraseStatus.APPROVED)


class KeyphraseSummary(models.Model):
    """What a keyphrase is searched, counted and sorted by, in one narrow row.

    `services.vocabulary.summaries` derives it from the keyphrase, its labels and its uses.
    """

    keyphrase = models.OneToOneField(
        StoredKeyphrase, models.CASCADE, primary_key=True, related_name="summary"
    )
    domain = models.ForeignKey(Domain, models.DO_NOTHING, related_name="+", db_index=False)
    # It is in the vocabulary: listed, or shown by a record.
    present = models.BooleanField()
    # The records that people gave it.
    uses = models.IntegerField()
    status = models.CharField(max_length=16, choices=KeyphraseStatus)
    listed = models.BooleanField()
    in_thesaurus = models.BooleanField()
    unlabelled = models.BooleanField()
    # Its label, folded.
    sort_key = models.TextField()
    # All its labels, folded, as `summaries.joined_labels` writes them.
    labels = models.TextField()

    class Meta:
        # Each has the status too, so that a late page of one status reads no row.
        indexes = [
            models.Index(
                name=name, fields=["domain", *order, "status"], condition=models.Q(present=True)
            )
            for name, order in {
                "vocabulary_by_use": ["-uses", "unlabelled", "sort_key", "keyphrase"],
                "vocabulary_by_label": ["unlabelled", "sort_key", "keyphrase"],
                "vocabulary_by_age": ["keyphrase", "unlabelled"],
            }.items()
        ]

    def __str__(self) -> str:
        return self.sort_key


class LabelKind(models.TextChoices):
    PREFERRED = "preferred"
    SYNONYM = "synonym"
    HIDDEN = "hidden"
    FORMER = "former"
    # The preferred label of another language, and any further one in it.
    TRANSLATION = "translation"
    FOREIGN_SYNONYM = "foreign_synonym"


CURRENT_LABEL_KINDS = LabelKind.PREFERRED, LabelKind.SYNONYM, LabelKind.HIDDEN
"""The names that a keyphrase has now, in the domain's language."""


class Label(models.Model):
    """A name that a keyphrase is found by, derived like its label, which has a row too."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="+", db_index=False)
    keyphrase = models.ForeignKey(StoredKeyphrase, models.CASCADE, related_name="labels")
    kind = models.CharField(max_length=16, choices=LabelKind)
    text = models.TextField()
    key = models.TextField()
    # It follows from the key, so its index finds both.
    folded = models.TextField()
    # Empty for the domain's own.
    language = models.TextField(blank=True, default="")

    class Meta:
        indexes = [
            models.Index(fields=["domain", "folded"]),
            models.Index(name="labels_by_language", fields=["domain", "language"]),
        ]

    def __str__(self) -> str:
        return self.text


class RelationKind(models.TextChoices):
    BROADER = "broader"
    NARROWER = "narrower"
    RELATED = "related"
    REPLACED_BY = "replaced_by"
    REPLACES = "replaces"


class Relation(models.Model):
    """A link in the description of `source`, kept here so that it is found from either end."""

    source = models.ForeignKey(StoredKeyphrase, models.CASCADE, related_name="relations")
    target = models.ForeignKey(StoredKeyphrase, models.CASCADE, related_name="inverse_relations")
    kind = models.CharField(max_length=16, choices=RelationKind)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_relation", fields=["source", "kind", "target"])
        ]

    def __str__(self) -> str:
        return f"{self.source} {self.kind} {self.target}"
