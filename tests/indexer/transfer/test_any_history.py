"""What holds after any seeded history of imports, editions, decisions, reviews and undoing."""

import os
import random
from contextlib import suppress

import pytest
from django.db import transaction

from indexer.models import Decision, Review
from indexer.services.review.choices import Choice, current_choices
from indexer.services.review.drafts import choose, open_draft
from indexer.services.review.finishing import finish
from indexer.services.review.undoing import undo
from indexer.services.vocabulary import curating
from indexer.services.vocabulary.decisions import withdraw
from indexer.services.vocabulary.deriving.storing import derive_again
from indexer.services.vocabulary.keyphrases import vocabulary_of
from keyco.errors import KeycoError
from keyco.keyphrases import label_key
from tests.indexer.desk import member
from tests.indexer.factories import make_domain
from tests.indexer.state import EXAMPLE, assert_summaries_are_true, every_row, skos

pytestmark = pytest.mark.usefixtures("untrained")

SEEDS = range(int(os.environ.get("KEYCO_TEST_SEEDS", "4")))
STEPS = 25
CONCEPTS = dict(zip("abcde", ["Vase", "Pot", "Feu", "Eau", "Air"], strict=True))
LABELS = [*CONCEPTS.values(), "vase", "POT", "Sel", "Bois"]
STATUSES = {
    **dict.fromkeys(["addition", "approval"], "approved"),
    **{"rejection": "rejected", "exclusion": "excluded", "deprecation": "deprecated"},
}


