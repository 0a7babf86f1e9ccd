"""The names that people and databases give to columns."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from keyco.formats.multilingual import known_language, language_of
from keyco.formats.schemes import names_a_machine
from keyco.keyphrases import fold
from keyco.text.languages import LANGUAGES

LONGEST_NAME = 80


def _ranked(**names: str) -> Mapping[str, Sequence[str]]:
    return {key: listed.split() for key, listed in names.items()}


# The names as `stem_and_language` spells them, the likeliest first.
OF_ROLES = _ranked(
    id="id identifier identifiant recordid documentid docid idnotice halid halids key cle ppn"
    " eid utuniquewosid lensid publicationid workid openalexid pmid doi doiids numero numeronotice"
    " numerodenotice reference referenceid accessionnumber pui eprintid centralid"
    " storeid itemid dcidentifier",
    title="title titles titre titres titel documenttitle articletitle titredudocument"
    " titredelarticle intitule titleprimary primarytitle dctitle displayname titulo titolo",
    abstract="abstract abstracts resume resumes abstractnote summary zusammenfassung resumen resumo"
    " riassunto samenvatting"
    " dcdescriptionabstract dcabstract description dcdescription text texte",
    keyphrases="keyphrases keyphrase keywords keyword motscles motcle motscle motcles motsclefs"
    " motclef termescles descripteurs descripteur descriptors descriptor subjects subject sujets"
    " sujet subjectheadings subjectterms indexkeywords indexterms indexation vedettes"
    " vedettesmatiere matieres manualtags meshterms schlagworter schlagworte palabrasclave"
    " palavraschave parolechiave trefwoorden dcsubject tags"
    " meshdescriptorname dcsubjectlcsh dcsubjectmesh",
    uris="uris subjecturis",
    language="language languages langue lang sprache idioma lingua taal languageoforiginaldocument"
    " articlelanguage dclanguageiso dclanguage",
)
OF_METADATA = _ranked(
    authors="authors author auteurs auteur autoren autor verfasser creators creator authornames"
    " authorfullnames authfullnames dccontributorauthor dccreator authorshipsauthordisplayname"
    " authorshipsrawauthorname",
    source="sourcetitle publicationtitle sourcetitleanthologytitle journalbook journal journaltitle"
    " journaltitles journalname revue zeitschrift primarylocationsourcedisplayname"
    " sourcedisplayname hostvenuedisplayname dcrelationispartof dcrelationjournal dcispartof"
    " dcrelationispartofseries booktitles source dcsource series",
    publisher="publisher publishers editeur verlag dcpublisher journalpublishers"
    " primarylocationsourcehostorganizationname hostorganizationname",
    year="year publicationyear pubyear annee anneedepublication jahr erscheinungsjahr"
    " publicationdateyi produceddateyi dcdateissued dcissued publicationdate datepublished"
    " datedepublication publicationdates produceddates dcdate date",
    type="itemtype documenttype publicationtype doctypes typededocument dokumenttyp type dctype",
    link="url link lien uri uris dcidentifieruri primarylocationlandingpageurl externalurl"
    " sourcelinkout doi doiids dcidentifierdoi",
    translations="translatedtitle titretraduit dctitlealternative dctitletranslated dcalternative",
)
OF_CLASSES = {
    "ddc": "ddc",
    "dewey": "ddc",
    "dcsubjectddc": "ddc",
    "lcc": "lcc",
    "dcsubjectlcc": "lcc",
    "udc": "udc",
    "cdu": "udc",
    "dcsubjectudc": "udc",
    "rvk": "rvk",
    "domains": "hal",
    "domainallcodes": "hal",
    "jels": "jel",
    "woscategories": "wos",
    "classes": "",
    "classification": "",
    "dcsubjectclassification": "",
}
"""The scheme of each column of class codes."""

# Web of Science heads its text export with tags. There, ID is no record's id.
_WEB_OF_SCIENCE = {
    "AB": "Abstract",
    "AF": "Author Full Names",
    "AU": "Authors",
    "DE": "Author Keywords",
    "DI": "DOI",
    "DT": "Document Type",
    "ID": "Keywords Plus",
    "LA": "Language",
    "PU": "Publisher",
    "PY": "Publication Year",
    "SO": "Source Title",
    "TI": "Article Title",
    "UT": "UT (Unique WOS ID)",
    "WC": "WoS Categories",
}
_KEYWORD_LIKE = re.compile(
    r"keyw|keyph|mots?cle|index(?!ed|$)|subject|sujet|descript[eo]u?r(?!ui)|tags|terms|schlagw"
    r"|stichw|^meshs?$"
)
# Lens's fields of study, and Dimensions' categories and concepts.
_MACHINE_MADE = re.compile(
    r"keywordsplus|fieldsofstudy|fieldsofresearch|foranzsrc|sustainabledevelopmentgoal|rcdc|hrcs"
    r"|cancertypes|csocategories|unitsofassessment|(broad|health)researchareas"
)
_MACHINE_MADE_IN_OPENALEX = re.compile(r"(primary)?(keyword|concept|topic|(sub)?field|domain|sdg)")
_OF_OPENALEX = re.compile(
    r"(keywords|concepts|topics|authorships|primary_\w+)\.[a-z_]{2,}\.?.*|display_name"
)
_OPENALEX_WORK = re.compile(r"https://openalex\.org/W|W\d{9,10}$")
_OPENALEX_TERM = re.compile(r"https://openalex\.org/(keywords/|[CT]\d)")
_DUBLIN_CORE = re.compile(r"^(dcterms|dct|dublin ?core)[.:_ ]", re.IGNORECASE)
_BRACKETED = re.compile(r"(?P<name>.+?)\[(?P<language>[A-Za-z]{2,3}([-_]\w+)?|\*?)\]")
_WITH_LANGUAGE = (
    re.compile(r"(?P<name>.+?)[\W_]+(?P<language>[^\W_]+)([-_][A-Z]{2})?\W*"),
    re.compile(r"(?P<language>[a-z]{2})_(?P<name>.+)"),
)
_USUAL = {name for names in (*OF_ROLES.values(), *OF_METADATA.values()) for name in names}


def plain(name: str) -> str:
    """Return a column's name without case, accents, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", fold(name))


