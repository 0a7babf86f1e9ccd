"""The subjects that people gave a record, by scheme."""

from collections.abc import Container

from keyco.formats.marc.dialects import DIALECTS
from keyco.formats.marc.fields import Marc
from keyco.formats.marc.headings import Heading
from keyco.formats.raw_records import Scheme
from keyco.formats.schemes import UNSPECIFIED, names_a_machine, names_authors
from keyco.keyphrases import Keyphrase

_LANGUAGES = {
    **dict.fromkeys(("lcsh", "lcshac", "mesh", "nal", "cash", "fast", "lc"), "en"),
    **dict.fromkeys(("rameau", "ram", "rvm", "fmesh"), "fr"),
    **dict.fromkeys(("gnd", "swd", "689"), "de"),
    "yso/fin": "fi",
    "yso/swe": "sv",
    "yso/eng": "en",
}


def catalogued(marc: Marc, generated: Container[int]) -> list[Heading]:
    """Return the headings, but for those at the places in `generated`, which a program made."""
    headings = [
        heading
        for heading in DIALECTS[marc.dialect].headings(marc)
        if heading.place not in generated and (heading.keyphrase.label or heading.keyphrase.uri)
    ]
    if not marc.is_by_keyco:
        return headings
    # A record that keyco made holds one domain's indexing, and its free terms are part of that.
    named = (heading.scheme for heading in headings if heading.keyphrase.scheme)
    scheme = next(named, UNSPECIFIED)
    return [each if each.keyphrase.scheme else each._replace(scheme=scheme) for each in headings]


def schemes(marc: Marc, generated: Container[int]) -> list[Scheme]:
    subjects: dict[str, list[Keyphrase]] = {}
    for heading in catalogued(marc, generated):
        subjects.setdefault(heading.scheme, []).append(heading.keyphrase)
    return [
        Scheme(name, listed, names_authors(name), _LANGUAGES.get(name, ""), keywords=True)
        for name, listed in subjects.items()
        if not names_a_machine(name)
    ]
