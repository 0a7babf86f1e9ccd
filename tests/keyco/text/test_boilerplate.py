import pytest

from keyco import DomainModel, Keyphrase, Record, suggest
from keyco.methods import METHODS
from keyco.text.analysis import analyse, content_terms


def words(abstract, title="Sleep", language="en"):
    """Return the words of the abstract that the analysis reads."""
    analysis = analyse([Record("", title, abstract)], language)
    tokens = analysis.tokens[analysis.tokens.index("\0") :]
    return " ".join(token for token in tokens if token[0].isalpha())


@pytest.mark.parametrize(
    "abstract",
    [
        "BACKGROUND: Nurses slept. MAIN OUTCOME MEASURE(S): Naps helped.",
        "Background and aims: Nurses slept. Methodology/Principal Findings: Naps helped.",
        "Purpose – Nurses slept. Design/methodology/approach – Naps helped.",
        "BACKGROUND: Nurses slept RESULTS: Naps helped",
        "Aims: Nurses slept; Results: Naps helped. Key Points:",
        "(1) Background: Nurses slept; (2) Methods: Naps helped.",
        "Context. Nurses slept. Aims. Naps helped.",
        "BACKGROUND Nurses slept. RESULTS Naps helped.",
        "Abstract Background Nurses slept. Results Naps helped.",
        "Abstract Nurses slept. Naps helped.",
        "Summary: BackgroundNurses slept.ResultsNaps helped.",
        "Background\nNurses slept\nResults\nNaps helped",
        "AIM: Nurses slept. TWEETABLE DIGEST: Naps helped. RESULTS:",
        "Objectif de l'étude : Nurses slept. Matériel et méthodes : Naps helped.",
        "Hintergrund: Nurses slept. Schlussfolgerungen: Naps helped.",
        "<sec><title>What we saw</title><p>Nurses slept</p></sec><h3>Upshot</h3>Naps helped",
    ],
)
def test_section_labels_are_not_read(abstract):
    assert words(abstract) == "Nurses slept Naps helped"


@pytest.mark.parametrize(
    "notice",
    [
        "© 2021 Harbour Press Ltd. All rights reserved.",
        "&copy; The Author(s) 2024.",
        "(C) 2015 Harbour B.V. All rights reserved.",
        "(c)2001 Le Quai Communications, Inc.",
        "Copyright © 2020 S. Harbour AG, Basel.",
        "Copyright Harbour Press 2020.",
        "(c) Harbour Press 2020. All rights reserved.",
        "Harbour Press Ltd. All rights reserved.",
        "Copyright 2023 Barker et al.",
        "Crown Copyright (c) 2011. Published by Harbour Ltd.",
        "© 2023 The Authors. Sleep Notes published by Harbour LLC on behalf of a society.",
        "(PsycInfo Database Record (c) 2021 APA, all rights reserved)",
        "This article is protected by copyright. All rights reserved.",
        "© 2019 Éditions du Port SAS. Tous droits réservés.",
    ],
)
def test_a_copyright_notice_is_not_read_at_either_end(notice):
    assert words(f"Naps helped. {notice}") == "Naps helped"
    assert words(f"{notice} Naps helped a lot.").endswith("Naps helped a lot")
    assert "Harbour" not in words(f"{notice} Naps helped a lot.")


def test_a_leading_notice_without_a_full_stop_leaves_the_first_sentence():
    assert words("© 2016 Harbour Ltd Night work shortens sleep.") == "Night work shortens sleep"


@pytest.mark.parametrize(
    "abstract",
    [
        "Background radiation is low. Results vary. Methods of dating differ",
        "Design Patterns are common. Case Study Research is too",
        "Design-Thinking is new",
        "Copyright Act 1976 protects maps",
        "ALLHAT: a trial. Fibromyalgia: a syndrome",
        "Copyright law is old. Copyright of maps is older",
        "We saw (b) nurses. (c) 2000 patients took the Naps© test",
        "Abstract Expressionism began in New York",
    ],
)
def test_the_same_words_are_read_where_they_are_the_subject(abstract):
    expected = " ".join(abstract.translate(str.maketrans("", "", ".:()©0123456789")).split())
    assert words(abstract, title="Abstract art") == expected


