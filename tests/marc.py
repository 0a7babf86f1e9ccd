"""MARC for tests: fields as lines of text, read back by programs that are not keyco."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import pymarc
import pytest
from hypothesis import strategies as st

from tests.keyco.formats.samples import MARC21, UNIMARC, collection, iso2709, marcxml

CASES = Path(__file__).parent / "cases/marc"
FORMATS = ["marc21", "marc21-xml", "unimarc", "unimarc-xml"]


def record(format, identifier, *lines, title="Jazz in Paris"):
    """Lay out a record from lines such as `650  0$aJazz`: a tag, a space and the content."""
    if format.startswith("unimarc"):
        head = ["100   $a20200101d2020    m  y0frey50      ba", f"200 1 $a{title}"]
    else:
        head = [f"245 00$a{title}."]
    fields = [(line[:3], line[4:]) for line in (f"001 {identifier}", *head, *lines)]
    leader = UNIMARC if format.startswith("unimarc") else MARC21
    return (marcxml if format.endswith("-xml") else iso2709)(leader, *fields)


def file(format, *records):
    return collection(*records) if format.endswith("-xml") else b"".join(records)


def lines(data, *starts):
    """Return each record's fields whose tags start so, by its id. yaz-marcdump must accept it."""
    is_xml = data.startswith(b"<")
    with tempfile.NamedTemporaryFile() as saved:
        Path(saved.name).write_bytes(data)
        dump = run("yaz-marcdump", "-i", "marcxml" if is_xml else "marc", "-n", saved.name)
        # The Sudoc leaves the base address blank in XML, and its records go back as they came.
        assert [line for line in dump.splitlines() if not (is_xml and "Base address" in line)] == []
        if is_xml:
            records = pymarc.parse_xml_to_array(saved.name, strict=True)
        else:
            records = list(pymarc.MARCReader(data, force_utf8=True))
    return {
        each["001"].data: [_line(field) for field in each if field.tag.startswith(starts or "")]
        for each in records
    }


def lint(data):
    """Return what marclint finds in MARC 21 records in ISO 2709."""
    with tempfile.NamedTemporaryFile() as saved:
        Path(saved.name).write_bytes(data)
        return run("marclint", "--quiet", "--nostats", saved.name)


def run(program, *arguments):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    done = subprocess.run([program, *arguments], capture_output=True, check=True)
    return (done.stdout + done.stderr).decode(errors="replace").strip()


def _line(field):
    if field.control_field:
        return f"{field.tag} {field.data}"
    subfields = "".join(f"${code}{value}" for code, value in field.subfields)
    return f"{field.tag} {field.indicator1}{field.indicator2}{subfields}"


# For each tag: the values of its indicators, and the subfields that may follow its $a.
_MARC21_TAGS = {
    "600": ("013", "bcqdte"),
    "610": ("012", "bndct"),
    "611": ("012", "ndcej"),
    "630": ("04", "npl"),
    "647": (" ", "cd"),
    "648": (" ", ""),
    "650": (" 012", "bg"),
    "651": (" ", "g"),
    "655": (" ", ""),
}
_UNIMARC_TAGS = {
    "600": ((" 0", " 1"), "bcdfg"),
    "601": (("01", "02", "12"), "bcdef"),
    "602": (("  ",), "cf"),
    "604": (("  ",), "t"),
    "605": (("  ",), "hikm"),
    "606": (("  ", "0 ", "1 "), ""),
    "607": (("  ",), ""),
    "608": (("  ",), ""),
    "616": (("  ",), "cf"),
}
_texts = st.sampled_from(
    ["Jazz", "Davis, Miles,", "1926-", "Paris (France)", "Été", "E\u0301cole", "U.S.", "Толстой."]
)
_numbers = st.sampled_from(["", "", "(OCoLC)fst00982165", "027807592", "http://e.org/sh1"])


@st.composite
def coded_headings(draw, format):
    """Draw a subject field as a line."""

    def numbered(code):
        return f"${code}{number}" if (number := draw(_numbers)) else ""

    is_unimarc = format.startswith("unimarc")
    tags = _UNIMARC_TAGS if is_unimarc else _MARC21_TAGS
    tag = draw(st.sampled_from([*tags, "keyword"]))
    if tag == "keyword":
        return f"{'610 0 ' if is_unimarc else '653  5'}$a{draw(_texts)}"
    indicators, codes = draw(st.sampled_from(tags[tag][0])), tags[tag][1]
    main = "".join(f"${c}{draw(_texts)}" for c in f"a{codes}" if c == "a" or draw(st.booleans()))
    subdivisions = draw(st.lists(st.sampled_from("jxyz" if is_unimarc else "vxyz"), max_size=3))
    parts = [main, *(f"${code}{draw(_texts)}" for code in subdivisions)]
    if is_unimarc:
        source = draw(st.sampled_from(["", "$2rameau", "$2lc", "$2Local list$9123"]))
        return f"{tag} {indicators}{''.join(numbered('3') + part for part in parts)}{source}"
    thesaurus, source = draw(
        st.sampled_from([*zip("012456", [""] * 6, strict=True), ("7", "$2fast")])
    )
    heading = "".join(part + numbered("0") for part in parts)
    return f"{tag} {indicators}{thesaurus}{heading}{source}{numbered('0')}"
