"""A MARC 21 record for one that came in another form, with all that keyco knows of it."""

import re
from collections.abc import Container
from datetime import date

from pymarc import Field

from keyco.formats.marc.fields import Marc, data_field
from keyco.formats.marc.marc21 import CLASSIFICATIONS, UNTITLED, abstract_pieces
from keyco.formats.xml import writable
from keyco.records import Record
from keyco.text.languages import bibliographic_code

# Leader/06 and 07, by a word in the record's type.
_KINDS = {
    "article": "ab",
    "chapter": "aa",
    "section": "aa",
    "periodical": "as",
    "score": "cm",
    "map": "em",
    "video": "gm",
    "sound recording": "im",
    "music recording": "jm",
    "image": "km",
    "computer file": "mm",
}
# The articles that MARC validators expect filing to skip, and phrases that only look like one.
_ARTICLE = re.compile(
    r"""["'\[(*]*+
    (?!a\ (?:&\ |is\ |isn't\ |l'|la\ |posteriori|priori|to\ )|[al]-|l\ is\ |el\ (?:nino|salvador)
      |la\ salle|las\ vegas|lo\ (?:cual|mein|que)|los\ (?:alamos|angeles))
    (?:an?|das|de[mr]|ein(?:e[mnrs]?)?|el|gli?|il|l|las?|les?|los?|os|the|uma?|un[aeo]?)
    (?:[ ()\[\]'"-](?:(?=[ ()\[\]'"-])[ "'\[\]()*]*)?)""",
    re.IGNORECASE | re.VERBOSE,
)
_INDICATORS = {"050": " 4", "060": " 4", "082": "04"}


def new_record(record: Record, language: str, organisations: Container[str] = ()) -> Marc:
    """Describe a record, without its subjects. Its authors are people, but for `organisations`."""
    metadata = {name: list(map(writable, values)) for name, values in record.metadata.items()}
    types = " ".join(metadata.get("type", ())).lower()
    kind = next((code for word, code in _KINDS.items() if word in types), "am")
    year = next((each for each in metadata.get("year", ()) if re.fullmatch("[0-9]{4}", each)), "")
    dates = f"s{year}    " if year else "nuuuuuuuu"
    code = bibliographic_code(language)
    title = writable(record.title) or UNTITLED
    abstract = writable(record.abstract)
    authors = metadata.get("authors", [])
    imprint = [("a", each) for each in metadata.get("place", ())]
    imprint += [("b", each) for each in metadata.get("publisher", ())]
    fields = [
        Field("001", data=writable(record.id)),
        Field("008", data=f"{date.today():%y%m%d}{dates}xx {'|' * 17}{code} d"),
        *map(_class, metadata.get("classes", ())),
        *(_author(name, not n, name in organisations) for n, name in enumerate(authors)),
        *(data_field("242", "00", ("a", each)) for each in metadata.get("translations", ())),
        _title(title, has_author=bool(authors)),
        data_field("264", " 1", *imprint, *(("c", each) for each in metadata.get("year", ()))),
        *(data_field("520", "3 ", ("a", piece)) for piece in abstract_pieces(abstract)),
        *(_source(each, kind) for each in metadata.get("source", ())),
        *(data_field("856", "4 ", ("u", each)) for each in metadata.get("link", ())),
        data_field("884", "  ", ("a", "keyco"), ("g", f"{date.today():%Y%m%d}")),
    ]
    filled = sorted((f for f in fields if f.control_field or f.subfields), key=lambda f: f.tag)
    # Leader/17 says that the description is abbreviated, and 18 whether punctuation was added.
    return Marc(f"00000n{kind} a22000003{'c' if title.endswith('.') else 'i'} 4500", filled)


def _title(title: str, *, has_author: bool) -> Field:
    article = _ARTICLE.match(title)
    skipped = article.end() if article and article.end() < 10 else 0
    return data_field("245", f"{has_author:d}{skipped}", ("a", f"{title.removesuffix('.')}."))


def _author(name: str, is_first: bool, is_organisation: bool) -> Field:
    block = "1" if is_first else "7"
    if is_organisation:
        return data_field(f"{block}10", "2 ", ("a", name))
    return data_field(f"{block}00", "1 " if "," in name else "0 ", ("a", name))


def _class(value: str) -> Field:
    scheme, _, code = value.partition(": ") if ": " in value else ("", "", value)
    if tag := next((tag for tag, name in CLASSIFICATIONS.items() if name == scheme), ""):
        return data_field(tag, _INDICATORS.get(tag, "  "), ("a", code))
    return data_field("084", "  ", ("a", code), ("2", scheme))


def _source(title: str, kind: str) -> Field:
    """Name what a part of something is in, or else the series."""
    if kind[1] in "ab":
        return data_field("773", "0 ", ("t", title))
    return data_field("490", "0 ", ("a", title))
