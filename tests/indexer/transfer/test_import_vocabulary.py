from contextlib import nullcontext
from itertools import permutations

import pytest

from indexer.models import StoredKeyphrase, StoredRecord
from indexer.services.records.writing import set_indexing
from indexer.services.transfer.importing import import_vocabulary
from indexer.services.transfer.importing import vocabulary as vocabulary_import
from indexer.services.vocabulary import browsing, curating
from indexer.services.vocabulary.merge_offers import mergeable, offers_for
from tests.indexer.state import (
    EXAMPLE,
    content,
    every_row,
    indexing,
    keyphrase,
    logged_since,
    revision,
    shown,
    vocabulary,
)

pytestmark = pytest.mark.usefixtures("untrained")

RETIRED = "owl:deprecated true"


def load(keyco, path, slug="d", *options):
    command = "import_records" if path.suffix == ".jsonl" else "import_vocabulary"
    run = keyco(command, slug, path, "--language", "fr", *options)
    assert run.error == ""
    return run


def test_a_thesaurus_brings_labels_notes_and_relations(keyco, thesaurus):
    path = thesaurus(
        a='Vase; skos:altLabel "Pot"@fr; skos:scopeNote "En terre."@fr; skos:broader :b',
        b="Récipient; skos:related :elsewhere",
    )

    run = keyco("import_vocabulary", "d", path)

    assert run.counts == "2 added, 0 renamed, 0 deprecated, 0 updated, 0 unchanged, 0 refused"
    assert "a concept that the domain does not have yet: 1" in run.out
    vase = keyphrase("Vase <a>")
    assert (vase.note, vase.listed, vase.domain.language) == ("En terre.", True, "fr")
    assert set(vase.labels.values_list("kind", "text")) == {
        ("preferred", "Vase"),
        ("synonym", "Pot"),
    }
    assert browsing.related(vase)["broader"] == [keyphrase("Récipient <b>")]
    assert logged_since(0)[1] >= {vase.pk, keyphrase("Récipient <b>").pk}


def test_the_order_of_imports_makes_no_difference(keyco, dump, thesaurus):
    by_uri = {"keyphrases": ["", ""], "uris": [f"{EXAMPLE}mud", f"{EXAMPLE}fire"]}
    files = [
        dump(a=["vase", "AMPHORE", "Pot", "Feu"], b=by_uri, c=["feu", "Autre"]),
        thesaurus(jar='Vase; skos:altLabel "Pot"@fr', amphora="amphore", fire="Feu"),
        thesaurus(mud="Vase", old=f"amphore; {RETIRED}"),
    ]
    outcomes = []
    for number, order in enumerate(permutations(files)):
        for path in order:
            load(keyco, path, f"d{number}")
        outcomes.append(content(f"d{number}"))

    assert indexing("d0") == {
        "a": ["vase", "amphore <amphora>", "Pot", "Feu <fire>"],
        "b": ["Vase <mud>", "Feu <fire>"],
        "c": ["Feu <fire>", "Autre"],
    }
    assert all(outcome == outcomes[0] for outcome in outcomes)


def test_a_synonym_or_several_concepts_give_an_offer_and_change_nothing(
    keyco, dump, thesaurus, domain
):
    load(keyco, dump(a=["VASE", "Pot", "Autre"], b=["VASE"]))

    run = load(keyco, thesaurus(a="Vase", b="vase", c='Récipient; skos:altLabel "pot"@fr'))

    assert "Merges offered on the vocabulary page: 2" in run.out
    assert indexing()["a"] == ["VASE", "Pot", "Autre"]
    offers = offers_for(domain, mergeable(domain).values_list("pk", flat=True))
    assert [
        (shown(o.source.keyphrase), [shown(t.keyphrase) for t in o.targets]) for o in offers
    ] == [
        ("VASE", ["Vase <a>", "vase <b>"]),
        ("Pot", ["Récipient <c>"]),
    ]


