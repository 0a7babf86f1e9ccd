from datetime import UTC, datetime

import pytest

from indexer.models import Review


@pytest.fixture(autouse=True)
def reviews_on_both_sides_of_midnight(anne, settings, monkeypatch):
    settings.TIME_ZONE = "Asia/Tokyo"
    for identifier, hour in {"p1": 14, "p2": 16}.items():
        anne.index(identifier, "Vin")
        review = Review.objects.filter(record__identifier=identifier)
        review.update(finished_at=datetime(2020, 3, 1, hour, tzinfo=UTC))
    monkeypatch.setattr("django.utils.timezone.now", lambda: datetime(2020, 3, 1, 17, tzinfo=UTC))


def test_today_begins_at_the_sites_midnight(anne):
    assert anne.get("queue").context["today"] == 1


def test_the_charts_give_the_sites_dates(anne):
    assert "2 Mar 2020" in anne.get("quality").text
