import json
import os

import pytest

from indexer.models import Domain, Review, StoredRecord
from indexer.services.transfer.importing import import_records, records
from indexer.services.vocabulary import curating
from tests.indexer.factories import make_domain
from tests.indexer.state import (
    EXAMPLE,
    content,
    every_row,
    indexing,
    keyphrase,
    logged_since,
    revision,
    vocabulary,
)

pytestmark = pytest.mark.usefixtures("untrained")


def statuses():
    return dict(StoredRecord.objects.values_list("identifier", "status"))


def test_records_with_keyphrases_are_indexed_and_the_others_wait(keyco, dump):
    run = keyco("import_records", "d", dump(a=["Verbe", "Nom"], b=[]))

    assert (run.counts, run.error) == ("2 added, 0 updated, 0 unchanged, 0 refused", "")
    assert indexing() == {"a": ["Verbe", "Nom"], "b": []}
    assert statuses() == {"a": "indexed", "b": "pending"}
    assert logged_since(0) == ({"a"}, {keyphrase("Verbe").pk, keyphrase("Nom").pk})


def test_pending_queues_new_records_and_leaves_known_ones_their_indexing(keyco, dump):
    keyco("import_records", "d", dump(a=["Verbe"]))

    keyco("import_records", "d", dump(a=["Nom"], b=["Nom"]), "--pending")

    assert indexing() == {"a": ["Verbe"], "b": []}
    assert statuses() == {"a": "indexed", "b": "pending"}
    assert list(vocabulary()) == ["Verbe"]


def test_the_same_dump_again_changes_nothing(keyco, dump):
    path = dump(a=["Verbe", "verbe"], b=[], c={"uris": [f"{EXAMPLE}x"], "keyphrases": [""]})
    keyco("import_records", "d", path)
    before = every_row()

    run = keyco("import_records", "d", path)

    assert run.counts == "0 added, 0 updated, 3 unchanged, 0 refused"
    assert every_row() == before


def test_a_corrected_dump_replaces_keyphrases_and_drops_those_left_unused(keyco, dump):
    keyco("import_records", "d", dump(a=["Verbbe", "Nom"], b=["Nom"], c=[]))
    since = revision()

    run = keyco("import_records", "d", dump(a=["Verbe"], b=[], c=["Nom"]))

    assert run.counts == "0 added, 2 updated, 1 unchanged, 0 refused"
    assert indexing() == {"a": ["Verbe"], "b": ["Nom"], "c": ["Nom"]}
    assert set(vocabulary()) == {"Verbe", "Nom"}
    assert logged_since(since) == ({"a", "c"}, {keyphrase("Verbe").pk})
    assert dict(StoredRecord.objects.values_list("identifier", "version")) == {
        "a": 1,
        "b": 0,
        "c": 1,
    }


def test_a_review_stands_while_its_record_takes_a_corrected_text(keyco, dump):
    keyco("import_records", "d", dump(a=["Verbe"]))
    Review.objects.create(record=StoredRecord.objects.get(), username="indexer")
    since = revision()

    run = keyco("import_records", "d", dump(a={"title": "Notice à", "keyphrases": ["Nom"]}))

    assert "Reviewed records that keep their own keyphrases: 1" in run.out
    assert "Records whose text is replaced: 1" in run.out
    assert (indexing(), list(vocabulary())) == ({"a": ["Verbe"]}, ["Verbe"])
    assert StoredRecord.objects.values_list("title", "folded").get() == ("Notice à", "notice a")
    assert logged_since(since)[0] == {"a"}


def test_a_review_that_was_undone_does_not_stand(keyco, dump):
    keyco("import_records", "d", dump(a=[]))
    review = Review.objects.create(record=StoredRecord.objects.get(), username="indexer")
    Review.objects.create(record=review.record, username="indexer", undoes=review)

    keyco("import_records", "d", dump(a=["Nom"]))

    assert indexing() == {"a": ["Nom"]}


def test_a_list_of_titles_leaves_the_abstracts(keyco, dump):
    keyco("import_records", "d", dump(a={"abstract": "Un résumé."}))

    keyco("import_records", "d", dump(a=["Nom"]))

    assert StoredRecord.objects.values_list("abstract", "status").get() == ("Un résumé.", "indexed")


def test_one_id_with_two_texts_is_refused_at_both_places(keyco, dump):
    first, second = dump(b=[], a={"title": "Un"}), dump(a={"title": "Deux"})

    run = keyco("import_records", "d", first, second)

    assert run.counts == "1 added, 0 updated, 0 unchanged, 2 refused"
    assert run.err.splitlines() == [
        f"Refused: {first}, line 2: the id a has another text at {second}, line 1",
        f"Refused: {second}, line 1: the id a has another text at {first}, line 2",
    ]
    assert run.error
    assert list(indexing()) == ["b"]


