"""Whatever is done in keyco, and wherever a delivery is killed, the catalogue keeps in step."""

import json
import random
from collections import Counter
from contextlib import suppress
from dataclasses import asdict
from itertools import count

import pytest
from django.db import connection
from django.test import Client

from indexer.models import DecisionKind, Draft, RecordStatus, Review, Role
from indexer.services.accounts.tokens import create_token
from indexer.services.automatic import running
from indexer.services.automatic.undoing import undo_run
from indexer.services.review import trainees
from indexer.services.review.choices import Choice
from indexer.services.review.finishing import finish
from indexer.services.review.undoing import undo
from indexer.services.transfer.deliveries import deliveries_of, read_delivery
from indexer.services.vocabulary import curating
from indexer.services.vocabulary.decisions import withdraw
from indexer.services.vocabulary.keyphrases import vocabulary_of
from keyco.errors import KeycoError
from tests.indexer.desk import member
from tests.indexer.processes import SUBJECTS, records_text
from tests.indexer.state import assert_summaries_are_true

pytestmark = pytest.mark.usefixtures("untrained")


class Killed(BaseException):
    pass


class Interference:
    """Wraps a delivery's queries. Before one it is killed, and before another someone else acts."""

    def __init__(self, kill_at=None, act_at=None, act=None):
        self.kill_at, self.act_at, self.act = kill_at, act_at, act
        self.queries, self.depth, self.acting = 0, len(connection.savepoint_ids), False

    def __call__(self, execute, sql, params, many, context):
        if not self.acting:
            self.queries += 1
            # The database does these for a process that has died. Nothing else is tidied.
            by_itself = sql.startswith(("ROLLBACK", "RELEASE", "SELECT pg_advisory_unlock"))
            if self.kill_at and self.queries >= self.kill_at and not by_itself:
                raise Killed
            unlocked = len(connection.savepoint_ids) == self.depth and "SAVEPOINT" not in sql
            if self.act_at and self.queries >= self.act_at and unlocked:
                self.act_at, self.acting = None, True
                self.act()
                self.acting = False
        return execute(sql, params, many, context)


class Department:
    """A domain's people, who do random things, and three catalogues that follow them."""

    CHANGES = (
        *("review", "undo", "merge", "rename", "withdraw"),
        *("run", "take_back_run", "submit", "approve"),
    )

    def __init__(self, seed, domain, keyco, path):
        self.chance, self.domain, self.keyco, self.path = random.Random(seed), domain, keyco, path
        self.indexer, self.trainee = member(domain, "anne"), member(domain, "tom", Role.TRAINEE)
        self.client = Client(headers={"Authorization": f"Bearer {create_token(self.indexer)}"})
        self.imported = self.indexing()
        self.collecting, self.polling, self.cursor = dict(self.imported), dict(self.imported), ""
        self.replaying, self.replayed = dict(self.imported), 0
        self.done, self.numbers = Counter(), count()

    def indexing(self):
        return {
            record.identifier: (
                [use.keyphrase.label for use in record.indexing.all()],
                record.status == RecordStatus.AUTOMATIC,
            )
            for record in self.domain.records.prefetch_related("indexing__keyphrase")
        }

    def change(self, name=None):
        name = name or self.chance.choice(self.CHANGES)
        # It may be refused, or there may be nothing to do it to.
        with suppress(KeycoError, IndexError):
            getattr(self, name)()
            self.done[name] += 1

    def any(self, rows):
        return self.chance.choice(list(rows.order_by("pk")))

    def draft(self, user, record=None):
        record = record or self.any(self.domain.records)
        chosen = {self.any(vocabulary_of(self.domain)).pk: None for _ in range(2)}
        rows = [self.domain.keyphrases.get(pk=pk) for pk in chosen]
        choices = [asdict(Choice(row.label, row.pk)) for row in rows]
        return Draft(record=record, user=user, version=record.version, choices=choices)

    def review(self):
        finish(self.draft(self.indexer))

    def undo(self):
        undo(self.any(Review.objects.standing_in(self.domain)), self.indexer)
        Draft.objects.all().delete()

    def merge(self):
        curating.merge(*(self.any(vocabulary_of(self.domain)) for _ in range(2)))

    def rename(self):
        curating.rename(self.any(vocabulary_of(self.domain)), f"Sujet {next(self.numbers)}")

    def withdraw(self):
        kinds = DecisionKind.MERGE, DecisionKind.RENAME
        withdraw(self.any(self.domain.decisions.filter(kind__in=kinds, withdrawn_at=None)))

    def run(self):
        if not running.auto_index(self.domain, min_f1=0, sample=0.1).indexed:
            raise IndexError

    def take_back_run(self):
        undo_run(self.any(self.domain.runs.filter(undone_at=None)))

    def submit(self):
        before = self.indexing(), self.domain.changed_records.filter(undelivered=True).count()
        trainees.submit(self.draft(self.trainee))
        after = self.indexing(), self.domain.changed_records.filter(undelivered=True).count()
        assert after == before

    def approve(self):
        waiting = self.any(self.domain.trainee_reviews.filter(approval=None))
        draft = self.draft(self.indexer, waiting.record)
        draft.choices = waiting.choices
        finish(draft, approving=True)
        waiting.refresh_from_db()
        assert waiting.approval

    def deliver(self, *options, **interference):
        """Return whether it ran to its end. A file is collected even if it did not."""
        try:
            with connection.execute_wrapper(Interference(act=self.change, **interference)):
                run = self.keyco(
                    "export_records", "d", "--undelivered", "--output", self.path, *options
                )
        except Killed:
            return False
        finally:
            if self.path.exists():
                load(self.collecting, self.path.read_bytes())
                self.path.unlink()
        assert not run.error
        return True

    def poll(self):
        query = {"cursor": self.cursor, "limit": self.chance.randint(2, 6)}
        answer = self.client.get("/v1/projects/d/changes", query).json()
        for change in answer["changes"]:
            labels = [subject["label"] for subject in change["subjects"]]
            self.polling[change["document_id"]] = labels, change["machine_made"]
        self.cursor = answer["cursor"]
        return answer["more"]

    def check(self):
        """Let each catalogue catch up. The third loads each recorded delivery in turn."""
        assert self.deliver()
        while self.poll():
            pass
        for delivery in deliveries_of(self.domain).filter(number__gt=self.replayed).reverse():
            load(self.replaying, b"".join(read_delivery(delivery)))
            self.replayed = delivery.number
        expected = self.indexing()
        assert self.collecting == expected
        assert self.replaying == expected
        assert self.polling == expected


