from itertools import islice

import numpy as np
import pytest

from keyco import KeycoError
from keyco.text.tagging import Tag, Tagger, tagger_for
from keyco.text.treebanks import (
    candidate_accuracy,
    crf_features,
    fitted_crf,
    read_treebank,
    weights_of,
)


def conllu(*words):
    return "".join(
        f"{number}\t{form}\t_\t{tag}\t_\t_\t0\tdep\t_\t_\n" for number, form, tag in words
    )


@pytest.mark.parametrize("language", ["fr", "en", "de"])
def test_a_bundled_tagger_tells_nouns_and_adjectives_from_the_rest(shared_data, language):
    sentences = list(read_treebank(shared_data / f"treebanks/{language}-test.conllu.gz"))
    assert candidate_accuracy(tagger_for(language), sentences) >= 0.96


@pytest.fixture(scope="module")
def decoders(shared_data):
    """Yield CRFsuite's model, a tagger with its weights, and sentences that neither has seen."""
    sentences = list(islice(read_treebank(shared_data / "treebanks/fr-train.conllu.gz"), 500))
    with fitted_crf(sentences[:200]) as crf:
        yield crf, Tagger(weights_of(crf)), sentences[200:]


def by_marginals(crf, forms):
    crf.set(crf_features(forms))
    return [
        int(max(crf.labels(), key=lambda tag: crf.marginal(tag, at))) for at in range(len(forms))
    ]


def test_the_tagger_equals_crfsuites_marginal_decoding_within_three_tokens_each_side(decoders):
    crf, tagger, sentences = decoders
    for sentence in sentences:
        for start in range(0, len(sentence), 4):
            forms = [word.form for word in sentence[start : start + 4]]
            assert tagger.tag(forms).tolist() == by_marginals(crf, forms), forms


def test_on_whole_sentences_the_tagger_is_close_to_crfsuites_decoders_and_as_accurate(decoders):
    crf, tagger, sentences = decoders
    texts = [[word.form for word in sentence] for sentence in sentences]
    gold = np.array([word.tag for sentence in sentences for word in sentence])
    ours = np.concatenate([tagger.tag(forms) for forms in texts])
    marginal = np.concatenate([by_marginals(crf, forms) for forms in texts])
    viterbi = np.array([int(tag) for forms in texts for tag in crf.tag(crf_features(forms))])

    assert np.mean(ours == marginal) >= 0.998
    assert np.mean(ours == viterbi) >= 0.98
    assert np.mean(ours == gold) >= np.mean(viterbi == gold) - 0.005


def test_a_treebank_is_read_as_its_words_are_written(tmp_path):
    words = [(1, "Vin", "NOUN"), ("2-3", "du", "_"), (2, "de", "ADP"), (3, "le", "DET")]
    words += [("3.1", "est", "AUX"), (4, "Rhône", "PROPN")]
    path = tmp_path / "fr.conllu"
    path.write_text(f"\ufeff# text = Vin du Rhône\n{conllu(*words)}\n\n", "utf-8", newline="\r\n")

    [sentence] = read_treebank(path)

    assert [(word.form, word.tag) for word in sentence] == [
        ("Vin", Tag.NOUN),
        ("du", Tag.PREPOSITION),
        ("Rhône", Tag.PROPER_NOUN),
    ]


def test_a_line_that_is_not_conllu_is_refused_with_its_number(tmp_path):
    path = tmp_path / "fr.conllu"
    path.write_text(conllu((1, "Vin", "NOUN")) + "2 rouge ADJ\n")
    with pytest.raises(KeycoError, match=r"fr\.conllu, line 2"):
        list(read_treebank(path))


@pytest.mark.parametrize("kept", [0.5, 0.01])
def test_a_gzipped_treebank_that_breaks_off_is_refused_by_name(shared_data, tmp_path, kept):
    whole = (shared_data / "treebanks/fr-test.conllu.gz").read_bytes()
    path = tmp_path / "cut.conllu.gz"
    path.write_bytes(whole[: int(kept * len(whole))])
    with pytest.raises(KeycoError, match=r"cut\.conllu\.gz"):
        list(read_treebank(path))
