import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keyco import DomainModel, KeycoError, Record
from keyco.text.analysis import analyse, content_terms
from keyco.text.languages import language_code
from keyco.text.terms import Memo
from keyco.text.tokens import tokenize


def candidates(title, language, abstract=""):
    analysis = analyse([Record("", title, abstract)], language)
    return [analysis.label(span) for span in analysis.spans(analysis.candidates)]


def sentences(title, abstract, language):
    analysis = analyse([Record("", title, abstract)], language)
    spans = dict.fromkeys(map(analysis.sentence_at, analysis.starts[:-1]))
    return [analysis.text[start:end] for start, end in spans]


@pytest.mark.parametrize("apostrophe", ["'", "’", "ʼ"])
def test_an_elision_splits_whichever_apostrophe_was_typed(apostrophe):
    text = "L'amphore qu'on voit aujourd'hui".replace("'", apostrophe)
    assert tokenize(text, "fr") == ["L'", "amphore", "qu'", "on", "voit", "aujourd'hui"]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "C++, C# and TCP/IP.", "C++ , C# and TCP/IP ."),
        ("en", "web-based (3.5 GHz)", "web-based ( 3.5 GHz )"),
        ("fr", "Est-il gallo-romain ?", "Est - il gallo-romain ?"),
        ("de", "Holz\u00adschutz kostet 1,5", "Holz\u00adschutz kostet 1,5"),
    ],
)
def test_technical_words_stay_whole(language, text, expected):
    assert " ".join(tokenize(text, language)) == expected


def test_tokens_keep_their_offsets_in_the_records_text():
    record = Record("", "  𝔸 İlot’s ﬁn ", "\r\n\tde\u0301but…")
    analysis = analyse([record], "en")
    written = [record.text[a:b] for a, b in zip(analysis.starts, analysis.ends, strict=True)]
    assert written == ["𝔸", "İlot’s", "ﬁn", "\n", "de\u0301but", "…", ""]


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("fr", ["Le site date du IIe s. av. J.-C. selon M. Py.", "Est-ce « sûr ? »", "Non."]),
        ("de", ["Holz, z. B. Eiche, seit dem 19. Jahrhundert.", "Es hält."]),
        ("en", ["See Fig. 2, e.g. Smith et al. (2001).", "It costs 3.5 dollars!", "Why?"]),
    ],
)
def test_a_title_is_a_sentence_and_an_abbreviation_ends_none(language, expected):
    assert sentences("Titre", " ".join(expected), language) == ["Titre", *expected]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        (
            "fr",
            "La variation sémantique des verbes transitifs est décrite dans un corpus oral.",
            ["variation sémantique", "verbes transitifs", "corpus oral"],
        ),
        (
            "en",
            "We propose a new algorithm for linear regression in sparse networks.",
            ["new algorithm", "linear regression", "sparse networks"],
        ),
        (
            "de",
            "Das Buch beschreibt die chemische Industrie in Sachsen.",
            ["Buch", "chemische Industrie", "Sachsen"],
        ),
        ("fr", "Et donc, pourquoi pas ?", []),
        ("fr", "Céramique.", ["Céramique"]),
    ],
)
def test_candidates_are_the_longest_runs_of_nouns_and_adjectives(language, text, expected):
    assert candidates(text, language) == expected


@pytest.mark.parametrize("recase", [str.upper, str.title])
@pytest.mark.parametrize(
    ("language", "title"),
    [
        ("fr", "La céramique romaine dans les nécropoles de la Gaule"),
        ("en", "A survey of neural networks for image retrieval"),
        ("de", "Die Geschichte der chemischen Industrie in Sachsen"),
    ],
)
def test_a_title_in_capitals_has_the_same_candidates(language, title, recase):
    expected = [recase(each) for each in candidates(title, language)]
    assert (len(expected), candidates(recase(title), language)) == (3, expected)


def test_no_candidate_runs_from_the_title_into_the_abstract():
    assert candidates("Digital libraries", "en", "Metadata matters")[0] == "Digital libraries"


def test_decomposed_accents_read_as_composed_ones():
    text = "La céramique étrusque a été trouvée là, près d'une épave."
    assert candidates(unicodedata.normalize("NFD", text), "fr") == candidates(text, "fr")


@pytest.mark.parametrize("name", ["fr", "FR", "fre", "fra", "fr-CA", "fr_FR", "Français"])
def test_a_language_is_known_by_any_of_its_names(name):
    assert language_code(name) == "fr"


def test_a_language_without_a_stemmer_is_refused_with_the_choices():
    with pytest.raises(KeycoError, match=r"'xx'; choose from .*\bfi\b"):
        DomainModel("xx")


_PIECES = ["Light", "the", "of", "A", "waves", "web-based", "Dr", ".", "?", ")", "\n\n", "l'eau"]
_TEXTS = st.lists(st.sampled_from(_PIECES), max_size=8).map(" ".join)


@settings(max_examples=40)
@given(
    st.lists(st.tuples(_TEXTS, _TEXTS), min_size=1, max_size=9),
    st.sampled_from(["en", "fr", "und"]),
)
def test_a_text_is_analysed_among_others_as_it_is_alone(texts, language):
    records = [Record("r", title, abstract) for title, abstract in texts]
    together, alone = analyse(records, language), [analyse([each], language) for each in records]

    for name in "stems", "tags", "title_lengths", "places", "in_title", "acronyms", "window_hashes":
        assert getattr(together, name).tobytes() == b"".join(
            getattr(a, name).tobytes() for a in alone
        )
    words = [each.terms[each.stems > 0].tobytes() for each in (together, *alone)]
    assert words[0] == b"".join(words[1:])
    opens = np.concatenate([np.diff(each.sentences, prepend=-1) for each in alone])
    assert np.diff(together.sentences, prepend=-1).tolist() == opens.tolist()
    assert content_terms(records, language).terms.tobytes() == together.terms.tobytes()


def test_words_are_remembered_within_bounds(monkeypatch):
    monkeypatch.setattr("keyco.text.terms._MOST_REMEMBERED", 4)
    lengths = Memo(len)
    words = ["a", "bb", "ccc", "dddd", "eeeee", "a", "x" * 1000]

    assert [lengths[word] for word in words] == [1, 2, 3, 4, 5, 1, 1000]
    assert set(lengths) == {"a", "bb", "eeeee"}
