from math import log, sqrt
from types import SimpleNamespace

import numpy as np

from keyco import Record
from keyco.text.tagging import Tag
from tests.keyco.learning.features.worked import check, features, untrained


def test_occurrence_says_where_and_how_exactly_the_text_holds_a_label():
    labels = ["Cat", "Dogs (animals)", "Saw", "Fox hunting", "Walking on", "Owl"]
    model = untrained(("one", "Owl"), vocabulary=labels)
    # Ten terms, from 0: cats ¶ dog saw fox hunt . cat walked .
    text = Record("new", "Cats", "The dog saw a fox in the hunt. A cat walked.")
    expected = {
        "in_text": [1, 1, 1, 1, 1, 0],
        "frequency": [log(3), log(2), log(2), log(2), log(2), 0],
        "text_after_first": [1, 0.8, 0.7, 0.6, 0.2, 0],
        "first_to_last": [0.7, 0, 0, 0, 0, 0],
        "earliness": [1, 1 / sqrt(3), 1 / sqrt(4), 1 / sqrt(5), 1 / sqrt(9), 0],
        "in_title": [1, 0, 0, 0, 0, 0],
        "text_length": [log(11)] * 6,
        "same_form": [1, 0, 1, 0, 0, 0],
        "inflection": [1, 1, 1, 0, 0, 0],
        "whole_words": [1, 1, 1, 1, 0, 0],
        "not_a_verb": [1, 1, 0, 1, 0, 0],
        "no_extra_stop_word": [1, 1, 1, 0, 1, 0],
        "whole_label": [1, 0, 1, 1, 1, 0],
    }
    check("occurrence", features(model, text, labels), expected)


def test_wording_says_how_indexers_take_the_words_of_a_match():
    model = untrained(
        ("red wine", "Red wine"),
        ("red wine", "Trade"),
        ("the jar", "Jar"),
        ("a jar", "Trade"),
        ("a jar", "Type 1 jar"),
        ("the jars", "Jar"),
        vocabulary=["Importation"],
    )
    labels = ["Red wine", "Jar", "Importation", "Type 1 jar"]
    text = Record("new", "Red wine in the jar", "The jar is important.")
    # Records      with the wording  and the keyphrase
    # red wine     2                 1
    # jar          3                 1
    # the jar      1                 1
    expected = {
        "held": [1, 1, 0, 0],
        "times_held": [log(2), log(3), 0, 0],
        "best_rate": [log(1.3 / 4 / 0.15), log(1.3 / 5 / 0.15), 0, 0],
        "best_rate_in_context": [log(1.3 / 4 / 0.15), log(1.3 / 3 / 0.15), 0, 0],
        "absent_numeral": [0, 0, 0, 1],
    }
    check("wording", features(model, text, labels), expected)


TAGS = {
    **dict.fromkeys(["wine", "jar", "clay", "wine-jar"], Tag.NOUN),
    **dict.fromkeys(["Rome", "NATO", "Rome-NATO"], Tag.PROPER_NOUN),
    **{"red": Tag.ADJECTIVE, "12": Tag.NUMBER, "baked": Tag.PARTICIPLE, "sell": Tag.VERB},
    **{"of": Tag.PREPOSITION, "the": Tag.DETERMINER, "and": Tag.CONJUNCTION},
}
INSIDE = ["noun", "proper_noun", "adjective", "number", "participle", "verb"]
AROUND = [*INSIDE, "preposition", "determiner", "conjunction", "punctuation"]
PLACES = {"previous": AROUND, "first": INSIDE, "last": INSIDE, "next": AROUND}
FLAGS = ["stop_words", "hyphenated", "before_bracket"]
FLAGS += ["first_capitalised", "last_capitalised", "first_upper_case", "last_upper_case"]