def spelled_out(header: Sequence[str]) -> tuple[str, ...]:
    """Return a header's names with single spaces, and Web of Science's tags as its long names."""
    names = tuple(" ".join(name.split()) for name in header)
    if "TI" in names and not {"PT", "UT", "DE"}.isdisjoint(names):
        return tuple(_WEB_OF_SCIENCE.get(name, name) for name in names)
    return names


@lru_cache(maxsize=2048)
def stem_and_language(name: str) -> tuple[str, str]:
    """Return what the columns of one field share, and this one's language.

    `Mot-clé 2` is `motcle`; `dc.title[en_US]`, `Titre (fr)` and HAL's `fr_title_s` have a language.
    """
    name = _DUBLIN_CORE.sub("dc.", name)
    if match := _BRACKETED.fullmatch(name):
        return plain(match["name"]), language_of(match["language"])
    whole = plain(name)
    if whole in _USUAL:
        return whole, ""
    for pattern in _WITH_LANGUAGE:
        # In `keywords.id` and `Subject No.`, neither is a language.
        if (match := pattern.fullmatch(name)) and match["language"].lower() not in ("id", "no"):
            language = known_language(match["language"])
            if language in LANGUAGES:
                return stem_and_language(match["name"])[0], language
    unnumbered = whole.rstrip("0123456789")
    repeats = unnumbered in (*OF_ROLES["keyphrases"], *OF_METADATA["authors"])
    return unnumbered if repeats or looks_like_keywords(unnumbered) else whole, ""


def is_usual(name: str) -> bool:
    return len(name) <= LONGEST_NAME and stem_and_language(name)[0] in _USUAL


def looks_like_keywords(stem: str) -> bool:
    return bool(_KEYWORD_LIKE.search(stem))


def machine_made(found: Sequence[str], first_row: Sequence[str]) -> tuple[int, ...]:
    """Return the places of the columns of index terms that a program chose."""
    stems = [plain(name) for name in found]
    from_openalex = any(
        _OF_OPENALEX.fullmatch(name) and not stem_and_language(name)[1] for name in found
    ) or _has_openalexs_ids(stems, first_row)
    from_dimensions = "dimensionsurl" in stems or {"publicationid", "pubyear"} <= set(stems)
    return tuple(
        place
        for place, (name, stem) in enumerate(zip(found, stems, strict=True))
        if names_a_machine(name)
        or _MACHINE_MADE.match(stem)
        or (from_openalex and _MACHINE_MADE_IN_OPENALEX.match(stem))
        or (from_dimensions and stem == "concepts")
    )


def _has_openalexs_ids(stems: Sequence[str], first_row: Sequence[str]) -> bool:
    """A table with ids of its own may only link to OpenAlex, and have keywords of its own too."""
    if any(_OPENALEX_TERM.search(cell) for cell in first_row):
        return True
    places = [place for place, cell in enumerate(first_row) if _OPENALEX_WORK.match(cell)]
    own = {stem for place, stem in enumerate(stems) if place not in places} - {"doi", "pmid"}
    return bool(places) and (places[0] < 2 or own.isdisjoint(OF_ROLES["id"]))
