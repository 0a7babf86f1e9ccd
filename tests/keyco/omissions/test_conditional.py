from dataclasses import replace

import pytest

from keyco import DomainModel, Keyphrase, Record
from keyco.omissions.conditional import USUAL_WEIGHTS, OmissionFinder
from keyco.omissions.findings import has_already

TOWNS = ["Arles", "Lyon", "Nîmes", "Vienne", "Autun", "Reims", "Metz", "Sens", "Orange", "Apt"]
AMPHORA, WINE, TOMB, GAUL = map(Keyphrase, ["Amphore", "Vin", "Sépulture", "Gaule"])


def record(name, title, *keyphrases):
    return Record(name, title, language="fr", keyphrases=keyphrases)


def corpus(*more):
    ports = [record(f"a-{t}", f"Les amphores du port de {t}", AMPHORA, WINE) for t in TOWNS]
    tombs = [record(f"s-{t}", f"Une sépulture trouvée à {t}", TOMB, GAUL) for t in TOWNS]
    return [*ports, *tombs, *more]


def found(records, vocabulary=(), sample=()):
    model = DomainModel.build(records, language="fr", vocabulary=vocabulary)
    lines = sorted(OmissionFinder(model, sample).find(records), key=lambda each: -each.score)
    return {(each.record.id, each.keyphrase.label): each for each in lines}


def test_the_keyphrase_that_like_records_have_comes_first_with_its_reasons():
    lines = found(corpus(record("x", "Les amphores du port de Fos", WINE)))

    assert next(iter(lines)) == ("x", "Amphore")
    line = lines["x", "Amphore"]
    assert line.spans == ((4, 12),)
    assert (line.companion.keyphrase.label, *line.companion[1:]) == ("Vin", 10, 10)
    assert ("x", "Vin") not in lines


def test_the_other_keyphrases_decide_between_two_equal_texts():
    text = "Une amphore dans une sépulture"
    lines = found(corpus(record("with wine", text, WINE), record("with Gaul", f"{text}.", GAUL)))

    assert lines["with wine", "Amphore"].score > lines["with Gaul", "Amphore"].score
    assert lines["with wine", "Sépulture"].score < lines["with Gaul", "Sépulture"].score


def test_a_broader_term_is_unlikely_even_through_two_links_in_a_cycle():
    def score(*vocabulary):
        records = corpus(record("x", "Les amphores du port de Fos", Keyphrase("Dressel")))
        return found(records, vocabulary)["x", "Amphore"].score

    linked = [
        Keyphrase("Dressel", broader=("italique",)),
        Keyphrase("Italique", broader=("amphore", "dressel")),
    ]
    unlinked = [replace(each, broader=()) for each in linked]
    odds = [p / (1 - p) for p in (score(*linked), score(*unlinked))]
    assert odds[0] < odds[1] / 10


def test_a_domain_that_gives_broader_terms_too_learns_so():
    records = corpus() + [replace(each, id=f"{each.id}2", abstract="Bis") for each in corpus()]
    vocabulary = [replace(AMPHORA, broader=("vin",)), WINE]
    model = DomainModel.build(records, language="fr", vocabulary=vocabulary)
    weights = dict(zip(USUAL_WEIGHTS, OmissionFinder(model, records).weights, strict=True))

    assert weights["broader"] > USUAL_WEIGHTS["broader"] + 0.25


def test_a_record_does_not_vouch_for_itself():
    alone = record("x", "Un four de potier", Keyphrase("Four"), Keyphrase("Argile"))
    twin = record("y", "Le four du potier", Keyphrase("Four"))

    assert found(corpus(alone, twin))["y", "Argile"].companion is None


def test_a_record_that_the_model_lacks_is_passed_over():
    model = DomainModel.build(corpus(), language="fr")
    assert list(OmissionFinder(model).find([record("x", "Les amphores", WINE)])) == []


@pytest.mark.parametrize(
    ("carried", "expected"),
    [
        (Keyphrase("JARRE"), True),
        (Keyphrase("Vase", synonyms=("amphore",)), True),
        (Keyphrase("Amphore", "urn:x:homonym"), True),
        (Keyphrase("Dolium", synonyms=("Jarre",)), False),
        (Keyphrase("Vin"), False),
    ],
)
def test_a_record_has_a_keyphrase_through_a_synonym_of_either(carried, expected):
    assert has_already([carried], Keyphrase("Amphore", "urn:x:1", ("Jarre",))) is expected