# A text with a [label]; the previous, first, last and next tags; the penalty; the other columns.
# The penalty is 0.5 for each cut through a candidate, plus:
#             adjective  number  participle  verb  preposition  determiner
#   anywhere  0          0.5     0.5         1.2   1            0.3
#   if first  0          0.7     0.3         0.5
#   if last   0.2        0.5     0.5         0.5
# It is 4 without a noun or an adjective.
GRAMMAR = [
    ("clay [wine jar]", "noun noun noun punctuation", 0.5, ""),
    ("Rome [red wine]", "proper_noun adjective noun punctuation", 0.5, ""),
    ("red [Rome wine]", "adjective proper_noun noun punctuation", 0.5, "first_capitalised"),
    ("12 [baked clay]", "number participle noun punctuation", 0.8, ""),
    ("baked [12 jar]", "participle number noun punctuation", 1.2, ""),
    ("sell [wine of Rome]", "verb noun proper_noun punctuation", 1, "stop_words last_capitalised"),
    ("of [sell wine]", "preposition verb noun punctuation", 1.7, ""),
    ("the [wine red]", "determiner noun adjective punctuation", 0.2, ""),
    ("and [jar 12]", "conjunction noun number punctuation", 1, ""),
    ("[clay baked] jar", "punctuation noun participle noun", 1.5, ""),
    ("[wine sell] Rome", "punctuation noun verb proper_noun", 2.2, ""),
    ("[NATO wine] red", "punctuation proper_noun noun adjective", 0.5, "first_upper_case"),
    ("[red NATO] 12", "punctuation adjective proper_noun number", 0, "last_upper_case"),
    ("[12 red] baked", "punctuation number adjective participle", 1.4, ""),
    ("[baked 12] sell", "punctuation participle number verb", 4, ""),
    ("[sell baked] of", "punctuation verb participle preposition", 4, ""),
    ("[wine-jar sell] the", "punctuation noun verb determiner", 1.7, "hyphenated"),
    ("[Rome] and", "punctuation proper_noun proper_noun conjunction", 0, "last_capitalised"),
    (
        "[jar of the wine] (",
        "punctuation noun noun punctuation",
        1.3,
        "stop_words stop_words before_bracket",
    ),
    (
        "often [Rome-NATO]",
        "other proper_noun proper_noun punctuation",
        0,
        "hyphenated first_capitalised last_upper_case",
    ),
    (
        "[NATO]",
        "punctuation proper_noun proper_noun punctuation",
        0,
        "first_upper_case last_upper_case",
    ),
]


def grammar_of(marked):
    label = marked[marked.index("[") + 1 : marked.index("]")]
    text = Record("new", "", marked.replace("[", "").replace("]", ""))
    return features(untrained(vocabulary=[label]), text, [label])[0]


def columns_of(tags, penalty, flags):
    found = dict(zip(PLACES, tags.split(), strict=True))
    return {
        **{f"{at}_{tag}": int(found[at] == tag) for at, every in PLACES.items() for tag in every},
        **{flag: flags.split().count(flag) for flag in FLAGS},
        "pos_penalty": penalty,
        "best_pos_score": 4 - penalty,
        "whole_candidates": log(2) if penalty < 0.45 else 0,
    }


def test_grammar_gives_the_tags_in_and_around_an_item(monkeypatch):
    tagger = SimpleNamespace(
        tag=lambda tokens, _: np.array([TAGS.get(t, Tag.OTHER) for t in tokens])
    )
    monkeypatch.setattr("keyco.text.analysis.tagger_for", lambda language: tagger)
    texts = [text for text, *_ in GRAMMAR]
    rows = [columns_of(*rest) for _, *rest in GRAMMAR]
    # Three occurrences, two of them whole candidates and one cut from `clay wine`
    texts.append("the [wine], the [wine], clay [wine]")
    rows.append(
        columns_of("other noun noun punctuation", 0.5 / 3, "")
        | {"previous_determiner": 2 / 3, "previous_noun": 1 / 3}
        | {"best_pos_score": 4, "whole_candidates": log(3)}
    )
    expected = {name: [row[name] for row in rows] for name in rows[0]}
    check("grammar", np.array([grammar_of(text) for text in texts]), expected)
