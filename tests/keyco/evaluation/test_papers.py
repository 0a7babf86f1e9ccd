"""The papers' findings, on the papers' corpora."""

import pytest

import keyco

POPOVA = {
    "tfidf": ((0.25, 0.32), (0.28, 0.37)),
    "frequency": ((0.23, 0.30), (0.28, 0.37)),
    "transition-point": ((0.23, 0.30), (0.28, 0.37)),
    "mutual-information": ((0.28, 0.36), (0.28, 0.36)),
    "random": ((0.17, 0.22), (0.28, 0.37)),
}


def corpus(shared_data, prefix, language):
    train, test = (
        list(keyco.read_records(shared_data / "corpora" / f"{prefix}{part}.jsonl"))
        for part in ("train", "test")
    )
    return keyco.DomainModel.build(train, language=language), test


@pytest.fixture(scope="module")
def linguistics(shared_data):
    return corpus(shared_data, "linguistics/", "fr")


def test_the_baselines_of_the_topiccorank_paper_are_reproduced(linguistics):
    found = keyco.evaluate(*linguistics, methods=["topicrank", "kea++", "topiccorank"])
    assert found.methods["topicrank"].overall.f1 == pytest.approx(0.119, abs=0.015)
    assert found.methods["kea++"].overall.f1 >= 0.121
    significant = {(each.better, each.worse) for each in found.comparisons if each.significant}
    assert ("topiccorank", "topicrank") in significant


def test_extraction_needs_the_domain_graph_and_assignment_needs_both(linguistics):
    def f1(method, *lambdas):
        model.lambdas = keyco.Lambdas(*lambdas)
        return keyco.evaluate(model, test, methods=[method]).methods[method].overall.f1

    model, test = linguistics
    assert f1("topiccorank-extract", 1, 0.5) < 0.75 * f1("topiccorank-extract", 0.1, 0.5)
    low, high, middle = (f1("topiccorank-assign", 0.1, value) for value in (0, 1, 0.5))
    assert middle > max(low, high)


def test_popovas_table_is_reached_and_dropping_single_words_beats_any_ranking(shared_data):
    model, test = corpus(shared_data, "inspec/uncontr-", "en")
    r_precision = {}
    for min_words in (1, 2):
        found = keyco.evaluate(model, test, methods=list(POPOVA), options=keyco.Options(min_words))
        for method, rows in POPOVA.items():
            scores, (exact, include) = found.methods[method].overall, rows[min_words - 1]
            assert scores.r_precision >= exact - 0.02, (method, min_words)
            assert scores.r_precision_include >= include - 0.02, (method, min_words)
            r_precision[method, min_words] = scores.r_precision
    assert r_precision["random", 2] > max(r_precision[method, 1] for method in POPOVA)
