"""Understanding a table's header."""

import re
from collections.abc import Sequence

from keyco.formats.entries import ROLES, Columns, ReadOptions
from keyco.formats.raw_records import known_language
from keyco.formats.schemes import names_a_machine, names_authors
from keyco.keyphrases import fold

HEADER_WITHIN = 30
"""How many rows may hold the header, after a title or notes."""

# For each role, the usual names as `plain` spells them, the likeliest first.
_NAMES = {
    "id": "id identifier identifiant recordid documentid docid idnotice halid halids key cle ppn"
    " eid utuniquewosid pmid doi doiids numero numeronotice numerodenotice reference referenceid"
    " accessionnumber pui dcidentifier",
    "title": "title titles titre titres titel documenttitle articletitle titredudocument"
    " titredelarticle intitule titleprimary primarytitle dctitle",
    "abstract": "abstract abstracts resume resumes abstractnote summary zusammenfassung"
    " dcdescriptionabstract description dcdescription text texte",
    "keyphrases": "keyphrases keyphrase keywords keyword motscles motcle motscle motcles motsclefs"
    " motclef termescles descripteurs descripteur descriptors descriptor subjects subject sujets"
    " sujet subjectheadings subjectterms indexkeywords indexterms indexation vedettes"
    " vedettesmatiere matieres manualtags tags meshterms schlagworter schlagworte dcsubject",
    "uris": "uris subjecturis",
    "language": "language languages langue lang sprache languageoforiginaldocument"
    " articlelanguage dclanguage dclanguageiso",
}
# Web of Science heads its text export with tags. There, ID is no record's id.
_WEB_OF_SCIENCE = {
    "TI": "Article Title",
    "AB": "Abstract",
    "DE": "Author Keywords",
    "ID": "Keywords Plus",
    "LA": "Language",
    "UT": "UT (Unique WOS ID)",
}
_LONGEST_NAME = 80
_KEYWORD_LIKE = re.compile(r"keyw|keyph|mots?cle|index|subject|sujet|descript[eo]u?r|tags|terms")
_WITH_LANGUAGE = (
    re.compile(r"(?P<name>.+?)[\W_]+(?P<language>[^\W_]+)(_[A-Z]{2})?\W*"),
    re.compile(r"(?P<language>[a-z]{2})_(?P<name>.+)"),
)


def plain(name: str) -> str:
    """Return a column's name without case, accents, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", fold(name))


def unnumbered(name: str) -> str:
    """Return what `Mot-clé 1` and `Mot-clé 2` share."""
    return plain(name).rstrip("0123456789") or name


def find_header(rows: Sequence[Sequence[str]], options: ReadOptions) -> tuple[int, Columns]:
    """Return the row that reads best as a header, or else the fullest, with its columns."""
    headers = [understand(row, options) for row in rows[:HEADER_WITHIN]]
    # A record's own words, such as the keyphrase `Texte`, must not make it pass for a header.
    plausible = [
        columns
        if not place or _is_surely_a_header(columns, options)
        else Columns(columns.found, {})
        for place, columns in enumerate(headers)
    ]
    best = max(enumerate(plausible), key=lambda pair: header_quality(pair[1]), default=None)
    return best or (0, Columns((), {}))


def _is_surely_a_header(columns: Columns, options: ReadOptions) -> bool:
    named = any(column(columns.found, name) for name in options.columns.values())
    return named or (len(columns.mapping) > 1 and max(map(len, columns.found)) <= _LONGEST_NAME)


def header_quality(columns: Columns) -> tuple[int, int]:
    if {"title", "abstract"} & set(columns.mapping):
        return len(columns.mapping), 0
    return 0, sum(map(bool, columns.found))


def mapping_problem(columns: Columns, options: ReadOptions) -> str:
    """Say why no record can be read under this header, if so."""
    names = ", ".join(name[:40] for name in columns.found[:40] if name)
    for name in options.columns.values():
        if name and not column(columns.found, name):
            return f"there is no column {name!r}; the columns are: {names}"
    if not header_quality(columns)[0]:
        return f"no title or abstract column among: {names}; name it with --column title=NAME"
    for role, name in columns.mapping.items():
        if role != "keyphrases" and columns.found.count(name) > 1:
            return f"several columns are named {name!r}; rename all but one"
    return ""


def understand(header: Sequence[str], options: ReadOptions) -> Columns:
    """Map each role to a column: the one that the user named, or else one with a usual name."""
    found = tuple(" ".join(name.split()) for name in header)
    if found[:1] == ("PT",) and "TI" in found:
        found = tuple(_WEB_OF_SCIENCE.get(name, name) for name in found)
    chosen = {"keyphrases": options.subjects} if column(found, options.subjects) else {}
    chosen |= options.columns
    mapping = {role: column(found, name) for role, name in chosen.items()}
    free = [name for name in found if name not in mapping.values()]
    for role in ROLES:
        if role not in mapping:
            mapping[role] = _usual(free, role, options.language)
    return Columns(found, {role: mapping[role] for role in ROLES if mapping[role]})


def column(found: Sequence[str], name: str) -> str:
    """Return the column that a user means by a name, or nothing."""
    if name in found:
        return name
    return next((each for each in found if plain(name) and plain(each) == plain(name)), "")


def keyword_columns(columns: Columns) -> list[str]:
    """Return the columns that look like keyword fields, which the user may pick instead."""
    taken = {name for role, name in columns.mapping.items() if role != "keyphrases"}
    return [
        name
        for name in dict.fromkeys(columns.found)
        if name == columns.mapping.get("keyphrases")
        or (name not in taken and _KEYWORD_LIKE.search(plain(name)) and not names_a_machine(name))
    ]


def _usual(found: Sequence[str], role: str, language: str) -> str:
    """Find a role's column. Of `Titre (fr)` and `title_en`, the domain's language wins."""
    names = _NAMES[role].split()
    ranked = []
    for place, name in enumerate(found):
        if len(name) > _LONGEST_NAME:
            continue
        stem, tag = unnumbered(name) if role == "keyphrases" else plain(name), ""
        if stem not in names:
            stem, tag = _without_language(name)
        if stem in names and not names_authors(name):
            preference = 1 if not tag else 0 if tag == language else 2
            ranked.append((preference, names.index(stem), place, name))
    return min(ranked)[-1] if ranked else ""


def _without_language(name: str) -> tuple[str, str]:
    """Part a name from the language that it ends in or, in HAL's exports, starts with."""
    for pattern in _WITH_LANGUAGE:
        if (match := pattern.fullmatch(name)) and (tag := known_language(match["language"])):
            return plain(match["name"]), tag
    return "", ""
