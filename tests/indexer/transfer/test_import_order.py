"""What does not depend on the order of imports, or on what people do meanwhile."""

from contextlib import nullcontext
from itertools import permutations

import pytest
from django.contrib.auth.models import User

from indexer.models import StoredRecord
from indexer.services.review.choices import Choice, StaleDraftError
from indexer.services.review.drafts import choose, open_draft
from indexer.services.review.finishing import finish
from indexer.services.transfer.importing import import_vocabulary
from indexer.services.transfer.importing import vocabulary as vocabulary_import
from indexer.services.vocabulary import browsing, curating
from tests.indexer.factories import make_keyphrase
from tests.indexer.state import EXAMPLE, content, indexing, keyphrase, vocabulary
from tests.indexer.transfer.test_import_vocabulary import RETIRED, load

pytestmark = pytest.mark.usefixtures("untrained")


def in_every_order(keyco, *files):
    """Return the short names of domains that each took the files in another order."""
    orders = {f"d{number}": order for number, order in enumerate(permutations(files))}
    for slug, order in orders.items():
        for path in order:
            load(keyco, path, slug)
    return list(orders)


def broader(name, slug="d"):
    return [each.label for each in browsing.related(keyphrase(name, slug))["broader"]]


def draft_of(identifier):
    user = User.objects.create_user("indexer")
    return open_draft(StoredRecord.objects.get(identifier=identifier), user, "learned", [])


def test_links_between_the_parts_of_a_thesaurus_hold_in_any_order(keyco, dump, thesaurus):
    slugs = in_every_order(
        keyco,
        thesaurus(a="A; skos:broader :x", b=f"B; {RETIRED}; dct:isReplacedBy :y"),
        thesaurus(x="X; skos:related :b", y="Y"),
        dump(r={"keyphrases": [""], "uris": [f"{EXAMPLE}x"]}),
    )

    assert all(content(slug) == content("d0") for slug in slugs)
    assert broader("A <a>", "d0") == ["X"]
    assert keyphrase("B <b>", "d0").successor == keyphrase("Y <y>", "d0")


def test_a_waiting_link_follows_a_merge_and_yields_to_a_managers_successor(keyco, thesaurus):
    load(keyco, thesaurus(a="A; skos:broader :x", b="B", c=f"C; {RETIRED}; dct:isReplacedBy :x"))
    curating.merge(keyphrase("A <a>"), keyphrase("B <b>"))
    curating.deprecate(keyphrase("C <c>"), keyphrase("B <b>"))

    load(keyco, thesaurus(x="X"))

    assert broader("B <b>") == ["X"]
    assert keyphrase("C <c>").successor == keyphrase("B <b>")


def test_a_new_edition_drops_a_link_that_was_waiting(keyco, thesaurus):
    load(keyco, thesaurus(a="A; skos:broader :x", b="B"))
    load(keyco, thesaurus(a="A; skos:broader :b", b="B"), "d", "--complete")

    load(keyco, thesaurus(x="X"))

    assert broader("A <a>") == ["B"]


def test_a_label_beside_its_uri_means_that_concept_in_any_order(keyco, dump, thesaurus):
    both = {"keyphrases": ["Vase", ""], "uris": [None, f"{EXAMPLE}a"]}
    files = dump(r=both, s=["Vase"]), thesaurus(a="Vase"), thesaurus(b="Vase")

    for slug in in_every_order(keyco, *files):
        assert indexing(slug) == {"r": ["Vase <a>"], "s": ["Vase"]}
        assert load(keyco, files[0], slug).counts.startswith("0 added, 0 updated")


def test_an_import_leaves_a_review_that_chose_a_label_and_a_concept(keyco, dump, thesaurus):
    load(keyco, thesaurus(a="Vase", b="Vase"))
    load(keyco, dump(r=["Vase"]))
    choose(draft := draft_of("r"), Choice("Vase", keyphrase("Vase <a>").pk))
    finish(draft)

    load(keyco, dump(other=["Pot"]))

    assert indexing()["r"] == ["Vase", "Vase <a>"]


def test_a_later_homonym_leaves_a_concept_that_a_review_kept(keyco, dump, thesaurus):
    load(keyco, thesaurus(a="Vase"))
    load(keyco, dump(r=["Vase"]))
    finish(draft_of("r"))

    load(keyco, thesaurus(b="Vase"))

    assert indexing() == {"r": ["Vase <a>"]}


def test_an_import_just_before_a_finish_makes_the_draft_stale(keyco, dump):
    load(keyco, dump(r=["Vase"]))
    draft = draft_of("r")
    load(keyco, dump(r=["Pot"]))

    with pytest.raises(StaleDraftError):
        finish(draft)

    assert indexing() == {"r": ["Pot"]}


EDITS = {
    "rename": lambda slug: curating.rename(keyphrase("C <c>", slug), "Cé"),
    "exclude": lambda slug: curating.exclude(keyphrase("C <c>", slug)),
    "merge into it": lambda slug: curating.merge(keyphrase("Pot", slug), keyphrase("C <c>", slug)),
    "merge it": lambda slug: curating.merge(keyphrase("C <c>", slug), keyphrase("B <b>", slug)),
    "rename a match": lambda slug: curating.rename(keyphrase("Vase", slug), "Jarre"),
    "bring its URI": lambda slug: make_keyphrase(keyphrase("Pot", slug).domain, "", f"{EXAMPLE}v"),
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_during_an_import_ends_as_one_before_it(keyco, dump, thesaurus, monkeypatch, edit):
    monkeypatch.setattr(vocabulary_import, "_BATCH", 1)
    for slug in ("d", "twin"):
        load(keyco, thesaurus(a="A", b="B", c="C"), slug)
        load(keyco, dump(r=["Pot", "Vase"]), slug)
    edition = thesaurus(a="Á", b="B; skos:broader :c", c='C; skos:altLabel "Sé"@fr', v="Vase")
    waiting = [EDITS[edit]]

    def progress(done, total):
        if waiting:
            waiting.pop()("d")

    def stages(title, unit):
        return nullcontext(progress if title == "Importing" else lambda *_: None)

    import_vocabulary("d", [edition], stages=stages)
    EDITS[edit]("twin")
    load(keyco, edition, "twin")

    assert content("d") == content("twin")
    assert "Á <a>" in vocabulary()
