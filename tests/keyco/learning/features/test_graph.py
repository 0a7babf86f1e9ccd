from math import log, sqrt

from keyco import Record
from tests.keyco.learning.features.worked import check, features, untrained


def test_the_graph_passes_a_topics_score_to_its_keyphrase_and_on_to_one_that_goes_with_it():
    model = untrained(("one", "Cat", "Pet"), ("two", "Owl"))
    text = Record("new", "The cat", "It is the cat.")
    # The graph is topic — Cat — Pet, with Owl apart. A step recommends 0.9·Cat to the topic,
    # (topic + Pet) / 2 to Cat and Cat / 2 to Pet, scales those to a sum of 1, and averages.
    #   step  topic   Cat     Pet     Owl
    #   0     1       1       1       1
    #   1     0.6875  0.7083  0.6042  0.5
    #   2     0.5384  0.5514  0.4102  0.25
    #   3     0.4683  0.4660  0.3157  0.125
    #   4     0.4349  0.4207  0.2694  0.0625
    #   5     0.4186  0.3974  0.2465  0.0313
    expected = {
        "relative_score": [1, (0.2465 - 0.0313) / (0.3974 - 0.0313), 0],
        "score_rank": [1, 1 / sqrt(2), 0],
        "topic_score": [1, 0, 0],
        "topic_size": [log(3), 0, 0],
    }
    check("graph", features(model, text, ["Cat", "Pet", "Owl"]), expected)
