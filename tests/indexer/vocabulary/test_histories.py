"""What holds after any seeded sequence of imports and a manager's actions."""

import random
from contextlib import suppress

import pytest

from indexer.models import StoredKeyphrase
from indexer.services.suggestions.training_data import indexed_records, keyphrases_of
from indexer.services.transfer.importing import vocabulary_report
from indexer.services.vocabulary import curating
from indexer.services.vocabulary.keyphrases import vocabulary_of
from keyco.errors import KeycoError
from tests.indexer.state import (
    EXAMPLE,
    assert_summaries_are_true,
    content,
    every_row,
    logged_since,
    revision,
)

pytestmark = pytest.mark.usefixtures("untrained")

LABELS = ["Vase", "vase", "Pot", "POT", "Feu", "Eau", "Air"]
SEEDS = range(5)


def random_records(choice, dump, identifiers, concepts):
    def record():
        if choice.random() < 0.6:
            return choice.sample(LABELS, choice.randint(1, 3))
        uris = [EXAMPLE + name for name in choice.sample(concepts, 2)]
        return {"keyphrases": choice.choices(["", *LABELS], k=2), "uris": uris}

    return "import_records", dump(**{name: record() for name in identifiers})


def random_thesaurus(choice, thesaurus, names):
    def concept():
        other = choice.choice(names)
        details = [
            f'skos:altLabel "{choice.choice(LABELS)}"@fr',
            f"skos:broader :{other}",
            f"owl:deprecated true; dct:isReplacedBy :{other}",
        ]
        return "; ".join([choice.choice(LABELS), *choice.sample(details, choice.randint(0, 1))])

    return "import_vocabulary", thesaurus(**{name: concept() for name in names})


def act(choice):
    if rows := list(StoredKeyphrase.objects.order_by("pk")):
        one, other = choice.choice(rows), choice.choice(rows)
        actions = [
            lambda: curating.rename(one, choice.choice([*LABELS, "Terre", "Bois"])),
            lambda: curating.merge(one, other),
            lambda: curating.deprecate(one, other),
            lambda: curating.exclude(one),
            lambda: curating.approve(one),
        ]
        with suppress(KeycoError):
            choice.choice(actions)()


def seen_by_the_model(domain):
    ids = list(vocabulary_of(domain).values_list("pk", flat=True))
    keyphrases = {each.id: each for each in keyphrases_of(domain, ids) if each.label or each.uri}
    records = {
        record.id: {(each.id, keyphrases[each.id].successor) for each in record.keyphrases}
        for record in indexed_records(domain)
    }
    return records, keyphrases


def differing(before, after):
    return {key for key in before | after if before.get(key) != after.get(key)}


@pytest.mark.parametrize("seed", SEEDS)
def test_every_change_is_logged_and_every_import_is_foreseen_and_settled(
    keyco, dump, thesaurus, write, domain, seed
):
    choice = random.Random(seed)
    for _ in range(12):
        since, before = revision(), seen_by_the_model(domain)
        if choice.random() < 0.5:
            act(choice)
        else:
            command, path = choice.choice(
                [
                    random_records(choice, dump, choice.sample("rstuv", 2), "abcde"),
                    random_thesaurus(choice, thesaurus, choice.sample("abcde", 3)),
                    ("import_vocabulary", write("txt", "\n".join(choice.sample(LABELS, 2)))),
                ]
            )
            assert keyco(command, "d", path, "--dry-run") == keyco(command, "d", path)
            settled = every_row()
            assert keyco(command, "d", path).error == ""
            assert every_row() == settled

        after, (records, keyphrases) = seen_by_the_model(domain), logged_since(since)
        assert differing(before[0], after[0]) <= records
        assert differing(before[1], after[1]) & before[1].keys() & after[1].keys() <= keyphrases
        assert all(after[0][name] for name in before[0])
        assert_summaries_are_true()
        for row in StoredKeyphrase.objects.filter(redirect=None):
            assert "".join(map(str, row.labels.filter(kind="preferred"))) == row.label


@pytest.mark.parametrize("seed", SEEDS)
def test_the_concepts_that_a_report_does_not_derive_would_not_change_it(
    keyco, dump, thesaurus, domain, monkeypatch, seed
):
    choice = random.Random(seed)
    keyco("import_records", "d", dump(r=choice.sample(LABELS, 2)))
    keyco("import_vocabulary", "d", random_thesaurus(choice, thesaurus, "ab")[1])
    act(choice)
    for _ in range(4):
        command, path = random_thesaurus(choice, thesaurus, choice.sample("abcdefgh", 5))
        report = keyco(command, "d", path, "--dry-run")
        with monkeypatch.context() as patch:
            patch.setattr(vocabulary_report, "_with_consequences", lambda domain, changes: changes)
            assert keyco(command, "d", path, "--dry-run") == report


@pytest.mark.parametrize("seed", SEEDS)
def test_any_order_of_dumps_and_thesauri_ends_alike(keyco, dump, thesaurus, seed):
    choice = random.Random(seed)
    imports = [
        random_records(choice, dump, "rs", "abcdefx"),
        random_records(choice, dump, "tu", "abcdefx"),
        random_thesaurus(choice, thesaurus, "abc"),
        random_thesaurus(choice, thesaurus, "def"),
    ]
    for slug in ("one", "two", "three"):
        for command, path in choice.sample(imports, len(imports)):
            keyco(command, slug, path)

    assert content("one") == content("two") == content("three")
