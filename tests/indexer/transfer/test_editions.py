"""New editions and parts of a thesaurus, and what they may not undo."""

from pathlib import Path

import pytest
from pyoxigraph import NamedNode, RdfFormat, parse

from indexer.models import Domain, StoredRecord, Thesaurus
from indexer.services.records.writing import set_indexing
from indexer.services.review.completion import complete
from indexer.services.suggestions.suggesting import suggest
from indexer.services.vocabulary import curating
from indexer.services.vocabulary.conflicts import conflicts_of, described
from keyco.records import Record
from tests.indexer.desk import Desk
from tests.indexer.state import content, every_row, indexing, keyphrase, skos, vocabulary

pytestmark = pytest.mark.usefixtures("untrained")

CASES = Path(__file__).parents[2] / "cases/editions"


@pytest.fixture
def load(keyco):
    def load(path, *options, slug="d"):
        command = "import_records" if path.suffix in (".csv", ".jsonl") else "import_vocabulary"
        run = keyco(command, slug, path, "--language", "fr", *options)
        assert run.error == ""
        return run

    return load


def assigned(text):
    ranking = suggest(Domain.objects.get(), Record("new", text), limit=30)
    return [each.label for each in ranking.suggestions if each.kind == "assigned"]


def conflicts():
    domain = Domain.objects.get()
    return sorted(each.sentence for each in described(domain, conflicts_of(domain)))


def triples(lines):
    return {str(quad) for quad in parse("\n".join(lines), RdfFormat.TURTLE)}


def test_merges_and_a_rename_outlive_an_edition_that_disagrees(load):
    load(CASES / "first.ttl")
    load(CASES / "records.csv")
    curating.merge(keyphrase("voiture <t/1>"), keyphrase("automobile <t/2>"))
    curating.merge(keyphrase("vélo <t/3>"), keyphrase("bicyclette <t/4>"))
    curating.rename(keyphrase("train <t/5>"), "chemin de fer")

    dry, run = (load(CASES / "second.ttl", "--complete", *more) for more in (["--dry-run"], []))

    suggested = assigned("La voiture, le vélo et le train")
    assert set(suggested[:3]) == {"automobile", "bicyclette", "chemin de fer"}
    assert not {"voiture", "vélo", "train", "Train"} & set(suggested)
    assert conflicts() == [
        "A manager chose the label “chemin de fer”; the thesaurus now has “Train”.",
        *(
            f"A manager replaced {pair}, which the thesaurus now deprecates or omits."
            for pair in ("“voiture” by “automobile”", "“vélo” by “bicyclette”")
        ),
    ]
    assert all(f"Conflict: {each}" in run.out for each in conflicts())
    assert dry == run
    assert indexing()["r70"] == ["embarcation <t/7>"]


def test_an_exclusion_outlives_an_edition_that_lacks_the_concept(load, thesaurus):
    load(both := thesaurus(a="Vase", b="Pot"))
    curating.exclude(keyphrase("Pot <b>"))

    load(thesaurus(a="Vase"), "--complete")
    load(both, "--complete")

    assert vocabulary()["Pot <b>"] == "excluded"


def test_a_rich_thesaurus_goes_out_as_it_came(load):
    load(CASES / "rich.ttl")

    assert triples(skos()) == triples([(CASES / "rich.ttl").read_text()])
    assert {"Téléphone portable <3>", "Pottery <2>"} <= vocabulary().keys()


def test_pactols_loses_no_statement(load, shared_data):
    parts = sorted((shared_data / "formats/pactols").iterdir())
    load(parts[0])
    load(parts[2])

    stated = (parse(path=path, format=RdfFormat.RDF_XML, lenient=True) for path in parts[::2])
    about_uris = {q for quads in stated for q in quads if isinstance(q.subject, NamedNode)}
    assert about_uris - set(parse("\n".join(skos()), RdfFormat.N_TRIPLES)) == set()
    assert [each.name for each in Thesaurus.objects.all()] == ["Pactols_Sujets"]


def test_a_concept_with_two_successors_passes_to_neither(load):
    load(CASES / "rich.ttl")
    load(CASES / "rich-records.jsonl")

    assert not {"Fruit", "Légume", "Fruits et légumes"} & set(
        assigned("Carotte et navet au potager")
    )
    offers = complete(Domain.objects.get(), "Fruits et légumes").offers
    assert {offer.label for offer in offers} == {"Fruit", "Légume"}
    assert conflicts() == [
        "The thesaurus replaces “Fruits et légumes” by several concepts: “Fruit”, “Légume”."
    ]


def test_parts_and_extracts_deprecate_nothing(load, thesaurus):
    concepts = {f"c{number}": f"Concept {number}" for number in range(100)}
    load(thesaurus(**concepts))
    before = content()

    for part in (slice(40), slice(40, 100), slice(70)):
        load(thesaurus(**dict(list(concepts.items())[part])))

    assert content() == before


def test_parts_that_share_a_concept_each_add_to_it(load, thesaurus, write):
    top = 'Tout; skos:scopeNote "Le sommet."@fr; skos:narrower :a'
    english = '<http://example.org/a> <http://www.w3.org/2004/02/skos/core#prefLabel> "A"@en .'
    parts = [
        thesaurus(t=top, a="À"),
        thesaurus(t="Tout; skos:narrower :b", b="Bé"),
        write("nt", english),
    ]
    for slug, order in ("d", parts), ("other", parts[::-1]):
        for part in order:
            load(part, slug=slug)

    assert content("d") == content("other")
    assert sum("#narrower>" in line or "Le sommet" in line for line in skos()) == 3


