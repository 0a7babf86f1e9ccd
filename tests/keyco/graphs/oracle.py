"""TopicCoRank as the paper words it, in plain Python. It shares only the tagging with keyco."""

import re
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations, permutations, product
from statistics import mean

import networkx as nx
from Stemmer import Stemmer

from keyco.keyphrases import fold
from keyco.text.analysis import analyse
from keyco.text.resources import stop_words

STEMMER = Stemmer("french")


def stems(phrase):
    words = re.findall(r"\w+'?", phrase.lower().replace("’", "'"))
    return tuple(fold(STEMMER.stemWord(word)) for word in words if word not in stop_words("fr"))


def clusters(stem_sets):
    """Merge the two most similar clusters, the earliest if there is a tie, down to a quarter."""

    def similarity(pair):
        return mean(Fraction(len(a & b), len(a | b)) for a, b in product(*pair))

    groups = [[each] for each in stem_sets]
    while len(groups) > 1:
        pair = max(combinations(groups, 2), key=similarity)
        if similarity(pair) < Fraction(1, 4):
            break
        groups.remove(pair[1])
        pair[0].extend(pair[1])
    return groups


def topics_of(record):
    """Return each topic's candidates, as (phrase, sentence), under its first candidate."""
    analysis = analyse([record], "fr")
    spans = analysis.spans(analysis.candidates)
    found = [(analysis.label(span), analysis.sentence_at(span[0])) for span in spans]
    groups = clusters(dict.fromkeys(frozenset(stems(phrase)) for phrase, _ in found))
    topics = [[each for each in found if frozenset(stems(each[0])) in group] for group in groups]
    return {("extracted", members[0][0]): members for members in topics}


def topiccorank(training, record, topic_lambda, keyphrase_lambda):
    """Return the score of each topic and eligible keyphrase, by kind and label."""
    topics = topics_of(record)
    indexings = [[("assigned", k.label) for k in each.keyphrases] for each in training]
    keyphrases = {vertex for indexing in indexings for vertex in indexing}
    inner, outer = defaultdict(Counter), defaultdict(set)
    for indexing in indexings:
        for u, v in permutations(indexing, 2):
            inner[u][v] += 1
    for u, v in permutations(topics, 2):
        if shared := {s for _, s in topics[u]} & {s for _, s in topics[v]}:
            inner[u][v] = len(shared)
    spelled = {keyphrase: stems(keyphrase[1]) for keyphrase in keyphrases}
    for topic, members in topics.items():
        held = {stems(phrase) for phrase, _ in members}
        for keyphrase in (each for each in keyphrases if spelled[each] in held):
            outer[topic].add(keyphrase)
            outer[keyphrase].add(topic)

    scores = dict.fromkeys([*topics, *keyphrases], 1.0)
    totals = {vertex: inner[vertex].total() for vertex in scores}
    for _ in range(30):
        new = {}
        for v in scores:
            r_in = sum(weight * scores[u] / totals[u] for u, weight in inner[v].items())
            r_out = sum(scores[u] / len(outer[u]) for u in outer[v])
            own = topic_lambda if v in topics else keyphrase_lambda
            new[v] = (1 - own) * r_out + own * r_in
        total = sum(new.values())
        scores = {v: (scores[v] + new[v] / total) / 2 for v in scores}

    graph = nx.Graph({v: [*inner[v], *outer[v]] for v in scores})
    linked = [part for part in nx.connected_components(graph) if part & topics.keys()]
    return {v: scores[v] for part in linked for v in part}
