"""What a domain's thesauri say. Only `import_vocabulary` writes it."""

from django.db import models

from indexer.models.domains import Domain

__all__ = ["StoredDescription", "Thesaurus"]


class Thesaurus(models.Model):
    """The vocabulary files that make one whole. A list of labels is one too."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="thesauri")
    # Given by the user if `named`; else the files' own title, or their host. A list has none.
    name = models.CharField(max_length=200, blank=True)
    named = models.BooleanField(default=False)
    # The hosts of its concepts' URIs, and its concept schemes: by these a further part is known.
    hosts = models.JSONField(default=list)
    schemes = models.JSONField(default=list)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(name="one_thesaurus", fields=["domain", "name"])]

    def __str__(self) -> str:
        return self.name


class StoredDescription(models.Model):
    """All that is said of one concept, collection or concept scheme."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="descriptions", db_index=False)
    thesaurus = models.ForeignKey(Thesaurus, models.CASCADE, related_name="descriptions")
    # That of its keyphrase, if it is a concept.
    key = models.TextField()
    subject = models.TextField()
    # As `keyco.thesauri.statements.to_json` writes them.
    statements = models.TextField()
    # The labels that earlier editions preferred.
    former_labels = models.JSONField(default=list)
    # The latest complete edition lacks it.
    missing = models.BooleanField(default=False)
    is_collection = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_description", fields=["domain", "key"])]
        indexes = [
            models.Index(
                name="collections", fields=["domain"], condition=models.Q(is_collection=True)
            )
        ]

    def __str__(self) -> str:
        return self.subject