def test_records_follow_two_concepts_that_swap_their_labels(load, thesaurus, dump):
    load(thesaurus(a="Vase", b="Pot"))
    load(dump(r=["Vase"], s=["Pot"]))

    load(thesaurus(a="Pot", b="Vase"))
    load(dump(t=["Vase"]))

    assert indexing() == {"r": ["Pot <a>"], "s": ["Vase <b>"], "t": ["Vase <b>"]}


def test_a_renamed_concept_keeps_its_records_though_a_translation_has_its_old_label(
    load, thesaurus, dump
):
    load(thesaurus(a='chronologie; skos:prefLabel "Chronologie"@de'))
    load(dump(r=["chronologie"]))

    load(thesaurus(a='datation; skos:prefLabel "Chronologie"@de'))
    load(dump(s=["chronologie"]))

    assert indexing() == {"r": ["datation <a>"], "s": ["datation <a>"]}


def test_a_concept_keeps_its_records_when_a_label_replaces_the_translation_that_stood_in(
    load, write, thesaurus, dump
):
    english = '<http://example.org/a> a s:Concept; s:prefLabel "pottery"@en .'
    load(write("ttl", f"@prefix s: <http://www.w3.org/2004/02/skos/core#> . {english}"))
    load(dump(r=["pottery"]))

    load(thesaurus(a="céramique"))

    assert indexing() == {"r": ["céramique <a>"]}
    assert not keyphrase("céramique <a>").labels.filter(kind="former").exists()


@pytest.mark.parametrize("taker", ["b", "c"])
def test_a_record_that_gave_a_former_label_stays_when_another_concept_takes_it(
    load, thesaurus, dump, taker
):
    load(thesaurus(a="tombe", b="fosse"))
    load(thesaurus(a="sépulture"))
    load(dump(r=["tombe"]))

    load(thesaurus(**{taker: "tombe"}))

    assert indexing() == {"r": ["sépulture <a>"]}


def test_an_undo_gives_back_the_concept_whose_label_has_passed_to_another(
    keyco, load, thesaurus, dump
):
    load(thesaurus(a="tombe", b="fosse"))
    load(dump(imported=["tombe"], reviewed=["tombe"]))
    load(dump(imported=["erreur"]))
    anne = Desk(Domain.objects.get(), "anne")
    anne.index("reviewed", "fosse")

    load(thesaurus(a="sépulture", b="tombe"))
    assert keyco("undo_import", "d").error == ""
    anne.undo()

    assert indexing() == {"imported": ["sépulture <a>"], "reviewed": ["sépulture <a>"]}


def test_a_complete_edition_concerns_only_its_own_thesaurus(keyco, load, thesaurus):
    load(thesaurus(a="A", b="B"), "--thesaurus", "letters")
    load(thesaurus(x="Un", y="Deux"), "--thesaurus", "numbers")
    edition, before = thesaurus(a="A"), every_row()

    for options in (edition, "--complete"), (thesaurus(z="Zed"),):
        error = keyco("import_vocabulary", "d", *options).error
        assert "'letters', 'numbers': give --thesaurus" in error
    assert every_row() == before

    load(edition, "--complete", "--thesaurus", "Letters")
    assert [name for name, status in vocabulary().items() if status != "approved"] == ["B <b>"]


def test_complete_editions_split_two_thesauri_that_were_taken_for_one(load, thesaurus):
    editions = {"letters": thesaurus(a="A"), "numbers": thesaurus(x="Un")}
    load(thesaurus(a="A", b="B", x="Un"))

    for name, edition in editions.items():
        load(edition, "--complete", "--thesaurus", name)
    load(editions["letters"], "--complete", "--thesaurus", "letters")

    assert [name for name, status in vocabulary().items() if status != "approved"] == ["B <b>"]
    assert keyphrase("Un <x>").thesaurus.name == "numbers"


def test_an_unrelated_thesaurus_or_a_list_is_not_taken_for_a_part(keyco, load, thesaurus, write):
    load(thesaurus(a="A", b="B"))
    load(write("txt", "Vase\nPot\n"))
    load(thesaurus(a="A"), "--complete")
    load(write("tsv", "<http://example.net/x>\tX\n"))

    assert "--thesaurus" in keyco("import_vocabulary", "d", thesaurus(b="B"), "--complete").error
    assert [name for name, status in vocabulary().items() if status != "approved"] == ["B <b>"]


def test_an_edition_with_a_refused_entry_cannot_be_complete(keyco, load, thesaurus):
    load(thesaurus(a="A", b="B"))

    run = keyco("import_vocabulary", "d", thesaurus(a="A", b="B" * 501), "--complete")

    assert "cannot pass for --complete" in run.error
    assert set(vocabulary().values()) == {"approved"}


@pytest.mark.parametrize("list_first", [True, False])
def test_what_a_list_tells_apart_by_case_stays_apart(load, write, dump, list_first):
    files = [write("txt", "CO\nCo\nAIDS\nAids\n"), dump(r=["Co", "AIDS"], s=["CO"], t=["aids"])]

    for path in files if list_first else files[::-1]:
        load(path)

    assert indexing() == {"r": ["Co", "AIDS"], "s": ["CO"], "t": ["aids"]}
    assert set(vocabulary()) == {"CO", "Co", "AIDS", "Aids", "aids"}


@pytest.mark.parametrize("list_first", [True, False])
def test_a_free_term_does_not_take_the_spelling_of_a_listed_one(load, write, dump, list_first):
    files = [write("txt", "CO\nCo\n"), dump(r=["Co"], s=["Co"], t=["co"], u=[])]
    for path in files if list_first else files[::-1]:
        load(path)

    set_indexing(StoredRecord.objects.get(identifier="u"), [keyphrase("co")])

    assert indexing() == {"r": ["Co"], "s": ["Co"], "t": ["co"], "u": ["co"]}
