"""A team acts at random, and the queue is compared with a plain account of what it did."""

import random
from collections import defaultdict

import pytest

from indexer.models import Indexing, Review, Role
from indexer.services.records.queued import queue_length, waiting_review
from indexer.services.review import (
    approving,
    assigning,
    drafts,
    queue,
    referring,
    sending_back,
    trainees,
)
from indexer.services.review.choices import Choice
from indexer.services.review.finishing import finish
from indexer.services.review.undoing import undo
from keyco.errors import KeycoError
from tests.indexer.desk import member, pks


class Team:
    """Each action is done in keyco, and noted in `pending`, `sent_back` and `waiting`."""

    def __init__(self, domain, seed):
        self.domain, self.random = domain, random.Random(seed)
        self.trainees = [member(domain, name, Role.TRAINEE) for name in ("tom", "tina")]
        self.indexers = [member(domain, name) for name in ("anne", "bruno")]
        self.users = [*self.trainees, *self.indexers]
        self.pending, self.sent_back = set(pks(domain, *(f"p{n}" for n in range(1, 7)))), set()
        self.waiting = {}
        # For each record, its standing reviews, each with the state that it ended.
        self.reviews = defaultdict(list)

    def queued(self):
        return sorted((self.pending | self.sent_back) - set(self.waiting))

    def review(self, user, record):
        draft = self._open(user, record)
        drafts.choose(draft, Choice(f"Mot{self.random.getrandbits(48):x}"), as_typed=True)
        if user in self.indexers:
            pk, trainee = record.pk, self.waiting.pop(record.pk, None)
            review = finish(draft, approving=True)
            self.reviews[pk].append((review.pk, pk in self.pending, pk in self.sent_back, trainee))
            self.pending.discard(pk)
            self.sent_back.discard(pk)
        elif self.waiting.setdefault(record.pk, user) == user:
            trainees.submit(draft)
        else:
            with pytest.raises(KeycoError, match="awaits approval"):
                trainees.submit(draft)

    def undo(self, _user, record):
        if not (standing := self.reviews[record.pk]):
            return
        review, was_pending, was_sent_back, trainee = standing[-1]
        if trainee and record.pk in self.waiting:
            with pytest.raises(KeycoError, match="awaits approval"):
                undo(Review.objects.get(pk=review), self.indexers[0])
            return
        undo(Review.objects.get(pk=review), self.indexers[0])
        standing.pop()
        if trainee:
            self.waiting[record.pk] = trainee
        if was_pending:
            self.pending.add(record.pk)
            self.sent_back.discard(record.pk)
        elif was_sent_back:
            self.sent_back.add(record.pk)

    def take_back(self, _user, record):
        if author := self.waiting.pop(record.pk, None):
            trainees.take_back(waiting_review(record), author)

    def skip(self, user, record):
        queue.skip(record, user)

    def refer(self, user, record):
        if user in self.trainees and self.waiting.get(record.pk, user) != user:
            return
        offered = referring.colleagues_for(record, user, waiting_review(record))
        colleague = self.random.choice(offered)
        referring.refer(self._open(user, record), colleague, "")
        if self.waiting.get(record.pk) == colleague:
            del self.waiting[record.pk]
        self._note_in_the_queue(record)

    def assign(self, user, record):
        assigning.assign(self.domain, [record.pk], user, "maud", sending_back=True)
        self._note_in_the_queue(record)

    def release(self, user, _record):
        assigning.release(self.domain, user)

    def send_back(self, _user, record):
        sending_back.send_back(self.domain, [record.pk], "maud", "Again")
        self.sent_back |= {record.pk} - self.pending

    def take_out(self, _user, _record):
        for each, _count in sending_back.open_send_backs(self.domain):
            sending_back.take_out(each)
        self.sent_back.clear()

    def _open(self, user, record):
        record.drafts.filter(user=user).exclude(version=record.version).delete()
        return drafts.open_draft(record, user, "learned", [])

    def _note_in_the_queue(self, record):
        if record.pk not in {*self.pending, *self.waiting}:
            self.sent_back.add(record.pk)


def indexing(domain):
    """Return all that is learned from, offered, counted or delivered."""
    return (
        list(Indexing.objects.order_by("pk").values()),
        list(domain.keyphrases.order_by("pk").values_list("key", "status")),
        list(domain.records.order_by("pk").values_list("status", flat=True)),
        Review.objects.count(),
    )


def next_record(team, user):
    found = queue.hand_out(team.domain, user, queue.Order.ARRIVAL, skipped_too=True)
    if not found and user in team.indexers:
        return approving.hand_out_approval(team.domain, user, skipped_too=True)
    return found


@pytest.mark.parametrize("seed", range(3))
def test_no_record_is_lost_or_doubled_and_only_an_indexers_review_counts(domain, seed):
    team, records = Team(domain, seed), pks(domain, "i1", "i2", "p1", "p2")
    actions = [team.review] * 6 + [team.undo, team.refer] * 2 + [team.take_back, team.skip]
    actions += [team.assign, team.release, team.send_back, team.take_out]
    for _step in range(50):
        action, user, pk = map(team.random.choice, (actions, team.users, records))
        before = indexing(domain)
        action(user, domain.records.get(pk=pk))
        if action != team.undo and (action != team.review or user in team.trainees):
            assert indexing(domain) == before
        listed = queue.listing(domain, user, queue.Order.ARRIVAL, range(20))
        assert sorted(each.pk for each in listed) == team.queued()
        assert queue_length(domain) == len(listed)
        waiting = domain.trainee_reviews.filter(approval=None).values_list("record", flat=True)
        assert sorted(waiting) == sorted(team.waiting)

    # Whatever is left is handed to somebody.
    for user in team.users:
        while pk := next_record(team, user):
            assert pk in team.queued() or (pk in team.waiting and user in team.indexers)
            team.review(user, domain.records.get(pk=pk))
    assert (team.queued(), team.waiting) == ([], {})
