"""A heading goes out as it came in; any other keyphrase is coded from what is known of it."""

import io
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from keyco.formats import write_suggestions
from keyco.keyphrases import Keyphrase, KeyphraseType
from keyco.suggestions import Ranking, Suggestion
from tests import marc
from tests.keyco.formats.samples import Read, written
from tests.marc import CASES, FORMATS


@pytest.fixture
def read(load):
    """Read one record that has these fields."""

    def read(format, *lines):
        (record,) = load("f", marc.file(format, marc.record(format, "r", *lines))).records
        return record

    return read


@pytest.fixture
def coded(read):
    """Give keyphrases to a record that has none, and return its subject fields."""

    def coded(format, *keyphrases):
        data = written([replace(read(format), keyphrases=keyphrases)], format)
        if format == "marc21":
            assert marc.lint(data) == ""
        return marc.lines(data, "6")["r"]

    return coded


def changed(record, *keyphrases, tags=("6", "8"), **options):
    data = written([replace(record, keyphrases=keyphrases)], record.source.format, **options)
    return marc.lines(data, *tags)[record.id]


def suggested(record, *keyphrases):
    ranking = Ranking(tuple(Suggestion(each.label, 0.5, each) for each in keyphrases))
    output = io.BytesIO()
    assert write_suggestions([(record, ranking)], output, record.source.format) == []
    return output.getvalue()


def renamed(keyphrase, label):
    return replace(keyphrase, label=label, synonyms=(keyphrase.label,))


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data())
@pytest.mark.parametrize("format", FORMATS)
def test_any_heading_goes_to_another_record_field_for_field(read, format, data):
    line = data.draw(marc.coded_headings(format))
    (keyphrase,), other = read(format, line).keyphrases, read(format)

    assert changed(other, keyphrase) == [line]
    marked = f"{line}$9keyco" if "unimarc" in format else f"{line[:6]}$81\\p{line[6:]}"
    assert marc.lines(suggested(other, keyphrase), "6") == {"r": [marked]}


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(marc.coded_headings("unimarc"), min_size=5, max_size=5))
def test_any_unimarc_heading_makes_a_valid_marc_21_field(read, lines):
    keyphrases = [read("unimarc", line).keyphrases[0] for line in lines]

    assert marc.lint(written([replace(read("marc21"), keyphrases=keyphrases)], "marc21")) == ""


@pytest.mark.parametrize(
    ("line", "type", "parts"),
    [
        (
            "650  0$aJazz$zFrance$y1951-1960$vBibliography.",
            "topic",
            [
                ("topic", "Jazz"),
                ("place", "France"),
                ("period", "1951-1960"),
                ("form", "Bibliography"),
            ],
        ),
        ("600 10$aDavis, Miles,$d1926-1991.", "person", [("person", "Davis, Miles, 1926-1991")]),
        ("600 00$aHomer.$tIliad.", "work", [("work", "Homer. Iliad")]),
        ("610 20$aUnesco.", "organisation", [("organisation", "Unesco")]),
        ("647  7$aBoston Tea Party$2fast", "event", [("event", "Boston Tea Party")]),
        ("648  7$a1900-1999$2fast", "period", [("period", "1900-1999")]),
        ("655  7$aMaps.$2lcgft", "form", [("form", "Maps")]),
        ("689 01$Dg$aParis", "place", [("place", "Paris")]),
        ("653  1$aMiles", "person", []),
        ("653   $aMiles", None, []),
    ],
)
def test_a_heading_has_the_type_and_the_parts_of_its_coding(read, line, type, parts):
    (keyphrase,) = read("marc21", line).keyphrases

    assert (keyphrase.type, [part[:2] for part in keyphrase.parts]) == (type, parts)


BOTH_WAYS = [
    ("650  0$aJazz$zFrance$y1951-1960$vMaps", "606   $aJazz$yFrance$z1951-1960$jMaps$2lc"),
    ("650  7$aBison$011$xÉlevage$022$2ram", "606   $311$aBison$322$xÉlevage$2rameau"),
    ("651  7$aFrance$zParis$2fast$0(OCoLC)1", "607   $aFrance$yParis$2fast$3(OCoLC)1"),
    ("600 17$aDavis, Miles$d1926-1991$2ram$011", "600  1$311$aDavis$bMiles$f1926-1991$2rameau"),
    ("600 04$aLouis$bXIV$cKing of France", "600  0$aLouis$dXIV$cKing of France"),
    ("600 34$aMedici", "602   $aMedici"),
    ("610 14$aFrance$bSénat", "601 01$aFrance$bSénat"),
    ("611 24$aConcile$n2$d1962$cVatican", "601 12$aConcile$d2$f1962$eVatican"),
    ("630 04$aBible$pGenèse$lLatin", "605   $aBible$iGenèse$mLatin"),
    ("600 14$aHugo, Victor$tLes misérables", "604   $aHugo, Victor$tLes misérables"),
    ("655  7$aCartes$2ram", "608   $aCartes$2rameau"),
    ("653   $aBebop", "610 0 $aBebop"),
]


