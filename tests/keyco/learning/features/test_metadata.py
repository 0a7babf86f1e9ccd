from math import log, sqrt
from statistics import fmean

import pytest

from keyco import DomainModel, Keyphrase, Record
from keyco.keyphrases import Translation
from keyco.learning.features import feature_names
from tests.keyco.examples import described
from tests.keyco.learning.features.worked import check, features, untrained

BOOK = {"publisher": "Paws", "type": "Book"}
NEWS = {**BOOK, "source": "Zoo News"}
BOTH = "Ash, Ann", "Birch, Bo"
RECORDS = [
    described("0", "ant", "Pets", "Zoos", **NEWS, authors=BOTH, year="2001", classes="ddc: 599.7"),
    described("1", "bee", "Pets", **NEWS, authors="Ann Ash", year="2001", classes="ddc: 599.2"),
    described("2", "cow", "Farms", **NEWS, authors="ASH, ANN", classes="ddc: 599.7 - Carnivores"),
    described("3", "elk", "Pets", **BOOK, keywords="Cats"),
    described("4", "Kuh", "Farms", type="Book", language="de"),
    described("5", "fly", "Zoos"),
    described("6", "hen", "Farms"),
]


def columns_of_pets(record):
    model = DomainModel("en")
    model.add(RECORDS)
    [row] = features(model, record, ["Pets"])
    named = zip(feature_names(), row.tolist(), strict=False)
    return {name.partition(".")[2]: value for name, value in named if name.startswith("metadata.")}


def test_each_field_counts_the_records_that_share_a_value():
    new = described(
        "new", "owl", **NEWS, authors=BOTH, year="2001", classes="ddc: 599.7", keywords="cats"
    )
    # Pets is on 3 of the 7 records: on 2 of Ash's 3, and on Birch's one.
    expected = {
        "author_best_share": sqrt(2 / 5),
        "author_total_share": sqrt(2 / 5 + 1 / 3),
        "author_mutual_share": sqrt(2 / 5 * 2 / 5 + 1 / 3 * 1 / 5),
        "author_carrying": log(3),
        "author_lift": (log(2.5 / (9 / 7 + 0.5)) + log(1.5 / (3 / 7 + 0.5))) / 2,
        "author_records": log(4),
    }
    others = {
        "source": [(2, 3)],
        "publisher": [(3, 4)],
        "year": [(2, 2)],
        "type": [(3, 5)],
        "class": [(1, 2), (1, 1)],
        "broader_class": [(2, 3)],
        "language": [(3, 6)],
    }
    for field, counts in others.items():
        expected |= {
            f"{field}_best_share": sqrt(max(c / (n + 2) for c, n in counts)),
            f"{field}_total_share": sqrt(sum(c / (n + 2) for c, n in counts)),
            f"{field}_mutual_share": sqrt(sum(c / (n + 2) * c / 5 for c, n in counts)),
            f"{field}_carrying": log(1 + counts[0][0]),
            f"{field}_lift": fmean(log((c + 0.5) / (n * 3 / 7 + 0.5)) for c, n in counts),
            f"{field}_records": log(1 + counts[0][1]),
        }
    assert columns_of_pets(new) == pytest.approx(expected, abs=1e-5)


def test_a_value_that_no_record_has_says_no_more_than_a_missing_one():
    unknown = columns_of_pets(
        described("new", "owl", authors="Nobody", classes="x: 1", link="Paws")
    )
    assert unknown == columns_of_pets(described("new", "owl"))
    assert {name.partition("_")[0] for name, value in unknown.items() if value} == {"language"}


def test_keywords_captions_and_translated_titles_are_read_for_labels():
    labels = ["Farm animals", "Animal welfare", "Zoological gardens", "Garden birds"]
    new = described(
        "new",
        "animals and gardens",
        keywords="farm animal",
        classes="bk: 42.80 - Zoology",
        translations=("Birds", "Gardena"),
    )
    # `Zoology` has the stem of `Zoological`, and `Gardena` only the prefix of `gardens`.
    expected = {
        "stems": [1, 1 / 2, 1 / 2, 1 / 2],
        "prefixes": [1, 1 / 2, 1, 1],
        "whole": [1, 0, 0, 0],
    }
    check("descriptions", features(untrained(vocabulary=labels), new, labels), expected)


@pytest.mark.parametrize(("language", "crossing"), [("en", 0), ("de", 1)])
def test_wordings_that_cross_languages_are_marked(language, crossing):
    cats = Keyphrase("Cats", translations=(Translation("de", "Katze"),), synonyms=("Katze",))
    model = DomainModel.build(language="en", vocabulary=[cats, Keyphrase("Internet")])
    record = Record("new", "Internet, Katze, Berlin", language=language)
    matrix = features(model, record, ["Cats", "Internet", "Berlin"])
    at = feature_names().index
    assert matrix[:, at("language.untranslated")].tolist() == [0, crossing, 0]
    assert matrix[:, at("language.foreign_phrase")].tolist() == [0, 0, crossing]