def test_a_notice_may_follow_without_a_full_stop():
    assert words("Naps helped © Harbour Press 2020") == "Naps helped"


def test_words_that_are_set_as_a_formula_are_read():
    assert words(r"$\textit{in situ}$ growth for $x + y$") == "in situ growth for"


def test_no_phrase_crosses_a_paragraph_or_a_formula():
    record = Record("", "", r"<p>Oak bark</p><p>Lichen growth $n \log n$ rate</p>")
    analysis = analyse([record], "en")
    labels = [analysis.label(span) for span in analysis.spans(analysis.candidates)]
    assert labels == ["Oak bark", "Lichen growth", "rate"]


def test_indexed_records_are_counted_by_the_same_terms():
    record = Record("", "<i>Elm</i> roots", "AIMS: Lichens. © 2020 Harbour Ltd.")
    content = content_terms([record], "en")
    assert (content.terms["spelling"][content.stems > 0].tolist(), *content.title_lengths) == (
        [b"elm", b"roots", b"lichens"],
        2,
    )


CASES = {
    "jats": (
        "Goat diets in dry rangelands",
        "<jats:sec><jats:title>Background</jats:title><jats:p>Goats browse thorny shrubs.</jats:p>"
        "</jats:sec><jats:sec><jats:title>Results</jats:title><jats:p>Herds of <jats:italic>Capra "
        "hircus</jats:italic> lost weight (p &lt; 0.05).</jats:p></jats:sec>",
    ),
    "sub": ("CO<sub>2</sub> capture by amines", "CO<sub>2</sub> is absorbed by amines."),
    "escaped": ("Lichens &amp; oak bark", "&lt;p&gt;Lichens&amp;nbsp;grow on oak bark.&lt;/p&gt;"),
    "tex": (
        r"Bounds for $\mathcal{O}(n \log n)$ sorting with \emph{noisy comparisons}",
        r"We prove that $\Omega(n \log n)$ queries are needed when $\epsilon \leq \frac{1}{2}$. "
        r"We use \textit{random graphs} on $\mathbb{R}^n$.",
    ),
    "boilerplate": (
        "Sleep in shift workers",
        "BACKGROUND: Night work shortens sleep. METHODS: We followed nurses. RESULTS: Naps "
        "helped. © 2021 Harbour Press Ltd. All rights reserved.",
    ),
    "hyphen": ("Checking flow meters", "Meters need cali-\nbration. Yearly cali-\nbration helps."),
    "soft": ("Checking flow meters", "Meters need cali\u00ad\nbration."),
}
JUNK = (
    "jats title sec italic lt gt amp nbsp sub co background methods results harbour press rights "
    "mathcal emph log omega epsilon leq frac textit mathbb cali bration"
)


@pytest.fixture(scope="module")
def model():
    labels = ("CO2", "Co", "Amines", "Calibration", "Methods", "Press")
    return DomainModel.build([], language="en", vocabulary=list(map(Keyphrase, labels)))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("case", CASES)
def test_no_method_finds_markup_or_boilerplate_in_a_text(model, method, case):
    record = Record(case, *CASES[case])
    suggestions = suggest(model, record, method=method, limit=50).suggestions
    found = " ".join(record.text[a:b] for each in suggestions for a, b in each.spans)
    assert not set(found.casefold().split()) & set(JUNK.split())


@pytest.mark.parametrize(
    ("case", "label"), [("sub", "CO2"), ("hyphen", "Calibration"), ("soft", "Calibration")]
)
def test_the_text_holds_the_word_that_markup_cut_in_two(model, case, label):
    record = Record(case, *CASES[case])
    suggestions = {each.label: each for each in suggest(model, record).suggestions}
    assert {record.text[a:b].casefold() for a, b in suggestions[label].spans} == {label.casefold()}
    assert "Co" not in suggestions
