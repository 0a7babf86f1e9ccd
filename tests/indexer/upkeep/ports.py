"""A domain in which the records x and y plainly lack a keyphrase each."""

from tests.indexer.factories import make_domain, make_record

TOWNS = ["Arles", "Lyon", "Nîmes", "Vienne", "Autun", "Reims"]


def ports_domain():
    domain = make_domain("d", name="Ports")
    for town in TOWNS:
        make_record(domain, f"a-{town}", f"Les amphores du port de {town}", "", ["Amphore", "Vin"])
        make_record(domain, f"s-{town}", f"Une sépulture à {town}", "", ["Sépulture", "Gaule"])
    make_record(domain, "x", "Les amphores du port de Fos", "Une amphore < 2 m & <3.", ["Vin"])
    make_record(domain, "y", "Une sépulture à Fos", "", ["Gaule"])
    return domain


def keyphrase(domain, label):
    return domain.keyphrases.get(label=label, redirect=None)


def shown(response):
    """Return a page's lines as {(record, label): line}, in order."""
    lines = response.context["lines"]
    return {(line.row.record.identifier, line.row.keyphrase.label): line for line in lines}