@pytest.mark.parametrize(
    ("marc21", "unimarc"),
    [
        *BOTH_WAYS,
        ("600 10$aDavis, Miles,$d1926-1991.$eauthor.", "600  1$aDavis$bMiles$f1926-1991$2lc"),
        ("611 20$aCouncil$n(2nd :$d1962 :$cRome)", "601 12$aCouncil$d2nd$f1962$eRome$2lc"),
        ("648  7$a1900-1999$2fast", "606   $a1900-1999$2fast"),
        ("691   $aLyon", "607   $aLyon$2local"),
    ],
)
def test_a_marc_21_heading_goes_to_unimarc_by_roles(read, coded, marc21, unimarc):
    assert coded("unimarc", *read("marc21", marc21).keyphrases) == [unimarc]


@pytest.mark.parametrize(("marc21", "unimarc"), BOTH_WAYS)
def test_a_unimarc_heading_goes_to_marc_21_by_roles(read, coded, marc21, unimarc):
    assert coded("marc21", *read("unimarc", unimarc).keyphrases) == [marc21]


@pytest.mark.parametrize(
    ("keyphrase", "marc21", "unimarc"),
    [
        (Keyphrase("bebop"), "653   $abebop", "610 0 $abebop"),
        (Keyphrase("Lyon", type=KeyphraseType.PLACE), "653  5$aLyon", "610 0 $aLyon"),
        (
            Keyphrase("amphore", "http://e.org/1", scheme="PACTOLS"),
            "650  7$aamphore$2pactols$0http://e.org/1",
            "606   $aamphore$2pactols$3http://e.org/1",
        ),
        (
            Keyphrase("Jazz--History", scheme="lcsh"),
            "650  0$aJazz$xHistory",
            "606   $aJazz$xHistory$2lc",
        ),
        (
            Keyphrase("Hugo, Victor, 1802-1885", scheme="own", type=KeyphraseType.PERSON),
            "600 17$aHugo, Victor,$d1802-1885$2own",
            "600  1$aHugo$bVictor$f1802-1885$2own",
        ),
        (
            Keyphrase("Gaule", scheme="own", type=KeyphraseType.PLACE),
            "651  7$aGaule$2own",
            "607   $aGaule$2own",
        ),
        (
            Keyphrase("Pot", "http://e.org/1"),
            "650  4$aPot$0http://e.org/1",
            "606   $aPot$3http://e.org/1",
        ),
        (
            Keyphrase("Sleep", "http://id.nlm.nih.gov/mesh/D012890"),
            "650  2$aSleep$0http://id.nlm.nih.gov/mesh/D012890",
            "606   $aSleep$2mesh$3http://id.nlm.nih.gov/mesh/D012890",
        ),
    ],
)
def test_a_concept_is_its_thesauruss_and_a_free_term_is_uncontrolled(
    coded, keyphrase, marc21, unimarc
):
    assert (coded("marc21", keyphrase), coded("unimarc", keyphrase)) == ([marc21], [unimarc])


def test_another_type_changes_the_tag_and_another_scheme_drops_the_numbers(read, coded):
    (keyphrase,) = read("marc21", "650  7$aParis$y1900$2fast$0(OCoLC)1").keyphrases

    place = replace(keyphrase, type=KeyphraseType.PLACE)
    assert coded("marc21", place) == ["651  7$aParis$y1900$2fast$0(OCoLC)1"]
    assert coded("marc21", replace(keyphrase, scheme="own")) == ["650  7$aParis$y1900$2own"]


def test_a_coding_from_a_file_cannot_name_a_field_that_is_no_subject(read, coded):
    (keyphrase,) = read("marc21", "650  0$aJazz.").keyphrases
    forged = replace(keyphrase, marc_field=keyphrase.marc_field._replace(tag="245"))

    assert coded("marc21", forged) == ["650  0$aJazz"]


