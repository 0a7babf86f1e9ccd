"""A search of a large domain stops early, and finds the newest of the same records."""

import random
from collections import defaultdict
from datetime import UTC, datetime

import pytest

from indexer.models import Review, Role, SentBackRecord
from indexer.services.db import selections, trigrams
from indexer.services.records.search import Search, find_records, indexers, text_languages
from indexer.views import records as records_view
from tests.indexer.desk import Desk
from tests.indexer.factories import make_domain, make_record
from tests.indexer.forms import forms_on

EARLY, MIDDLE, LATE = (datetime(2020, month, 1, tzinfo=UTC) for month in (1, 2, 3))


def filled(slug, chance, matches):
    """Return a domain of random records. `matches` gets those that meet each criterion."""
    domain = make_domain(slug)
    record_import, delivery = domain.imports.create(number=1), domain.deliveries.create(number=1)
    rates = defaultdict(lambda: chance.choice([0.1, 0.5, 0.9]))

    for number in range(40):
        names = "text", "keyphrase", "source", "language", "added", "changed", "undelivered"
        names += "import", "delivery", "indexer"
        has = {name for name in names if chance.random() < rates[name]}
        labels = ["Vin rouge", "Vin blanc"] if "keyphrase" in has else ["Four"][: number % 2]
        row = make_record(domain, f"r{number}", "amphore" if "text" in has else "four", "", labels)
        domain.records.filter(pk=row.pk).update(
            folded_source="gallia" if "source" in has else "",
            language="en" if "language" in has else "",
            created_at=LATE if "added" in has else EARLY,
        )
        domain.changed_records.filter(record=row).delete()
        domain.changed_records.create(
            record=row,
            first_changed_at=EARLY,
            changed_at=LATE if "changed" in has else EARLY,
            undelivered="undelivered" in has,
        )
        if "import" in has:
            record_import.edits.create(record=row)
        if "delivery" in has:
            delivery.records.create(identifier=row.identifier)
        reviews = [row.reviews.create(username="anne") for _ in range(2)]
        for undone in () if "indexer" in has else reviews:
            row.reviews.create(username="anne", undoes=undone)
        for name in has | ({"status"} if labels else set()):
            matches[name].add(row.pk)
    return domain


CRITERIA = {
    "text": {"text": "amphore"},
    "keyphrase": {"keyphrase": "vin"},
    "status": {"status": "indexed"},
    "source": {"source": "Gallia"},
    "language": {"language": "en"},
    "added": {"added_since": MIDDLE},
    "changed": {"changed_since": MIDDLE},
    "undelivered": {"undelivered": True},
    "import": {"record_import": 1},
    "delivery": {"delivery": 1},
    "indexer": {"indexer": "anne"},
}


@pytest.mark.parametrize("seed", range(2))
def test_any_criteria_and_limit_give_the_newest_records_that_meet_them_all(db, monkeypatch, seed):
    for name, value in {"FIRST_STEP": 3, "GROWTH": 2, "SCAN_STEP": 4, "SCAN_STEPS": 4}.items():
        monkeypatch.setattr(selections, name, value)
    chance, matches = random.Random(seed), defaultdict(set)
    domain = filled("d", chance, matches)
    filled("other", chance, defaultdict(set))
    everything = set(domain.records.values_list("pk", flat=True))
    for _ in range(200):
        names = chance.sample(sorted(CRITERIA), chance.randrange(4))
        search = Search(**{key: value for name in names for key, value in CRITERIA[name].items()})
        expected = sorted(everything.intersection(*map(matches.get, names)), reverse=True)
        limit = chance.choice([None, 1, 3, 7, 30])
        assert find_records(domain, search, limit) == expected[:limit], (names, limit)


def test_the_lists_of_indexers_and_languages_hold_the_domains_own(domain):
    one, two, three, *_ = domain.records.all()
    elsewhere = make_record(make_domain("other", "it"))
    for row, name in ((one, "zoe"), (two, "zoe"), (two, "anne"), (elsewhere, "bruno")):
        row.reviews.create(username=name)
    Review.objects.create(record=one, username="eve", undoes=one.reviews.create(username="carla"))
    domain.records.update(language="", identified_language="")
    domain.records.filter(pk=two.pk).update(language="en", identified_language="es")
    domain.records.filter(pk=three.pk).update(identified_language="de")
    assert indexers(domain) == ["anne", "zoe"]
    assert text_languages(domain) == {"fr", "en", "de"}


@pytest.fixture
def maud(domain, monkeypatch):
    """A manager, for whom the ten records are a large domain, with pages of two."""
    monkeypatch.setattr(trigrams, "MIN_RECORDS", 10)
    monkeypatch.setattr(records_view, "COUNTED", 2)
    monkeypatch.setattr(records_view, "PAGE_LENGTH", 2)
    return Desk(domain, "maud", Role.MANAGER)


def test_paging_goes_on_past_what_was_counted(maud):
    pages = [maud.get("records", page=number) for number in range(1, 7)]
    shown = ["".join(row.identifier for row in page.context["records"]) for page in pages]
    assert shown == ["p6p5", "p4p3", "p2p1", "i4i3", "i2i1", "i2i1"]
    assert ['rel="next"' in page.text for page in pages] == [True] * 4 + [False] * 2
    assert "More than 6 records" in pages[2].text
    assert "10 records" in pages[4].text
    assert "More than" not in pages[4].text


def test_an_action_is_offered_and_done_only_on_a_search_that_was_counted_whole(maud, domain):
    action, search = maud.url("send_back"), {"status": "indexed"}
    partial = maud.get("records", **search)
    assert not forms_on(partial, action)
    maud.post("send_back", search="status=indexed", shown=partial.context["shown"], reason="Again")
    assert not SentBackRecord.objects.exists()

    (form,) = forms_on(maud.get("records", **search, all=1), action)
    make_record(domain, "i5", keyphrases=["Vin"])
    changed = maud.post("send_back", **form.values | {"reason": "Again"})
    assert not SentBackRecord.objects.exists()

    (form,) = forms_on(changed, action)
    done = maud.post("send_back", **form.values | {"reason": "Again"})
    assert "5 records are sent back" in done.text


def test_a_small_domain_is_always_counted(maud, monkeypatch):
    monkeypatch.setattr(trigrams, "MIN_RECORDS", 11)
    assert maud.get("records").context["page"].paginator.count == 10