class History:
    """Plays a seed's steps in one domain. `shuffle` puts each thesaurus's parts in order."""

    def __init__(self, tools, slug, seed, shuffle):
        self.keyco, self.dump, self.thesaurus = tools
        self.chance, self.shuffle = random.Random(seed), shuffle
        self.domain = make_domain(slug)
        self.user = member(self.domain, slug)
        self.reviewed = {}
        self.undoable = []

    def step(self):
        steps = [self.import_records, self.import_edition, self.decide, self.decide, self.review]
        action = self.chance.choice([*steps, self.take_back, self.take_back, self.withdraw_any])
        before = self.exports()
        if way_back := action():
            self.undoable.append((way_back, before))

    def exports(self):
        return self.keyco("export_records", self.domain.slug).out.splitlines(), skos(
            self.domain.slug
        )

    def import_records(self):
        stored = self.texts()
        records = {name: self.random_record(name) for name in self.chance.sample("rstuv", 2)}
        run = self.run("import_records", self.dump(**records))
        texts = self.texts()
        assert all(
            new or not old
            for name in stored
            for old, new in zip(stored[name], texts[name], strict=True)
        )
        if not run.counts.startswith("0 added, 0 updated"):
            number = self.domain.imports.latest("number").number
            return lambda: self.run("undo_import", number)
        return None

    def random_record(self, name):
        fields = {"title": f"Les fouilles de {name}", "abstract": f"Un rapport sur le site {name}."}
        fields[self.chance.choice(["abstract", "unused", "unused"])] = ""
        if self.chance.random() < 0.6:
            return fields | {"keyphrases": self.chance.sample(LABELS, self.chance.randint(0, 3))}
        uris = [EXAMPLE + each for each in self.chance.sample("abcdex", 2)]
        return fields | {"keyphrases": self.chance.choices(["", *LABELS], k=2), "uris": uris}

    def import_edition(self):
        concepts = [(name, self.random_concept(name)) for name in self.chance.sample("abcde", 4)]
        parts = [self.thesaurus(**dict(half)) for half in (concepts[:2], concepts[2:])]
        self.shuffle(parts)
        decisions = list(Decision.objects.values_list())
        if self.chance.random() < 0.5:
            self.run("import_vocabulary", *parts, "--complete")
        else:
            for part in parts:
                self.run("import_vocabulary", part)
        assert list(Decision.objects.values_list()) == decisions
        self.undoable.clear()

    def random_concept(self, name):
        one, other = self.chance.sample("abcde", 2)
        details = [
            *("", "", f'skos:altLabel "{self.chance.choice(LABELS)}"@fr', f"skos:broader :{one}"),
            *(
                "owl:deprecated true",
                f"dct:isReplacedBy :{one}",
                f"dct:isReplacedBy :{one}, :{other}",
            ),
        ]
        label = self.chance.choice([CONCEPTS[name]] * 20 + LABELS)
        return f"{label}; {self.chance.choice(details)}"

    def decide(self):
        rows = sorted(vocabulary_of(self.domain), key=lambda row: row.key)
        if not rows:
            return None
        (one, other), label = self.chance.choices(rows, k=2), self.chance.choice(LABELS)
        decision = self.chance.choice(
            [
                lambda: curating.add(self.domain, label),
                lambda: curating.rename(one, self.chance.choice([label, "Terre"])),
                lambda: curating.merge(one, other, anyway=True),
                lambda: curating.merge(one, other),
                lambda: curating.deprecate(one, self.chance.choice([other, other, None])),
                lambda: curating.exclude(one),
                lambda: curating.reject(one),
                lambda: curating.add_synonym(one, label),
                lambda: curating.keep_apart(one),
            ]
        )
        count = self.domain.decisions.count()
        with suppress(KeycoError):
            decision()
        if self.domain.decisions.count() > count:
            made = self.domain.decisions.latest("pk")
            return lambda: withdraw(made)
        return None

    def withdraw_any(self):
        if standing := list(self.domain.decisions.filter(withdrawn_at=None).order_by("pk")):
            withdraw(self.chance.choice(standing))
            self.undoable.clear()

    def review(self):
        if not (records := list(self.domain.records.order_by("identifier"))):
            return None
        record = self.chance.choice(records)
        record.drafts.all().delete()
        draft, carried = open_draft(record, self.user, "learned", []), current_choices(record)
        with suppress(KeycoError):
            for each in self.chance.sample(carried, min(1, len(carried))):
                choose(draft, Choice(each.label, each.keyphrase, "rejected"))
            choose(draft, Choice(self.chance.choice(LABELS)))
            if (review := finish(draft)) is None:
                return None
            # What it kept may be a merged keyphrase, which shows again if the merge is withdrawn.
            rows = self.domain.keyphrases.filter(pk__in=[e["keyphrase"] for e in review.chosen])
            self.reviewed[review.pk] = [[row, *row.redirected.all()] for row in rows]
            assert {row.pk for row in rows} == {each.keyphrase for each in current_choices(record)}
            return lambda: undo(review, self.user)

    def take_back(self):
        if self.undoable:
            way_back, before = self.undoable.pop()
            way_back()
            assert self.exports() == before

    def run(self, command, *arguments):
        run = self.keyco(command, self.domain.slug, *arguments)
        assert run.error == ""
        return run

    def texts(self):
        return {row.identifier: (row.title, row.abstract) for row in self.domain.records.all()}

    def check(self):
        rows = self.domain.keyphrases.in_bulk()
        head = {pk: rows[row.redirect_id or pk] for pk, row in rows.items()}
        self.check_reviews(rows, head)
        self.check_decisions(rows, head)
        stored = every_row()
        with transaction.atomic():
            derive_again(self.domain, [row.key for row in rows.values()])
        assert every_row() == stored

    def check_reviews(self, rows, head):
        latest = {review.record_id: review for review in Review.objects.standing_in(self.domain)}
        for review in latest.values():
            shown = [rows[each.keyphrase] for each in current_choices(review.record)]
            labels = {label.key for row in shown for label in row.labels.all()}
            for same in self.reviewed[review.pk]:
                assert any(head[row.pk] in shown or label_key(row.label) in labels for row in same)

    def check_decisions(self, rows, head):
        """Of several on one keyphrase the latest holds, unless that keyphrase is merged."""
        standing = list(self.domain.decisions.filter(withdrawn_at=None).order_by("pk"))
        merged = {each.keyphrase_id for each in standing if each.kind == "merge"}
        labels, statuses = {}, {}
        for each in standing:
            row, shown = rows[each.keyphrase_id], head[each.keyphrase_id]
            concept = rows[row.matches.get("", [row.pk])[0]]
            if each.kind == "merge":
                assert shown == head[each.other_id]
            elif row == shown or (
                concept.thesaurus_id and concept == shown and row.pk not in merged
            ):
                if each.kind == "rename":
                    labels[shown] = each.text
                elif each.kind in STATUSES and head.get(each.other_id) != shown:
                    statuses[shown] = STATUSES[each.kind]
        assert labels == {row: row.label for row in labels}
        assert statuses == {row: row.status for row in statuses}


@pytest.mark.parametrize("seed", SEEDS)
def test_no_history_costs_data_or_a_decision(keyco, dump, thesaurus, seed):
    tools = keyco, dump, thesaurus
    history = History(tools, "d", seed, shuffle=lambda parts: None)
    twin = History(tools, "twin", seed, shuffle=list.reverse)

    for _ in range(STEPS):
        history.step()
        history.check()
        twin.step()
        assert twin.exports() == history.exports()
    while history.undoable:
        history.take_back()
    assert_summaries_are_true()