@pytest.mark.parametrize(
    ("format", "before", "label", "after"),
    [
        (
            "marc21",
            "650  0$aAliens.$0http://e.org/1",
            "Noncitizens",
            "650  0$aNoncitizens.$0http://e.org/1",
        ),
        ("marc21", "650  7$ajazz$2own", "Jazz", "650  7$aJazz$2own"),
        (
            "marc21",
            "651  0$aBurma$y1948-$vMaps.",
            "Myanmar--1948-2010--Maps",
            "651  0$aMyanmar$y1948-2010$vMaps.",
        ),
        ("marc21", "650  0$aJazz$zFrance$y1950.", "Jazz -- 1950", "650  0$aJazz$y1950."),
        (
            "marc21",
            "650  0$aJazz$y1950.",
            "Jazz -- History -- 1950",
            "650  0$aJazz$xHistory$y1950.",
        ),
        (
            "marc21",
            "600 10$aDavis, Miles,$d1926-",
            "Davis, M., 1926-1991",
            "600 10$aDavis, M.,$d1926-1991",
        ),
        ("marc21", "600 10$aOrwell, G.,$d1903-1950.", "Blair, Eric", "600 10$aBlair, Eric."),
        ("marc21", "610 10$aFrance.$bSénat.", "Gaule. Sénat", "610 10$aGaule.$bSénat."),
        ("marc21", "610 10$aFrance.$bSénat.", "France. Armée", "610 10$aFrance.$bArmée."),
        ("marc21", "610 10$aFrance.$bSe\u0301nat.", "Gaule. Sénat", "610 10$aGaule.$bSénat."),
        ("marc21", "630 00$aBible.$pPsalms.", "Bible. Job", "630 00$aBible.$pJob."),
        ("marc21", "600 00$aHomer.$tIliad.", "Homer. Ilias", "600 00$aHomer.$tIlias."),
        ("unimarc", "605   $aBible$iPsaumes$2rameau", "Bible Job", "605   $aBible$iJob$2rameau"),
        ("marc21", "653  0$abop", "bebop", "653  0$abebop"),
        (
            "unimarc",
            "600  1$311$aHugo$bV.$f1802$2rameau",
            "Hugo, Victor 1802-1885",
            "600  1$311$aHugo$bVictor$f1802-1885$2rameau",
        ),
        (
            "unimarc",
            "606   $311$aArt$322$yGaule$333$z52$2rameau",
            "Arts -- 52",
            "606   $311$aArts$333$z52$2rameau",
        ),
    ],
)
def test_a_rename_changes_only_the_text_in_its_own_record_and_in_another(
    read, coded, format, before, label, after
):
    record = read(format, before)
    keyphrase = renamed(record.keyphrases[0], label)

    assert changed(record, keyphrase) == coded(format, keyphrase) == [after]


@pytest.mark.parametrize(
    ("field", "label"),
    [
        ("650  0$aCafe\u0301s.", "Cafés"),
        ("651  0$aGijo\u0301n.", "Gijón"),
        ("600 10$aZola, E\u0301.", "Zola, É."),
    ],
)
def test_a_separate_accent_does_not_make_an_initial_of_the_last_letter(read, field, label):
    assert [each.label for each in read("marc21", field).keyphrases] == [label]


def test_a_renamed_field_keeps_its_place_and_its_links(read):
    others = ["650  0$aWar.", "880 10$6600-01$aТолстой"]
    record = read("marc21", "600 10$6880-01$aTolstoy.", *others)
    tolstoy, war = record.keyphrases

    assert changed(record, war, renamed(tolstoy, "Tolstoi")) == [
        "600 10$6880-01$aTolstoi.",
        *others,
    ]


def test_another_label_under_the_same_uri_is_no_rename(read):
    line = "650  7$akissa$2yso/fin$0http://e.org/1"
    record = read("marc21", line)

    assert changed(record, replace(record.keyphrases[0], label="katt")) == [line]


def test_a_merged_heading_gives_way_to_the_others_own_field(read):
    record = read("marc21", "650  0$aCars.$0(X)1")
    (target,) = read("marc21", "650  0$aAutomobiles$zFrance.$0(X)2").keyphrases

    assert changed(record, replace(target, synonyms=("Cars",))) == [
        "650  0$aAutomobiles$zFrance.$0(X)2"
    ]


def test_only_headings_of_the_domains_own_schemes_are_removed(read):
    lcsh, mesh, old = "650  0$aAmphoras.", "650  2$aWine.", "650  7$avin$2pactols"
    record = read("marc21", lcsh, mesh, old)
    concept, new = Keyphrase("Amphoras", scheme="PACTOLS"), "650  7$aAmphoras$2pactols"

    assert changed(record, concept, schemes=["PACTOLS"]) == [lcsh, mesh, new]
    assert changed(record, *record.keyphrases, schemes=["lcsh", "mesh"]) == [lcsh, mesh, old]


