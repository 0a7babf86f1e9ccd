"""What a domain holds, in a form that does not depend on the rows' ids."""

import io

from django.urls import reverse

from indexer.models import (
    Change,
    Conflict,
    Decision,
    Domain,
    Indexing,
    Label,
    Relation,
    StoredDescription,
    StoredKeyphrase,
    StoredRecord,
    StoredSource,
    Thesaurus,
)
from indexer.services.transfer.exporting import export_vocabulary
from indexer.services.vocabulary.keyphrases import vocabulary_of
from keyco.keyphrases import fold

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
    rows = StoredKeyphrase.objects.filter(domain__slug=slug, redirect=None)
    [row] = [row for row in rows if shown(row) == name]
    return row


def skos(slug="d"):
    """Return the lines of the vocabulary's export as N-Triples."""
    file = io.BytesIO()
    export_vocabulary(Domain.objects.get(slug=slug), file, "skos-turtle", filename="x.nt")
    return sorted(file.getvalue().decode().splitlines())


def content(slug="d"):
    texts = StoredRecord.objects.filter(domain__slug=slug).values_list(
        "identifier", "title", "abstract", "status"
    )
    rows = vocabulary_of(Domain.objects.get(slug=slug))
    labels = Label.objects.filter(keyphrase__in=rows).values_list("keyphrase__key", "kind", "text")
    successors = dict(rows.values_list("key", "successor__key"))
    return sorted(texts), indexing(slug), vocabulary(slug), sorted(labels), successors, skos(slug)


def every_row():
    tables = (
        Domain,
        StoredRecord,
        StoredSource,
        Indexing,
        StoredKeyphrase,
        Label,
        Relation,
        Thesaurus,
        StoredDescription,
        Decision,
        Conflict,
        Change,
    )
    return [list(table._base_manager.order_by("pk").values_list()) for table in tables]


def assert_summaries_are_true():
    """Compare each keyphrase's summary with its row, its labels and its uses."""
    rows = StoredKeyphrase.objects.select_related("summary").prefetch_related("labels", "indexing")
    for row in rows:
        summary, uses, labels = row.summary, row.indexing.all(), row.labels.all()
        assert summary.uses == sum(use.run_id is None for use in uses)
        assert summary.present == (row.listed or bool(uses))
        assert (summary.status, summary.in_thesaurus) == (row.status, row.in_thesaurus)
        assert summary.sort_key == ("" if row.redirect_id else fold(row.label))
        found_by = set(summary.labels.replace(" ", "").split())
        assert found_by == {label.folded.replace(" ", "") for label in labels}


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
