from math import log, sqrt

from keyco import DomainModel, Keyphrase, Record
from tests.keyco.examples import indexed
from tests.keyco.learning.features.worked import check, features, untrained


def test_label_words_measure_how_much_of_a_label_the_text_holds():
    labels = ["Wine", "Wine barrels", "Coopers selling barrels", "Merchandise", "Yard"]
    records = [indexed("1", "wine trade", "Trade"), indexed("2", "wine press", "Trade")]
    model = DomainModel.build(records, language="en", vocabulary=map(Keyphrase, labels))
    model.closed = True
    # Terms from 1: wine merchants ¶ | vineyards sell wine . | coopers make barrels .
    text = Record("new", "Wine merchants", "Vineyards sell wine. Coopers make barrels.")
    # Both records have `wine`. Every other word is unseen, and has an idf of 1.
    idf = (log(4 / 2) + 0.5) / (log(4 / 1) + 0.5)
    wine, barrels = idf / (idf + 1), 1 / (idf + 1)  # Their shares of `Wine barrels`
    once, twice = log(2), log(3)
    tf_idf = [twice * idf, twice * idf + once, 3 * once, 0, 0]
    expected = {
        "stem_in_text": [1, 1, 1, 0, 0],
        "stem_in_title": [1, wine, 0, 0, 0],
        "stem_earliness": [1, wine + barrels / sqrt(10), (8**-0.5 + 5**-0.5 + 10**-0.5) / 3, 0, 0],
        "stem_frequency": [twice, wine * twice + barrels * once, once, 0, 0],
        # A prefix is five letters: the text has `merch`, but not `selli`.
        "prefix_in_text": [1, 1, 2 / 3, 1, 0],
        "prefix_in_title": [1, wine, 0, 1, 0],
        "prefix_frequency": [twice, wine * twice + barrels * once, 2 / 3 * once, once, 0],
        "in_compound": [0, 0, 0, 0, 1],
        # The text has one of the four in `selling`, and four of the eight in `merchandise`.
        "four_grams_in_text": [1, 1, (1 + 1 / 4 + 1) / 3, 4 / 8, 1],
        "four_grams_in_title": [1, wine, 0, 4 / 8, 0],
        "last_word_tf_idf": [twice * idf, once, once, 0, 0],
        "best_sentence": [1, barrels, 2 / 3, 0, 0],
        "tf_idf": [sqrt(each) for each in tf_idf],
        "relative_tf_idf": [each / (3 * once) for each in tf_idf],
        "max_idf": [idf, 1, 1, 1, 1],
        "mean_idf": [idf, (idf + 1) / 2, 1, 1, 1],
        "one_word": [1, 0, 0, 1, 1],
        "two_words": [0, 1, 0, 0, 0],
        "words": [log(2), log(3), log(4), log(2), log(2)],
        "letters": [log(5), log(12), log(22), log(12), log(5)],
    }
    check("label_words", features(model, text, labels), expected)


def test_a_word_gets_the_votes_of_the_other_keyphrases_that_have_it():
    labels = ["Animal welfare", "Animal farming", "Child welfare"]
    texts = ["cat", "dog ant bee fly", "fox cow hen pig ram ewe goat mule horse"]
    model = untrained(*zip(texts, labels, strict=True))
    # The records share no word, so each one's prediction is its cosine over 1 + the ridge.
    a, b, c = 1 / 2 / 1.4, 1 / 4 / 1.4, 1 / 6 / 1.4
    # The labels' words get (b, c), (a, 0) and (0, a).
    expected = {
        "mean": [sqrt((b + c) / 2), sqrt(a / 2), sqrt(a / 2)],
        "max": [sqrt(b), sqrt(a), sqrt(a)],
        "inverse_min": [1 / (1 + 20 * c), 1, 1],
    }
    check("word_votes", features(model, Record("new", "cat dog fox owl"), labels), expected)
