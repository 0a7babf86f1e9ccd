"""The Records page's filters by source, language, import, delivery and date."""

from datetime import UTC, datetime

import pytest

from indexer.forms import search
from tests.indexer.factories import make_domain
from tests.indexer.state import url

GERMAN = (
    "Die Ausgrabung der römischen Siedlung brachte zahlreiche Gefäße zutage, die wir hier "
    "beschreiben und mit den Funden aus den benachbarten Städten am Rhein vergleichen."
)


@pytest.fixture
def domain(db):
    return make_domain("d")


@pytest.fixture
def found(untrained, keyco, dump, domain, as_manager, anne, settings):
    settings.TIME_ZONE = "Europe/Paris"
    keyco("import_records", "other", dump(a={"metadata": {"source": "Gallia"}}, z=["Vase"]))
    first = dump(
        a={"metadata": {"source": "Revue archéologique de l’Est"}},
        b={"metadata": {"source": ["Gallia", "x" * 5000]}, "language": "en"},
    )
    second = dump(
        b={"metadata": {"year": "1999"}, "language": "en"},
        c={"abstract": GERMAN, "language": ""},
        d={"title": "1914", "language": ""},
    )
    for path in (first, second):
        assert not keyco("import_records", "d", path).error
    # In Paris, the last minute of 1 March and the first of 2 March.
    for identifier, hour, minute in (("a", 22, 59), ("b", 23, 0)):
        added = datetime(2020, 3, 1, hour, minute, tzinfo=UTC)
        domain.records.filter(identifier=identifier).update(created_at=added)
    anne.index("a", "Vase")
    keyco("export_records", "d", "--undelivered")
    anne.index("c", "Vase")

    def found(**query):
        context = as_manager.get(url("records"), query).context
        ids = "".join(sorted(record.identifier for record in context["records"]))
        return ids if context["form"].is_valid() else [*context["form"].errors]

    return found


def test_each_filter_finds_its_records_and_they_combine(found):
    expected = [
        ({"source": "ARCHEOLOGIQUE revue"}, "a"),
        ({"source": "gallia"}, "b"),
        ({"language": "fr"}, "ad"),
        ({"language": "de"}, "c"),
        ({"imported": "1"}, "ab"),
        ({"imported": "2"}, "bcd"),
        ({"delivery": "1"}, "a"),
        ({"delivery": "none"}, "c"),
        ({"until": "2020-03-01"}, "a"),
        ({"since": "2020-03-02", "until": "2020-03-02"}, "b"),
        ({"since": "2020-03-03"}, "cd"),
        ({"dated": "changed", "since": "2020-03-03"}, "ac"),
        ({"dated": "changed", "until": "2020-03-03"}, ""),
        ({"imported": "2", "status": "pending"}, "bd"),
        ({"imported": "2", "keyphrase": "vase"}, "c"),
        ({"language": "fr", "text": "1914"}, "d"),
        ({"imported": "3"}, ["imported"]),
        ({"delivery": "9" * 30}, ["delivery"]),
        ({"since": "2020-03-02", "until": "2020-03-01"}, ["until"]),
        ({"since": "0001-01-01", "until": "9999-12-31"}, ["since", "until"]),
    ]
    assert [(query, found(**query)) for query, _ in expected] == expected


def test_an_import_that_is_too_old_to_be_listed_is_found_by_its_link(found, monkeypatch):
    monkeypatch.setattr(search, "LISTED", 1)
    assert found(imported="1") == "ab"
