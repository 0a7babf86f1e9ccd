"""What a domain holds, in a form that does not depend on the rows' ids."""

from django.urls import reverse

from indexer.models import (
    Change,
    Domain,
    Indexing,
    Label,
    LooseLink,
    Relation,
    StoredKeyphrase,
    StoredRecord,
    StoredSource,
)
from indexer.services.vocabulary.keyphrases import vocabulary_of

EXAMPLE = "http://example.org/"


def shown(keyphrase):
    """Return `Vase`, or `Vase <a>` for the concept http://example.org/a."""
    uri = keyphrase.uri.removeprefix(EXAMPLE)
    return f"{keyphrase.label} <{uri}>".strip() if uri else keyphrase.label


def indexing(slug="d"):
    records = StoredRecord.objects.filter(domain__slug=slug).prefetch_related("indexing__keyphrase")
    return {r.identifier: [shown(use.keyphrase) for use in r.indexing.all()] for r in records}


def vocabulary(slug="d"):
    return {shown(row): row.status for row in vocabulary_of(Domain.objects.get(slug=slug))}


def keyphrase(name, slug="d"):
    [row] = [row for row in StoredKeyphrase.objects.filter(domain__slug=slug) if shown(row) == name]
    return row


def content(slug="d"):
    texts = StoredRecord.objects.filter(domain__slug=slug).values_list(
        "identifier", "title", "abstract", "status"
    )
    labels = Label.objects.filter(domain__slug=slug).values_list("keyphrase__key", "kind", "text")
    links = Relation.objects.filter(source__domain__slug=slug).values_list(
        "source__key", "kind", "target__key"
    )
    successors = StoredKeyphrase.objects.filter(domain__slug=slug).values_list(
        "key", "successor__key"
    )
    return (
        sorted(texts),
        indexing(slug),
        vocabulary(slug),
        sorted(labels),
        sorted(links),
        dict(successors),
    )


def every_row():
    tables = (
        Domain,
        StoredRecord,
        StoredSource,
        Indexing,
        StoredKeyphrase,
        Label,
        Relation,
        LooseLink,
        Change,
    )
    return [list(table.objects.order_by("pk").values_list()) for table in tables]


def logged_since(revision, slug="d"):
    """Return the records and the keyphrases' ids that the log tells other processes about."""
    changes = Change.objects.filter(domain__slug=slug, revision__gt=revision)
    return (
        {record for change in changes for record in change.records},
        {pk for change in changes for pk in change.keyphrases},
    )


def revision(slug="d"):
    return Domain.objects.get(slug=slug).revision


def url(name, *arguments):
    return reverse(name, args=["d", *arguments])


def text(response):
    return response.content.decode()
