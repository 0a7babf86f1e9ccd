"""A small French domain, the demo's records, and short ways to put a text to a model."""

from dataclasses import replace
from pathlib import Path

from keyco import DomainModel, Keyphrase, Record, read_records, suggest

FIXTURES = Path(__file__).parents[2] / "fixtures"
MAIN_METHODS = ["learned", "topiccorank"]


def indexed(identifier, text, *labels):
    return Record(identifier, text, keyphrases=tuple(map(Keyphrase, labels)))


def described(identifier, text, *labels, language="", **values):
    metadata = {name: (each,) if isinstance(each, str) else each for name, each in values.items()}
    return replace(indexed(identifier, text, *labels), language=language, metadata=metadata)


POTTERY = [
    indexed("1", "Le commerce du vin suit les amphores.", "Amphore", "Commerce", "Gaule"),
    indexed("2", "La céramique sort du four du potier.", "Céramique", "Four", "Gaule"),
    indexed("3", "Une amphore porte le vin à Rome.", "Amphore", "Commerce", "Vin"),
    indexed("4", "Une épée est dans la tombe.", "Sépulture", "Âge du Fer"),
]


def pottery(*vocabulary):
    return DomainModel.build(POTTERY, language="fr", vocabulary=vocabulary)


def thesaurus_only(*entries, language="fr"):
    vocabulary = [Keyphrase(each) if isinstance(each, str) else each for each in entries]
    return DomainModel.build(language=language, vocabulary=vocabulary)


def demo(path):
    """Return a demo domain's indexed records, and its pending ones."""
    records = list(read_records(FIXTURES / path))
    return [r for r in records if r.keyphrases], [r for r in records if not r.keyphrases]


def suggestions(model, text, method="learned", **options):
    found = suggest(model, Record("new", text), method=method, **{"limit": 500} | options)
    return found.suggestions


def labels(model, text, method="learned", kind=None, **options):
    found = suggestions(model, text, method, **options)
    return [each.label for each in found if kind in (None, each.kind)]


def marked(model, text, method="learned"):
    """Return what the text shows of each assigned suggestion that it holds."""
    return {
        each.label: [text[start:end] for start, end in each.spans]
        for each in suggestions(model, text, method)
        if each.keyphrase and each.spans
    }


def answers(model, records, **options):
    """Return all that the main methods say about the records."""
    return [
        suggest(model, record, method=method, limit=30, **options)
        for record in records
        for method in MAIN_METHODS
    ]