def load(catalogue, file):
    for line in map(json.loads, file.splitlines()):
        catalogue[line["id"]] = line["keyphrases"], line.get("machine_made", False)


@pytest.fixture
def department(untrained, domain, keyco, write, tmp_path, monkeypatch):
    monkeypatch.setattr("keyco.evaluation.forecast.MIN_RECORDS", 1)
    records = records_text("i", len(SUBJECTS), indexed=True) + records_text("p", 12, indexed=False)
    assert not keyco("import_records", "d", write("jsonl", records)).error
    return lambda seed: Department(seed, domain, keyco, tmp_path / "out.jsonl")


@pytest.mark.parametrize("seed", range(2))
def test_catalogues_end_with_exactly_keycos_indexing(department, seed):
    people = department(seed)
    chance = people.chance
    for _ in range(5):
        for name in chance.sample(people.CHANGES, len(people.CHANGES)):
            people.change(name)
            assert_summaries_are_true()
            match chance.randrange(6):
                case 0:
                    people.deliver(kill_at=chance.randint(1, 45), act_at=chance.randint(1, 60))
                case 1:
                    people.deliver(act_at=chance.randint(1, 40))
                case 2:
                    people.deliver("--status", chance.choice(RecordStatus.values))
                case 3:
                    people.poll()
                case _:
                    people.check()
    # The earliest deliveries must still be whole.
    people.replaying, people.replayed = dict(people.imported), 0
    people.check()
    assert people.done.keys() == set(people.CHANGES)


def test_a_delivery_may_be_killed_or_overtaken_before_any_of_its_queries(department):
    people = department(0)
    # Each change is to the same record, so that a late one hits what is being delivered.
    people.CHANGES, people.any = ["rename"], lambda rows: rows.earliest("pk")
    for query in count(1):
        people.change()
        ended = people.deliver(kill_at=query)
        people.check()
        people.change()
        people.deliver(act_at=query)
        people.check()
        if ended:
            break
    assert query > 20


def test_a_delivery_may_be_killed_while_it_writes_its_file(department, monkeypatch):
    def half_written(whole, file):
        file.write(whole.read(50))
        raise Killed

    people = department(0)
    people.change("rename")
    with monkeypatch.context() as patch:
        patch.setattr("shutil.copyfileobj", half_written)
        assert not people.deliver()
    people.check()