def test_a_record_that_comes_twice_gets_the_keyphrases_of_both(keyco, dump):
    run = keyco("import_records", "d", dump(a=["Verbe"]), dump(a=["Nom", "verbe"]))

    assert (run.counts, run.error) == ("1 added, 0 updated, 0 unchanged, 0 refused", "")
    assert indexing() == {"a": ["Verbe", "Nom"]}


def test_one_bad_record_does_not_stop_a_dump(keyco, dump):
    path = dump(a=[], b={"title": ""}, c={"abstract": "x" * 500_001}, d=[])

    run = keyco("import_records", "d", path)

    assert run.counts == "2 added, 0 updated, 0 unchanged, 2 refused"
    assert f"{path}, line 2: " in run.err
    assert "record c has 500,009 characters; the limit is 500,000" in run.err
    assert run.error.startswith("2 refused")


@pytest.mark.usefixtures("small_batches")
@pytest.mark.parametrize("known", [False, True])
def test_a_dry_run_gives_the_same_report_and_changes_nothing(keyco, dump, known):
    if known:
        keyco("import_records", "d", dump(a=["Ancien"], b=["Verbe"]))
    uri = [f"{EXAMPLE}x"]
    path = dump(
        a=["Nom"],
        b=["Verbe"],
        c=["nom", "Ancien"],
        d={"title": ""},
        e={"keyphrases": [""], "uris": uri},
        f={"keyphrases": ["X", ""], "uris": [*uri, f"{EXAMPLE}y"]},
    )
    before = every_row()

    dry = keyco("import_records", "d", path, "--dry-run")

    assert every_row() == before
    assert dry == keyco("import_records", "d", path)
    assert "URIs with no label, not suggested until they have one: 1" in dry.out


@pytest.mark.usefixtures("small_batches")
@pytest.mark.parametrize("step", [1, -1])
def test_a_keyphrase_is_shown_as_most_records_spell_it_in_any_order(keyco, dump, step):
    given = {"a": ["VERBE", "l’été"], "b": ["verbe ", "L'été"], "c": ["Verbe", "l’été"]}

    keyco("import_records", "together", dump(**dict(list(given.items())[::step])))
    for identifier in list(given)[::step]:
        keyco("import_records", "apart", dump(**{identifier: given[identifier]}))

    assert set(vocabulary("together")) == set(vocabulary("apart")) == {"Verbe", "l’été"}


def test_accents_tell_keyphrases_apart(keyco, dump):
    keyco("import_records", "d", dump(a=["côte", "côté"]))

    assert indexing() == {"a": ["côte", "côté"]}


def test_a_uri_is_kept_without_a_label_until_one_comes(keyco, dump):
    uris = {"uris": [f"{EXAMPLE}x"]}
    keyco("import_records", "d", dump(a=uris | {"keyphrases": [""]}))
    assert indexing() == {"a": ["<x>"]}
    since = revision()

    keyco("import_records", "d", dump(a=uris | {"keyphrases": ["Vase"]}))

    assert indexing() == {"a": ["Vase <x>"]}
    assert logged_since(since)[1] == {keyphrase("Vase <x>").pk}


def test_a_bare_label_means_the_homonym_that_the_record_carries(keyco, dump):
    homonyms = {name: {"keyphrases": ["Vase"], "uris": [EXAMPLE + name]} for name in "ab"}
    keyco("import_records", "d", dump(**homonyms))

    keyco("import_records", "d", dump(a=["vase"], b=["Vase"]))

    assert indexing() == {"a": ["Vase <a>"], "b": ["Vase <b>"]}


def test_imports_resolve_through_former_labels_and_uris(keyco, dump):
    concept = {"keyphrases": ["Pot"], "uris": [f"{EXAMPLE}pot"]}
    keyco("import_records", "d", dump(a=["Vase"], b=concept))
    curating.rename(keyphrase("Vase"), "Récipient")
    curating.merge(keyphrase("Pot <pot>"), keyphrase("Récipient"))

    run = keyco("import_records", "d", dump(a=["Vase"], b=concept, c=["VASE", "pot"], d=concept))

    assert run.counts == "2 added, 0 updated, 2 unchanged, 0 refused"
    assert indexing() == {name: ["Récipient"] for name in "abcd"}


def test_a_closed_domain_keeps_unknown_keyphrases_as_proposals(keyco, dump):
    make_domain("d", closed=True)

    run = keyco("import_records", "d", dump(a=["Vase"]))

    assert (indexing(), vocabulary()) == ({"a": ["Vase"]}, {"Vase": "proposed"})
    assert "kept as proposals: 1" in run.out


