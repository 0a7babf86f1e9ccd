from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier
from unittest.mock import Mock

from django.db import connection
from django.utils import timezone

from indexer.models import Claim
from indexer.services.review import queue
from indexer.services.review.queue import Order, hand_out
from tests.indexer.desk import chosen, member, pottery_domain, shown_record


def test_two_indexers_get_different_records_and_each_keeps_theirs(anne, bruno):
    handed = [shown_record(desk.post("start")) for desk in (anne, bruno, anne, bruno)]
    assert handed == ["p1", "p2", "p1", "p2"]
    assert bruno.open("p1").context["rival"] == "anne"


def test_indexers_who_ask_at_the_same_instant_get_different_records(transactional_db, monkeypatch):
    monkeypatch.setattr(queue, "claim", tries := Mock(wraps=queue.claim))
    domain = pottery_domain()
    users = [member(domain, f"user{number}") for number in range(6)]
    together = Barrier(len(users))

    def ask(user):
        together.wait()
        try:
            return hand_out(domain, user, Order.ARRIVAL, skipped_too=False)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(users)) as pool:
        assert len(set(pool.map(ask, users))) == len(users)
    # A lost race would cost another turn behind all of SQLite's writers.
    assert tries.call_count == len(users) or connection.vendor == "postgresql"


def test_an_abandoned_claim_expires(anne, bruno):
    anne.post("start")
    Claim.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert shown_record(bruno.post("start")) == "p1"
    assert shown_record(anne.post("start")) == "p2"


def test_a_record_that_was_only_looked_at_is_freed_but_a_begun_one_is_not(anne, bruno):
    anne.open("p1")
    anne.choose("Amphore")
    anne.open("p2")
    anne.open("p3")
    assert shown_record(bruno.post("start")) == "p2"


def test_a_skipped_record_goes_to_others_and_keeps_its_draft(anne, bruno):
    record = anne.post("start").context["record"]
    anne.choose("Amphore")
    assert shown_record(anne.post("skip", record.pk)) == "p2"
    assert shown_record(bruno.post("start")) == "p1"
    assert chosen(anne.open("p1")) == ["Amphore"]


def test_skipped_records_come_back_only_on_request(anne):
    page = anne.post("start")
    for _ in range(6):
        page = anne.post("skip", page.context["record"].pk)
    assert page.context["skipped"] == 6
    assert shown_record(anne.post("start")) == "p1"


def test_the_most_doubtful_come_first_and_the_unscored_last(anne, domain):
    for identifier, expected in {"p2": 0.7, "p5": 0.2}.items():
        domain.records.filter(identifier=identifier).update(expected_f1=expected)
    page = anne.get("queue", order="doubt")
    assert [row.identifier for row in page.context["records"]][:3] == ["p5", "p2", "p1"]
    assert shown_record(anne.post("start")) == "p5"


def test_the_queue_can_be_scored_from_its_page(anne, domain, run_jobs):
    assert anne.get("queue", order="doubt").context["unscored"] == 6
    anne.post("score")
    anne.post("score")
    assert domain.jobs.filter(kind="annotate").count() == 1
    run_jobs()
    page = anne.get("queue")
    assert page.context["unscored"] == 0
    assert " · Amphore" in page.text


def test_the_home_page_counts_each_domains_records(anne):
    (domain,) = anne.client.get("/").context["domains"]
    assert (domain.queued, domain.indexed) == (6, 4)
