import random
from itertools import islice, pairwise

import pytest

from keyco import Record, read_records
from keyco.text.corrections import is_correction

ARLES = "Roman amphorae of Arles"
WINE = "Wine trade in Gaul."
RHONE = (
    "Divers raised four hundred amphorae from the bed of the Rhône. Their stamps and painted "
    "inscriptions name the merchants who shipped wine, oil and fish sauce through the port."
)
RHONE_IN_FRENCH = (
    "Des plongeurs ont sorti quatre cents amphores du lit du fleuve. Leurs timbres et leurs "
    "marques peintes donnent le nom des négociants qui faisaient passer vin, huile et saumure."
)
LAWS = (
    "Belgium amends its rules on radioactive waste, Finland licenses a new reactor, and Japan "
    "raises the liability of operators. Slovenia and Spain publish decrees on emergency planning."
)

CORRECTIONS = {
    "case and punctuation": (ARLES, WINE, "ROMAN AMPHORAE, OF ARLES.", WINE),
    "accents": ("Ceramique sigillee", "", "Céramique sigillée", ""),
    "markup": ("CO<sub>2</sub> &amp; climate", "", "CO2 & climate", ""),
    "a typing error": ("Roman amphroae of Arles", "", ARLES, ""),
    "a missing space": ("Small gameand sites", "", "Small game and sites", ""),
    "an article": (ARLES, "", f"The {ARLES}", ""),
    "a subtitle": (ARLES, "", f"{ARLES}: a survey", ""),
    "a word, with the same abstract": (ARLES, WINE, "Roman amphorae of Nîmes", WINE),
    "no abstract": (ARLES, WINE, ARLES, ""),
    "a first abstract": ("Editorial", "", "Editorial", WINE),
    "no title": ("Bronze axes", "Hoards of axes.", "", "Hoards of axes from Brittany."),
    "an abstract for a title": (ARLES, "", "", "Amphorae that were found at Arles."),
    "a translated abstract": (ARLES, RHONE, ARLES, RHONE_IN_FRENCH),
    "an abstract for a note": (ARLES, "To follow shortly.", ARLES, RHONE),
    "a longer abstract": ("Bronze axes", RHONE[:60], "Bronze axes", RHONE),
    "a typing error in an editorial": (
        "Editorial",
        "On bronez axes.",
        "Editorial",
        "On bronze axes.",
    ),
    "Chinese": ("中国古代青铜器研究", "", "中国古代青铜器研究：综述", ""),
}
OTHER_WORKS = {
    "another text": (ARLES, WINE, "Quantum error correction", "Surface codes for qubits."),
    "another title": ("Bronze axes", "", "Deep learning", ""),
    "another abstract": (ARLES, WINE, "", "Surface codes for qubits."),
    "nothing to compare": (ARLES, "", "", "Surface codes for qubits."),
    "two editorials": (
        "Editorial",
        "This issue treats axes.",
        "Editorial",
        "This issue treats pots.",
    ),
    "an editorial's subject": ("Editorial", "", "Editorial: on axes", ""),
    "a recurring section": (
        "National regulatory activities",
        LAWS,
        "National regulatory activities",
        RHONE,
    ),
    "a volume": ("Handbook of pottery 1", RHONE, "Handbook of pottery 2", RHONE),
    "a Roman number": ("Amphorae, part II", "", "Amphorae, part III", ""),
    "a letter": ("Amphorae, part A", "", "Amphorae, part B", ""),
    "a year": ("Excavations at Arles, 2019", WINE, "Excavations at Arles, 2020", WINE),
    "a numbered subtitle": (ARLES, "", f"{ARLES}: volume 2", ""),
    "a short title's subtitle": ("Heart failure", "", "Heart failure: a forgotten risk", ""),
    "a reply": (ARLES, "", f"{ARLES}: a reply", ""),
    "a negation": ("Linear optics", "", "Non-linear optics", ""),
    "a prefix": ("Organic chemistry", "", "Inorganic chemistry", ""),
    "a sign": ("Programming in C", "", "Programming in C++", ""),
    "a series' blurb": ("Marketing: with exercises", RHONE, "Controlling: with exercises", RHONE),
    "a placeholder": ("Opioids and pain", "NA", "Opioids and sleep", "NA"),
}


@pytest.mark.parametrize("case", [*CORRECTIONS, *OTHER_WORKS])
def test_a_correction_is_told_from_a_different_work(case):
    texts = CORRECTIONS.get(case) or OTHER_WORKS[case]
    one, other = Record("1", *texts[:2]), Record("1", *texts[2:])

    assert is_correction(one, other) == is_correction(other, one) == (case in CORRECTIONS)


@pytest.mark.parametrize(
    ("title", "authors", "year", "same"),
    [
        ("Editorial", "A. Martin", "2019", True),
        ("Editorial", "Weber, B.", "2019", False),
        ("Editorial", "Martin, Anne", "2020", False),
        ("Thermodynamics", "Martin, Anne", "2020", True),
        ("Thermodynamics", "Weber, B.", "2020", False),
        (ARLES, "Weber, B.", "2020", True),
    ],
)
def test_authors_and_years_decide_where_a_title_says_little(title, authors, year, same):
    old = Record("1", title, metadata={"authors": ("Martin, Anne",), "year": ("2019",)})
    new = Record("1", title, metadata={"authors": (authors,), "year": (year,)})

    assert is_correction(old, new) == same


@pytest.fixture(params=["linguistics/train.jsonl", "inspec/contr-train.jsonl"])
def corpus(request, shared_data):
    return list(islice(read_records(shared_data / "corpora" / request.param), 500))


def test_no_record_of_a_corpus_corrects_the_one_with_the_nearest_title(corpus):
    pairs = pairwise(sorted(corpus, key=lambda record: record.title.lower()))

    assert [(a.id, b.id) for a, b in pairs if a.digest != b.digest and is_correction(a, b)] == []


def test_every_lightly_edited_record_of_a_corpus_is_a_correction(corpus):
    chance = random.Random(0)

    def mistyped(text):
        word = max((each for each in text.split() if each.isalpha()), key=len, default="")
        place = chance.randrange(max(len(word), 1))
        return text.replace(word, word[:place] + word[place + 1 :], 1) if len(word) > 4 else text

    refused = [
        (record.title, title)
        for record in corpus[:200]
        for title, abstract in (
            (mistyped(record.title), mistyped(record.abstract)),
            (mistyped(record.title), ""),
            (record.title.upper(), record.abstract[: len(record.abstract) // 2]),
            (f"{record.title} : with maps", record.abstract),
            ("", mistyped(record.abstract)),
        )
        if not is_correction(record, Record(record.id, title, abstract))
    ]
    assert refused == []
