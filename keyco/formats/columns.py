"""Understanding a table's header."""

import re
from collections.abc import Sequence

from keyco.formats.drafts import known_language
from keyco.formats.entries import ROLES, Columns, ReadOptions
from keyco.formats.schemes import names_a_machine, names_authors
from keyco.keyphrases import fold

# For each role, the usual names as `plain` spells them, the likeliest first.
_NAMES = {
    "id": "id identifier identifiant recordid documentid docid idnotice halid halids key cle ppn"
    " eid utuniquewosid pmid doi doiids numero numeronotice numerodenotice no n reference ref",
    "title": "title titles titre titres titel documenttitle articletitle titredudocument"
    " titredelarticle intitule ti",
    "abstract": "abstract abstracts resume resumes abstractnote summary zusammenfassung"
    " description text texte ab",
    "keyphrases": "keyphrases keyphrase keywords keyword motscles motcle motscle motcles motsclefs"
    " motclef termescles descripteurs descripteur descriptors descriptor subjects subject sujets"
    " sujet subjectheadings subjectterms indexkeywords indexterms indexation vedettes"
    " vedettesmatiere matieres manualtags tags meshterms schlagworter schlagworte kw",
    "uris": "uris subjecturis",
    "language": "language languages langue lang sprache languageoforiginaldocument la",
}
_LONGEST_NAME = 60
_KEYWORD_LIKE = re.compile(r"keyw|keyph|mots?cle|index|subject|sujet|descript[eo]u?r|tags|terms")
_WITH_LANGUAGE = re.compile(r"(.+?)[\W_]+([^\W_]+)\W*")


def plain(name: str) -> str:
    """Return a column's name without case, accents, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", fold(name))


def unnumbered(name: str) -> str:
    """Return what `Mot-clé 1` and `Mot-clé 2` share."""
    return plain(name).rstrip("0123456789") or name


def understand(header: Sequence[str], options: ReadOptions) -> Columns:
    """Map each role to a column: the one that the user named, or else one with a usual name."""
    found = tuple(" ".join(name.split()) for name in header)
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
        if stem not in names and (match := _WITH_LANGUAGE.fullmatch(name)):
            stem, tag = plain(match[1]), known_language(match[2])
            if not tag:
                continue
        if stem in names and not names_authors(name):
            preference = 1 if not tag else 0 if tag == language else 2
            ranked.append((preference, names.index(stem), place, name))
    return min(ranked)[-1] if ranked else ""
