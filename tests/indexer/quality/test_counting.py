"""The Quality page against a count on paper, of reviews that were made on the review page."""

import pytest

from indexer.models import Review
from indexer.services.quality.acceptance import quality_of
from indexer.services.review import drafts, finishing, undoing
from indexer.services.review.choices import Choice
from keyco.keyphrases import Keyphrase
from keyco.suggestions import Suggestion
from tests.indexer.desk import listed, member, pottery_domain


@pytest.fixture
def domain(db):
    return pottery_domain()


@pytest.fixture
def review(domain):
    """Return a function that shows lists in turn, gives verdicts, and finishes.

    Labels with a capital are keyphrases. "+" accepts, "!" rejects and "-" takes back.
    """
    user = member(domain, "ines")

    def pk(label):
        return domain.keyphrases.get(label=label).pk if label[0].isupper() else None

    def run(identifier, lists, verdicts=""):
        record = domain.records.get(identifier=identifier)
        for method, score, labels in lists:
            shown = [Suggestion(e, score, pk(e) and Keyphrase(e, id=pk(e))) for e in labels.split()]
            draft = drafts.open_draft(record, user, method, shown)
        for sign, label in ((each[0], each[1:]) for each in verdicts.split()):
            verdict = {"+": "accepted", "!": "rejected", "-": ""}[sign]
            drafts.choose(draft, Choice(label, pk(label), verdict))
        return finishing.finish(draft)

    return run


def counts(domain):
    found = quality_of(domain)
    return {
        "records": found.total.records,
        "suggested": found.total.suggested,
        "accepted": found.total.accepted,
        "rejected": {each.label: (each.count, each.out_of) for each in found.rejected},
        "missed": {each.label: (each.count, each.out_of) for each in found.missed},
        "calibration": [(round(each.probability, 2), each.accuracy) for each in found.calibration],
    }


def test_the_page_equals_a_count_on_paper(domain, review):
    # Shown 6: Amphore, Commerce, timbre; Gaule under More; Vin and épave by the other method.
    # Accepted 3: Amphore, Gaule, Vin. Four was missed.
    review(
        "p1",
        [
            ("learned", 0.5, "Amphore Commerce timbre Gaule"),
            ("learned", 0.5, "Amphore Commerce timbre"),
            ("topiccorank", 0.01, "Amphore Vin épave"),
        ],
        "+Amphore +Gaule +Vin !timbre +Four",
    )
    for _ in range(2):
        review("p1", [("learned", 0.9, "Amphore Sépulture")])
    # Shown 4: Amphore, Commerce, timbre, rhône. Its correction takes Commerce for Amphore.
    review("p2", [("learned", 0.9, "Amphore Commerce timbre rhône")], "+Amphore !timbre +rhône")
    review("p2", [("learned", 0.2, "Amphore Commerce rhône")], "!Amphore +Commerce")
    # It came with Amphore, Commerce and Gaule. Shown 2: Vin, accepted, and Céramique.
    review("i1", [("learned", 0.2, "Amphore Vin Céramique")], "+Vin +Four")

    assert counts(domain) == {
        "records": 3,
        "suggested": (3 + 2 + 1) / (4 + 2 + 2),
        "accepted": (3 + 2 + 1) / (6 + 4 + 2),
        "rejected": {"timbre": (2, 2), "Amphore": (1, 2)},
        "missed": {"Four": (2, 2)},
        "calibration": [(0.5, 2 / 4), (0.9, 2 / 4)],
    }


def test_release_1s_reopenings_change_nothing(domain, review):
    first = review("p1", [("learned", 0.5, "Amphore Commerce timbre")], "+Amphore +timbre +Four")
    before = counts(domain)
    # It stored a review for each, and listed a keyphrase that no other record had as a phrase.
    chosen = [{**each, "suggested": each["label"] == "Amphore"} for each in first.chosen]
    shown = [
        {"label": "timbre", "kind": "extracted", "score": 0.1, "keyphrase": None, "verdict": ""}
    ]
    for _ in range(2):
        Review.objects.create(
            record=first.record, method="learned", shown=shown, chosen=chosen, previous=first.chosen
        )
    assert counts(domain) == before
    assert (before["suggested"], before["accepted"]) == (2 / 3, 2 / 3)


def test_finishing_again_after_an_undo_remembers_what_was_shown(domain, review):
    first = review("p1", [("learned", 0.5, "Amphore Gaule")], "+Gaule")
    undoing.undo(first, first.user)
    review("p1", [("learned", 0.5, "Amphore")])
    assert (counts(domain)["suggested"], counts(domain)["accepted"]) == (1, 1 / 2)


def test_the_page_counts_what_either_method_listed_and_names_a_rejected_phrase(anne, domain):
    pages = [anne.open("p1", more=1), anne.open("p1", method="topiccorank")]
    shown = {label for page in pages for label in listed(page, "rows")}
    phrase = listed(pages[0], "extracted")[-1]
    anne.choose(phrase, "rejected")
    anne.index("p1", "Amphore")
    page = anne.get("quality")
    assert page.context["quality"].total.accepted == 1 / len(shown)
    assert f'<span lang="fr">{phrase}</span>' in page.text