@pytest.mark.parametrize(
    ("languages", "option", "expected"),
    [(["de", ""], [], "de"), (["de", "fr"], ["--language", "French"], "fr")],
)
def test_a_new_domain_takes_the_option_or_the_one_stated_language(
    keyco, dump, languages, option, expected
):
    keyco(
        "import_records",
        "d",
        dump(a={"language": languages[0]}, b={"language": languages[1]}),
        *option,
    )

    assert Domain.objects.get().language == expected
    assert StoredRecord.objects.count() == 2


@pytest.mark.parametrize(
    ("slug", "languages", "option", "cause"),
    [
        ("new", ["", ""], [], "the files state none: give --language"),
        ("new", ["de", "fr"], [], "the files state several (de, fr): give --language"),
        ("new", ["fr", "fr"], ["--language", "tlh"], "no stemmer for 'tlh'"),
        ("new one", ["fr", "fr"], [], "cannot name a domain"),
        ("d", ["fr", "fr"], ["--language", "de"], "the language of d is fr, not de"),
        ("d", ["fr", "fr"], ["--subjects", "rameau"], "no record has subjects in 'rameau'"),
    ],
)
def test_a_wrong_option_changes_nothing(keyco, dump, domain, slug, languages, option, cause):
    path, before = dump(a={"language": languages[0]}, b={"language": languages[1]}), every_row()

    assert cause in keyco("import_records", slug, path, *option).error
    assert every_row() == before


def test_columns_can_be_mapped(keyco, write, domain):
    path = write("csv", "N,Quoi,Sur\n1,Les vases,Vase\n2,Les pots,Pot\n")
    assert "--column" in keyco("import_records", "d", path).error

    mapping = ["--column", "id=N", "--column", "title=Quoi", "--column", "keyphrases=Sur"]
    keyco("import_records", "d", path, *mapping)

    assert indexing() == {"1": ["Vase"], "2": ["Pot"]}


@pytest.mark.usefixtures("small_batches")
@pytest.mark.parametrize("batches", [0, 1, 2])
def test_a_rerun_completes_an_import_that_was_broken_off(keyco, dump, monkeypatch, batches):
    path = dump(a=["VERBE"], b=["Verbe", "Nom"], c=[])
    keyco("import_records", "undisturbed", path)
    write_batch, allowed = records.write_batch, iter(range(batches))

    def write_then_break(*arguments):
        write_batch(*arguments)
        if next(allowed, None) is None:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(records, "write_batch", write_then_break)
        import_records("d", [path])
    assert StoredRecord.objects.filter(domain__slug="d").count() == batches
    keyco("import_records", "d", path)

    assert content("d") == content("undisturbed")


@pytest.mark.parametrize(
    ("corpus", "original", "parts"),
    [("archaeology", "tei", ["train", "test"]), ("linguistics", "test", ["test"])],
)
def test_original_layouts_give_the_ids_and_keyphrases_of_the_json_lines(
    keyco, shared_data, corpus, original, parts
):
    folder = shared_data / "corpora" / corpus
    lines = [line for part in parts for line in (folder / f"{part}.jsonl").read_text().splitlines()]

    def plain(labels):
        return {label.casefold().replace("’", "'") for label in labels}

    run = keyco("import_records", "d", folder / original, "--language", "fr")

    assert run.error == ""
    assert {key: plain(labels) for key, labels in indexing().items()} == {
        record["id"]: plain(record["keyphrases"]) for record in map(json.loads, lines)
    }


def test_a_bare_label_means_the_uri_that_the_record_once_gave_it_for(keyco, dump):
    spelled = {"a": "Pot", "b": "Vase", "c": "Vase"}
    uris = [f"{EXAMPLE}x"]
    keyco(
        "import_records",
        "d",
        dump(**{k: {"keyphrases": [v], "uris": uris} for k, v in spelled.items()}),
    )

    keyco("import_records", "d", dump(a=["Pot"]))

    assert indexing()["a"] == ["Vase <x>"]


def test_a_pipe_is_imported_although_its_language_takes_a_second_reading(keyco, dump):
    reading, writing = os.pipe()
    os.write(writing, dump(a=["Vase"], b={"language": ""}).read_bytes())
    os.close(writing)

    run = keyco("import_records", "d", f"/dev/fd/{reading}")

    os.close(reading)
    assert (run.error, indexing()) == ("", {"a": ["Vase"], "b": []})


def test_records_whose_subjects_are_all_in_another_scheme_are_counted(keyco, write):
    record = """<mods ID="{0}"><titleInfo><title>{0}</title></titleInfo>
        <subject authority="{1}"><topic>Vase</topic></subject></mods>"""
    records = record.format("a", "rameau") + record.format("b", "lcsh")
    path = write(
        "xml", f'<modsCollection xmlns="http://www.loc.gov/mods/v3">{records}</modsCollection>'
    )

    run = keyco("import_records", "d", path, "--language", "fr", "--subjects", "rameau")

    assert "Records whose subjects are all in other schemes: 1" in run.out
