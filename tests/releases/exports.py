"""Compare two exports by their meaning: the later one may say more, but not less or otherwise.

Each function takes the paths of the earlier export and of the later one. No reader is keyco's.
"""

import csv
import json

import pymarc
import pyoxigraph
from lxml import etree

SKOS = "http://www.w3.org/2004/02/skos/core#"
PREFERRED_LABEL = f"{SKOS}prefLabel"
DEPRECATED = "http://www.w3.org/2002/07/owl#deprecated"
REPLACED_BY = "http://purl.org/dc/terms/isReplacedBy"


def json_lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def assert_same_json_lines(earlier, later):
    _assert_same_fields(json_lines(earlier), json_lines(later))


def assert_same_table(earlier, later):
    def rows(path):
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    _assert_same_fields(rows(earlier), rows(later))


def _assert_same_fields(earlier, later):
    assert [record["id"] for record in later] == [record["id"] for record in earlier]
    for old, new in zip(earlier, later, strict=True):
        assert {name: new.get(name) for name in old} == old


def assert_same_marc(earlier, later, imported):
    """`imported` is the MARCXML that some of the records came in.

    The coding of a heading that keyco added may improve: only its text and its URI must stay.
    """

    def records(path):
        with path.open("rb") as file:
            return {each["001"].data: each for each in pymarc.MARCReader(file, force_utf8=True)}

    def headings(record):
        return sorted(
            (field.get("a", ""), field.get("0", ""))
            for field in record
            if field.tag.startswith("6")
        )

    def fields(record):
        return set(map(content, record))

    def content(field):
        # The first six characters of a new record's 008 are the day of the export. Its title
        # may gain the closing full stop and the count of characters that filing skips.
        if field.tag == "245":
            return field.value().removesuffix(".")
        return field.data[6:] if field.tag == "008" else str(field)

    arrived = set().union(*map(fields, pymarc.parse_xml_to_array(str(imported))))
    old_records, new_records = records(earlier), records(later)
    assert list(new_records) == list(old_records)
    for identifier, old in old_records.items():
        new = new_records[identifier]
        assert headings(new) == headings(old), identifier
        added = fields(field for field in old if field.tag.startswith("6")) - arrived
        assert fields(old) - added - fields(new) == set(), identifier


def assert_same_tei(earlier, later):
    """The same elements have the same texts, and at least the attributes that they had."""

    def elements(path):
        records = etree.parse(path).iterfind("{*}TEI")
        return [element for record in records for element in record.iter("{*}*")]

    def content(element):
        return element.tag, (element.text or "").strip()

    old_elements, new_elements = elements(earlier), elements(later)
    assert list(map(content, new_elements)) == list(map(content, old_elements))
    for old, new in zip(old_elements, new_elements, strict=True):
        assert set(old.items()) <= set(new.items()), content(old)


def triples(path):
    return {quad.triple for quad in pyoxigraph.parse(path=path, format=pyoxigraph.RdfFormat.TURTLE)}


def assert_same_skos(earlier, later, language):
    """No statement is lost, and no concept gains a name, a deprecation or a successor."""
    old, new = triples(earlier), triples(later)
    assert {str(triple) for triple in old - new} == set()
    concepts = {triple.subject for triple in old}
    assert not [
        str(triple)
        for triple in new - old
        if triple.subject in concepts
        and (
            triple.predicate.value in (DEPRECATED, REPLACED_BY)
            or (triple.predicate.value == PREFERRED_LABEL and triple.object.language == language)
        )
    ]
