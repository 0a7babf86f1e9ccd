"""Records, their current keyphrases, and the form in which they arrived."""

from collections.abc import Iterable

from django.db import models
from django.utils.translation import gettext_lazy as _

from indexer.models.domains import Domain
from indexer.models.vocabulary import StoredKeyphrase
from keyco.keyphrases import Keyphrase
from keyco.plain import plain
from keyco.records import MAX_ID_LENGTH, Record, Source, metadata_from_json

__all__ = ["Indexing", "RecordStatus", "StoredRecord", "StoredSource"]


class RecordStatus(models.TextChoices):
    PENDING = "pending", _("pending")
    INDEXED = "indexed", _("indexed")
    AUTOMATIC = "automatic", _("automatic")


class StoredRecordManager(models.Manager["StoredRecord"]):
    def indexed(self) -> models.QuerySet["StoredRecord"]:
        """Return those that people have indexed. Only they are training data."""
        return self.filter(status=RecordStatus.INDEXED)

    def pending(self) -> models.QuerySet["StoredRecord"]:
        return self.filter(status=RecordStatus.PENDING)


class StoredRecord(models.Model):
    domain = models.ForeignKey(Domain, models.CASCADE, related_name="records", db_index=False)
    identifier = models.CharField(max_length=MAX_ID_LENGTH)
    status = models.CharField(max_length=16, choices=RecordStatus, default=RecordStatus.PENDING)
    # Raised by every change of text, indexing or trainee's review, so a stale edit can be refused.
    version = models.PositiveIntegerField(default=0)
    expected_f1 = models.FloatField(null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    # As its file stated it, if it did.
    language = models.TextField(blank=True)
    # Found from the text where no file has stated one, unless the text is too short to tell.
    identified_language = models.TextField(blank=True, default="")
    digest = models.CharField(max_length=24)
    title = models.TextField(blank=True)
    abstract = models.TextField(blank=True)
    # {name: [value, …]}
    metadata = models.JSONField(default=dict, blank=True)
    # The plain form of the text without case or accents, for searching.
    folded = models.TextField(blank=True)
    # Likewise the start of its metadata's `source`: its journal, series or collection.
    folded_source = models.TextField(blank=True, default="")
    keyphrases: "models.ManyToManyField[StoredKeyphrase, Indexing]" = models.ManyToManyField(
        StoredKeyphrase,
        through="Indexing",
        through_fields=("record", "keyphrase"),
        related_name="records",
    )

    objects = StoredRecordManager()

    VALUE_FIELDS = (
        *("domain", "identifier", "title", "abstract"),
        *("language", "identified_language", "metadata"),
    )

    class Meta:
        db_table = "indexer_record"
        constraints = [models.UniqueConstraint(name="one_record", fields=["domain", "identifier"])]
        indexes = [
            models.Index(fields=["domain", "status", "id"]),
            models.Index(name="records_by_doubt", fields=["domain", "status", "expected_f1", "id"]),
            models.Index(fields=["domain", "digest"]),
            models.Index(fields=["domain", "language", "identified_language"]),
            # A search walks it from the newest record back, and filters without reading the rows.
            models.Index(
                name="records_by_arrival",
                fields=[
                    *("domain", "id", "created_at"),
                    *("language", "identified_language", "folded_source"),
                ],
            ),
        ]

    def __str__(self) -> str:
        return self.plain_title or self.identifier

    @property
    def text_language(self) -> str:
        """Empty if no file has stated it, and the text is too short to tell."""
        return self.language or self.identified_language

    @property
    def plain_title(self) -> str:
        return plain(self.title)

    @property
    def plain_abstract(self) -> str:
        return plain(self.abstract)

    def as_value(
        self, keyphrases: Iterable[Keyphrase] = (), source: Source | None = None
    ) -> Record:
        """Return the record as the library takes it. This reads only the `VALUE_FIELDS`."""
        return Record(
            id=self.identifier,
            title=self.title,
            abstract=self.abstract,
            language=self.text_language,
            keyphrases=tuple(keyphrases),
            source=source,
            metadata=metadata_from_json(self.metadata),
        )


class IndexingManager(models.Manager["Indexing"]):
    def get_queryset(self) -> models.QuerySet["Indexing"]:
        return super().get_queryset().filter(keyphrase__isnull=False)

    def by_people(self) -> models.QuerySet["Indexing"]:
        """Return the uses that are not machine-made. Only they are training data."""
        return self.filter(run=None)


class Indexing(models.Model):
    """One use of a keyphrase by a record. `services.vocabulary.indexing` writes them."""

    record = models.ForeignKey(
        StoredRecord, models.CASCADE, related_name="indexing", db_index=False
    )
    # As the file or the indexer gave it. No merge and no thesaurus changes that.
    chosen = models.ForeignKey(StoredKeyphrase, models.RESTRICT, related_name="+")
    spelling = models.TextField(blank=True)
    # What the file said of it besides, as `keyco.codings.as_text` writes that.
    coding = models.TextField(blank=True)
    # A file gave it as a bare label, and no indexer has reviewed it.
    by_label = models.BooleanField(default=False)
    # The automatic run that chose it, and its probability then. A review clears both.
    run = models.ForeignKey(
        "AutomaticRun", models.RESTRICT, null=True, related_name="indexing", db_index=False
    )
    probability = models.FloatField(null=True)
    position = models.PositiveIntegerField()
    # What everyone sees for it. Nothing, if another use of the record comes to the same.
    keyphrase = models.ForeignKey(
        StoredKeyphrase, models.RESTRICT, null=True, related_name="indexing", db_index=False
    )

    objects = IndexingManager()
    with_duplicates = models.Manager()  # noqa: DJ012

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(name="one_use", fields=["record", "keyphrase"])]
        indexes = [
            models.Index(fields=["keyphrase", "run", "record"]),
            models.Index(
                name="automatic_uses", fields=["run"], condition=models.Q(run__isnull=False)
            ),
        ]

    def __str__(self) -> str:
        return f"{self.record}: {self.keyphrase}"


class StoredSource(models.Model):
    record = models.OneToOneField(
        StoredRecord, models.CASCADE, primary_key=True, related_name="source"
    )
    format = models.CharField(max_length=32)
    subjects = models.TextField(blank=True)
    data = models.BinaryField()
    read_as = models.JSONField(default=dict)

    class Meta:
        db_table = "indexer_source"

    def __str__(self) -> str:
        return f"{self.record} as {self.format}"

    def as_value(self) -> Source:
        return Source(self.format, bytes(self.data), self.subjects, self.read_as)