def test_a_matched_keyphrase_keeps_a_managers_exclusion(keyco, dump, thesaurus):
    load(keyco, dump(a=["vase"]))
    curating.exclude(keyphrase("vase"))

    load(keyco, thesaurus(a="Vase"))

    assert vocabulary() == {"Vase <a>": "excluded"}


def test_a_later_homonym_leaves_what_a_person_chose(keyco, dump, thesaurus):
    load(keyco, thesaurus(a="Vase"))
    load(keyco, dump(imported=["Vase"], chosen=[]))
    chosen = StoredRecord.objects.get(identifier="chosen")
    set_indexing(chosen, [keyphrase("Vase <a>")])
    since = revision()

    load(keyco, thesaurus(b="Vase"))

    assert indexing() == {"imported": ["Vase"], "chosen": ["Vase <a>"]}
    assert logged_since(since)[0] == {"imported"}


@pytest.fixture
def second_edition(keyco, dump, thesaurus):
    first = {"a": "Vase", "b": "Pot", "c": "Feu; skos:broader :a", "d": "Eau", "e": "Air"}
    for slug in ("d", "twin"):
        load(keyco, thesaurus(**first), slug)
        load(keyco, dump(r=["Vase", "Pot", "Eau", "Terre"], s=["Feu"]), slug)
    return thesaurus(
        a="Récipient",
        b=f"Pot; {RETIRED}; dct:isReplacedBy :a",
        c="Feu; skos:broader :e",
        e="Air",
        f="terre",
    )


def test_a_new_edition_keeps_all_indexing_and_reports_its_changes(keyco, second_edition):
    since = revision()

    run = load(keyco, second_edition, "d", "--complete")

    assert run.counts == "1 added, 1 renamed, 2 deprecated, 1 updated, 1 unchanged, 0 refused"
    assert run.out.splitlines()[-3:] == [
        "Renamed: Vase → Récipient",
        "Deprecated: Pot → Récipient",
        "Deprecated, as this edition leaves it out: Eau",
    ]
    assert indexing()["r"] == ["Récipient <a>", "Pot <b>", "Eau <d>", "terre <f>"]
    assert keyphrase("Pot <b>").successor == keyphrase("Récipient <a>")
    assert browsing.related(keyphrase("Feu <c>"))["broader"] == [keyphrase("Air <e>")]
    assert logged_since(since)[0] == {"r"}


def test_records_still_find_a_concept_by_its_earlier_label(keyco, dump, second_edition):
    load(keyco, second_edition)

    load(keyco, dump(t=["vase"]))

    assert indexing()["t"] == ["Récipient <a>"]


def test_a_dry_run_gives_the_same_report_and_a_repeat_changes_nothing(keyco, second_edition):
    before = every_row()
    dry = load(keyco, second_edition, "d", "--complete", "--dry-run")
    assert every_row() == before
    assert dry == load(keyco, second_edition, "d", "--complete")
    after = every_row()

    again = load(keyco, second_edition, "d", "--complete")

    assert again.counts == "0 added, 0 renamed, 0 deprecated, 0 updated, 5 unchanged, 0 refused"
    assert every_row() == after


@pytest.mark.parametrize("stop_after", range(1, 6))
def test_a_rerun_completes_an_import_that_was_broken_off(
    keyco, second_edition, monkeypatch, stop_after
):
    load(keyco, second_edition, "twin", "--complete")
    monkeypatch.setattr(vocabulary_import, "_BATCH", 1)

    def interrupt(done, total):
        if done == stop_after:
            raise KeyboardInterrupt

    def stages(title, unit):
        return nullcontext(interrupt if title == "Importing" else lambda *_: None)

    with pytest.raises(KeyboardInterrupt):
        import_vocabulary("d", [second_edition], complete=True, stages=stages)
    load(keyco, second_edition, "d", "--complete")

    assert content("d") == content("twin")


