"""Records, their current keyphrases, and the form in which they arrived."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from indexer.models.domains import Domain
from indexer.models.vocabulary import StoredKeyphrase
from keyco.plain import plain
from keyco.records import MAX_ID_LENGTH, Record, Source

__all__ = ["Indexing", "RecordStatus", "StoredRecord", "StoredSource"]


class RecordStatus(models.TextChoices):
    PENDING = "pending", _("pending")
    INDEXED = "indexed", _("indexed")


class StoredRecord(models.Model):
    domain = models.ForeignKey(Domain, models.CASCADE, related_name="records", db_index=False)
    identifier = models.CharField(max_length=MAX_ID_LENGTH)
    status = models.CharField(max_length=16, choices=RecordStatus, default=RecordStatus.PENDING)
    # Raised by every change of text or indexing, so that a stale edit can be refused.
    version = models.PositiveIntegerField(default=0)
    expected_f1 = models.FloatField(null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    # As its file stated it, if it did.
    language = models.TextField(blank=True)
    digest = models.CharField(max_length=24)
    title = models.TextField(blank=True)
    abstract = models.TextField(blank=True)
    # The plain form of the text without case or accents, for searching.
    folded = models.TextField(blank=True)
    keyphrases: "models.ManyToManyField[StoredKeyphrase, Indexing]" = models.ManyToManyField(
        StoredKeyphrase, through="Indexing", related_name="records"
    )

    class Meta:
        db_table = "indexer_record"
        constraints = [models.UniqueConstraint(name="one_record", fields=["domain", "identifier"])]
        indexes = [
            models.Index(fields=["domain", "status", "id"]),
            models.Index(fields=["domain", "status", "expected_f1"]),
            models.Index(fields=["domain", "digest"]),
        ]

    def __str__(self) -> str:
        return self.plain_title or self.identifier

    @property
    def plain_title(self) -> str:
        return plain(self.title)

    @property
    def plain_abstract(self) -> str:
        return plain(self.abstract)

    def as_value(self) -> Record:
        """Return the id and the text, as the library takes them."""
        return Record(self.identifier, self.title, self.abstract)


class Indexing(models.Model):
    """One current keyphrase of an indexed record."""

    record = models.ForeignKey(
        StoredRecord, models.CASCADE, related_name="indexing", db_index=False
    )
    keyphrase = models.ForeignKey(StoredKeyphrase, models.RESTRICT, related_name="indexing")
    position = models.PositiveIntegerField()
    # The label as the record gave it. The commonest one is shown, unless a thesaurus has its own.
    spelling = models.TextField(blank=True)
    # No URI and no person tied it to a concept, so it follows its label when a thesaurus changes.
    by_label = models.BooleanField(default=False)

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(name="one_use", fields=["record", "keyphrase"])]

    def __str__(self) -> str:
        return f"{self.record}: {self.keyphrase}"


class StoredSource(models.Model):
    record = models.OneToOneField(
        StoredRecord, models.CASCADE, primary_key=True, related_name="source"
    )
    format = models.CharField(max_length=32)
    subjects = models.TextField(blank=True)
    data = models.BinaryField()

    class Meta:
        db_table = "indexer_source"

    def __str__(self) -> str:
        return f"{self.record} as {self.format}"

    def as_value(self) -> Source:
        return Source(self.format, bytes(self.data), self.subjects)