def test_a_heading_that_the_record_has_in_a_scheme_that_was_not_read_is_not_doubled(read):
    record = read("marc21", "650  0$aJazz.", "650  7$aVin$2ram")
    wine = Keyphrase("vin", scheme="rameau")

    assert changed(record, *record.keyphrases, wine) == ["650  0$aJazz.", "650  7$aVin$2ram"]
    assert suggested(record, *record.keyphrases, wine) == record.source.data


def test_a_dropped_headings_linked_fields_go_with_it():
    (record,) = Read(CASES / "linked-fields.mrc").records

    assert changed(record, record.keyphrases[2]) == ["650  0$aWar."]


def test_a_linked_field_that_serves_another_too_stays(read):
    record = read(
        "marc21-xml",
        "650  0$81\\p$83\\c$aOne.",
        "650  0$82\\p$6880-01$aTwo.",
        "650  0$6880-02$aThree.",
        "700 1 $83\\c$aX.",
        "880  0$6650-01/(N$aДва",
        "880  0$6650-02/(N$aТри",
        "880  0$6650-00/(N$aЧетыре",
        "883 2 $81\\p$82\\p$aa cataloguer",
    )

    assert changed(record, record.keyphrases[1], tags=("7", "8")) == [
        "700 1 $83\\c$aX.",
        "880  0$6650-01/(N$aДва",
        "880  0$6650-00/(N$aЧетыре",
        "883 2 $82\\p$aa cataloguer",
    ]


def test_in_unimarc_a_headings_form_in_another_script_goes_with_it(read):
    stays = "606   $aGuerre$2rameau"
    record = read("unimarc", "600  1$6a01$aTolstoï$2rameau", "600  1$6a01$7ca$aТолстой", stays)

    assert changed(record, record.keyphrases[1]) == [stays]


def test_holdings_are_not_taken_for_the_fields_of_an_earlier_suggestion():
    (record,) = Read(CASES / "holdings.mrc").records

    fields = marc.lines(suggested(record, Keyphrase("Paris")), "6", "85", "86")["h1"]

    assert fields == [
        "653   $82\\p$aParis",
        "853 20$81$av.$i(year)",
        "863 40$81.1$a1-10$i1990-1999",
        "866 40$81$av.1-10",
    ]


def test_a_review_settles_the_earlier_suggestions():
    (record,) = Read(CASES / "suggested.mrc").records
    davis = Read(CASES / "indexed.mrc").records[0].keyphrases[0]

    assert changed(record, davis) == ["600 10$aDavis, Miles,$d1926-1991."]
    assert changed(record, emptied={"b1"}) == []
    assert len(changed(record)) == 6


@pytest.mark.parametrize("earlier", ["606   $aJazz$2keyco", "606   $aJazz$2rameau$9keyco"])
def test_unimarc_suggestions_are_no_indexing_and_give_way_to_later_ones(read, earlier):
    record, jazz = read("unimarc", earlier), Keyphrase("Jazz", scheme="rameau")

    assert (record.keyphrases, record.metadata.get("keywords")) == ((), None)
    assert changed(record, jazz) == ["606   $aJazz$2rameau"]
    assert marc.lines(suggested(record, Keyphrase("Bop")), "6") == {"r": ["610 0 $aBop$9keyco"]}


def test_another_programs_heading_that_an_indexer_chooses_becomes_a_persons(read):
    other = ["650  7$82\\p$aBlues$2gnd", "883 0 $82\\p$aaepgnd"]
    record = read("marc21", "650  7$81\\p$aJazz$0(DE-588)1$2gnd", "883 0 $81\\p$aaepgnd", *other)

    assert changed(record, Keyphrase("Jazz", scheme="gnd")) == [
        "650  7$aJazz$0(DE-588)1$2gnd",
        *other,
    ]


@pytest.mark.parametrize(
    ("provenance", "labels"),
    [("  $qDLC", ["Jazz"]), ("2 $aAnnif checked", ["Jazz"]), ("  $aAnnif", []), ("1 $ax", [])],
)
def test_a_heading_is_machine_made_only_if_its_883_says_so(read, provenance, labels):
    record = read("marc21", "650  0$81\\p$aJazz.", f"883 {provenance}$81\\p")

    assert [each.label for each in record.keyphrases] == labels


def test_a_blank_indicator_in_883_says_nothing():
    assert Read(CASES / "provenance-blank.mrc").labels == [["Jazz"]]
