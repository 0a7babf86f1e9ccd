import pytest

from keyco.text.identification import identify_language
from keyco.text.languages import bibliographic_code, stated_language


@pytest.mark.parametrize(
    ("code", "fields"),
    [
        ("pl", ["pl", "POL", "pl-PL", "Polish", "Polish; English", "pol eng"]),
        ("cs", ["cze", "ces", "cs_CZ"]),
        ("fr", ["Français", "fre", "French English"]),
        ("grc", ["grc"]),
        ("non", ["Old Norse"]),
        ("", ["", "und", "mul", "zxx", "|||", "NA", "nan", "N/A", "Other"]),
    ],
)
def test_any_language_of_iso_639_is_known_by_its_shortest_code(code, fields):
    assert {stated_language(field) for field in fields} == {code}


def test_marc_has_the_bibliographic_codes():
    codes = [bibliographic_code(code) for code in ("pl", "cs", "de", "eu", "grc", "aaa", "")]

    assert codes == ["pol", "cze", "ger", "baq", "grc", "und", "und"]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Historia Polski w czasach nowożytnych i jej źródła", "pl"),
        ("LES AMPHORES DU PORT\nET LEUR COMMERCE EN GAULE", "fr"),
        ("Einführung in die Geologie Deutschlands", "de"),
        ("中国古代青铜器的研究与保护", "zh"),
        ("Editorial", ""),
        ("12345 67890 12345 67890 12345 67890", ""),
    ],
)
def test_a_language_is_identified_unless_the_text_cannot_tell(text, code):
    assert identify_language(text) == code