def test_only_a_complete_edition_deprecates_what_it_omits(keyco, second_edition):
    load(keyco, second_edition)

    assert vocabulary()["Eau <d>"] == "approved"


def test_a_concept_that_returns_is_restored(keyco, thesaurus):
    both = thesaurus(a="Vase", b="Pot")
    load(keyco, both)
    load(keyco, thesaurus(a="Vase"), "d", "--complete")
    assert vocabulary()["Pot <b>"] == "deprecated"

    load(keyco, both)

    assert vocabulary()["Pot <b>"] == "approved"


def test_another_part_or_a_small_correction_deprecates_nothing(keyco, thesaurus):
    large, small = thesaurus(a="A", b="B", c="C"), thesaurus(x="X")
    keyco("import_vocabulary", "d", large, small)

    for path in (large, thesaurus(c="C", d="D", e="E"), thesaurus(a="Á")):
        load(keyco, path)

    assert set(vocabulary().values()) == {"approved"}


def test_a_managers_decisions_outlive_the_same_file(keyco, thesaurus):
    path = thesaurus(
        a="A", b='B; skos:altLabel "Bé"@fr', c="C; skos:broader :b", d="D", e=f"E; {RETIRED}"
    )
    load(keyco, path)
    curating.rename(keyphrase("A <a>"), "Alpha")
    curating.merge(keyphrase("B <b>"), keyphrase("Alpha <a>"))
    curating.exclude(keyphrase("C <c>"))
    curating.deprecate(keyphrase("D <d>"), keyphrase("C <c>"), anyway=True)
    curating.approve(keyphrase("E <e>"))
    before = every_row()

    load(keyco, path)

    assert every_row() == before


def test_a_list_of_labels_leaves_what_the_thesaurus_gave(keyco, thesaurus, write):
    load(keyco, thesaurus(a='Vase; skos:altLabel "Pot"@fr; skos:broader :b', b="Récipient"))
    before = content()

    load(keyco, write("tsv", f"<{EXAMPLE}a>\tVase\n<{EXAMPLE}b>\tRécipient\n"))
    load(keyco, write("txt", "vase\nRécipient\n"))

    assert content() == before


def test_a_list_sets_the_spelling_and_approves_proposals(keyco, dump, write, domain):
    domain.closed = True
    domain.save(update_fields=["closed"])
    load(keyco, dump(a=["VASE", "Pot"]))

    load(keyco, write("txt", "Vase\nAmphore\n"))

    assert vocabulary() == {"Vase": "approved", "Amphore": "approved", "Pot": "proposed"}


def test_successors_that_run_in_a_circle_lead_nowhere(keyco, thesaurus):
    load(
        keyco,
        thesaurus(a=f"A; {RETIRED}; dct:isReplacedBy :b", b=f"B; {RETIRED}; dct:isReplacedBy :a"),
    )

    assert not StoredKeyphrase.objects.exclude(successor=None).exists()


@pytest.mark.parametrize("text", ["", "@prefix skos: <http://www.w3.org/2004/02/skos/core#> . <a"])
def test_a_broken_file_stops_the_whole_import(keyco, thesaurus, write, text):
    broken, before = write("ttl", text), every_row()

    run = keyco("import_vocabulary", "d", thesaurus(a="Vase"), broken)

    assert run.error.startswith(str(broken))
    assert every_row() == before


def test_pactols_takes_the_keyphrases_that_are_its_preferred_labels(keyco, shared_data):
    load(keyco, shared_data / "corpora/archaeology/train.jsonl")
    sizes = {key: len(labels) for key, labels in indexing().items()}

    load(keyco, shared_data / "formats/pactols")

    assert {key: len(labels) for key, labels in indexing().items()} == sizes
    assert StoredKeyphrase.objects.exclude(uri="").get(label="amphore").indexing.exists()
    [offer] = offers_for(keyphrase("Vase").domain, [keyphrase("Vase").pk])
    assert "récipient" in [target.keyphrase.label for target in offer.targets]
