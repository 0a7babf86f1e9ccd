"""Each disagreement between a decision and a later edition, and each way out of it."""

import pytest
from lxml import html

from indexer.services.records.writing import set_indexing
from indexer.services.vocabulary import curating
from indexer.services.vocabulary.choosing import resolve
from keyco.keyphrases import Keyphrase
from tests.indexer.factories import make_record
from tests.indexer.state import indexing, keyphrase, text, url, vocabulary

pytestmark = pytest.mark.usefixtures("untrained")

RETIRED = "owl:deprecated true"
KEEP, FOLLOW = "Keep the decision", "Withdraw it, and follow the thesaurus"


@pytest.fixture
def edition(keyco, thesaurus, dump, domain):
    """Return a function that imports a complete edition, which differs from the first as given."""

    def edition(**changes):
        concepts = {"a": "A", "b": "B", "c": "C"} | changes
        path = thesaurus(**{name: said for name, said in concepts.items() if said})
        assert keyco("import_vocabulary", "d", path, "--complete").error == ""

    edition()
    keyco("import_records", "d", dump(r=["A"]))
    return edition


def buttons(client):
    page = html.fromstring(client.get(url("conflicts")).content)
    return {button.text: button for button in page.xpath("//main//form//button")}


def press(client, button):
    form = next(button.iterancestors("form"))
    values = dict(form.form_values()) | {button.get("name", "button"): button.get("value", "")}
    return client.post(button.get("formaction") or form.action, values, follow=True)


def merge():
    curating.merge(keyphrase("A <a>"), keyphrase("B <b>"))


def deprecate():
    curating.deprecate(keyphrase("A <a>"), keyphrase("B <b>"))


def rename():
    curating.rename(keyphrase("A <a>"), "Alpha")


def suggested_for_the_record():
    [name] = indexing()["r"]
    row = keyphrase(name).successor or keyphrase(name)
    return row.label if row.is_suggested else None


@pytest.mark.parametrize(
    ("decide", "changes", "meanwhile", "way", "afterwards"),
    [
        (rename, {"a": "Aleph"}, "Alpha", KEEP, "Alpha"),
        (rename, {"a": "Aleph"}, "Alpha", FOLLOW, "Aleph"),
        (merge, {"b": None}, "B", KEEP, "B"),
        (merge, {"b": None}, "B", FOLLOW, "A"),
        (merge, {"b": None}, "B", "Merge into “A” instead", "A"),
        (merge, {"b": None}, "B", "Stop suggesting both", None),
        (merge, {"b": f"B; {RETIRED}; dct:isReplacedBy :c"}, "C", FOLLOW, "A"),
        (merge, {"a": f"A; {RETIRED}; dct:isReplacedBy :c"}, "B", FOLLOW, "C"),
        (deprecate, {"b": f"B; {RETIRED}; dct:isReplacedBy :a"}, "B", FOLLOW, "A"),
        (deprecate, {"a": f"A; {RETIRED}; dct:isReplacedBy :c"}, "B", KEEP, "B"),
        (dict, {"a": f"A; {RETIRED}; dct:isReplacedBy :b, :c"}, None, "Pass it to “C”", "C"),
        (dict, {"a": f"A; {RETIRED}; dct:isReplacedBy :b, :c"}, None, "No successor", None),
    ],
)
def test_one_click_settles_a_conflict_for_good(
    as_manager, edition, decide, changes, meanwhile, way, afterwards
):
    decide()
    assert buttons(as_manager) == {}
    edition(**changes)
    assert suggested_for_the_record() == meanwhile

    button = buttons(as_manager)[way]
    for _ in range(2):
        assert press(as_manager, button).status_code == 200
    edition(**changes)

    assert (suggested_for_the_record(), buttons(as_manager)) == (afterwards, {})


def test_a_confirmed_rename_is_listed_again_if_the_thesaurus_changes_once_more(as_manager, edition):
    rename()
    edition(a="Aleph")
    press(as_manager, buttons(as_manager)[KEEP])

    edition(a="Alif")

    assert "now has “Alif”" in text(as_manager.get(url("conflicts")))


def test_a_subject_goes_when_the_thesaurus_drops_all_its_concepts(as_manager, edition):
    merge()

    edition(a=None, b=None)

    assert (suggested_for_the_record(), buttons(as_manager)) == (None, {})


def test_what_a_manager_knew_is_no_conflict(as_manager, edition):
    edition(b=None, c=None)

    curating.merge(keyphrase("A <a>"), keyphrase("B <b>"), anyway=True)
    curating.approve(keyphrase("C <c>"))

    assert vocabulary() == {"B <b>": "deprecated", "C <c>": "approved"}
    assert buttons(as_manager) == {}


def test_a_rejection_and_an_addition_stand_against_a_later_thesaurus(as_manager, edition):
    domain = keyphrase("A <a>").domain
    record = make_record(domain, "s")
    set_indexing(record, resolve(domain, [Keyphrase("Typo")], proposed=True))
    curating.reject(keyphrase("Typo"))
    curating.add(domain, "Neuf")

    edition(t="Typo", n=f"Neuf; {RETIRED}")

    assert (vocabulary()["Typo <t>"], vocabulary()["Neuf <n>"]) == ("rejected", "approved")
    page = text(as_manager.get(url("conflicts")))
    assert "now lists “Typo”" in page
    assert "approved “Neuf”; the thesaurus now deprecates or omits it" in page


def test_the_history_says_who_decided_and_who_withdrew(as_manager, edition, domain):
    as_manager.post(
        url("merge_keyphrase", keyphrase("A <a>").pk), {"target": keyphrase("B <b>").pk}
    )
    withdrawal = url("withdraw_decision", domain.decisions.get().pk)

    page = text(as_manager.post(withdrawal, {"from": "decisions"}, follow=True))

    assert "Merged “A” into “B”." in page
    assert "Withdrawn by manager" in page
    assert indexing() == {"r": ["A <a>"]}
