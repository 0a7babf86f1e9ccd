"""What each column of a table holds."""

from collections.abc import Iterable, Sequence

from keyco.formats.entries import ROLES, Columns, ReadOptions
from keyco.formats.tabular import names
from keyco.formats.tabular.names import plain, stem_and_language
from keyco.messages import Message

MACHINE_MADE = "machine_made"
"""The column in which keyco marks a row's keyphrases as suggestions."""

Places = tuple[int, ...]


def understand(header: Sequence[str], first_row: Sequence[str], options: ReadOptions) -> Columns:
    """Give each role the column that the user named, or else those with a usual name."""
    found = names.spelled_out(header)
    machine_made = names.machine_made(found, first_row)
    readable = sorted({place for place, name in enumerate(found) if name} - set(machine_made))
    roles = _roles(found, readable, options)
    taken = {place for places in roles.values() for place in places}
    # The DOI is a link, even where it serves as the id.
    links = [p for p in roles.get("id", ()) if _stem(found[p]) in names.OF_METADATA["link"]]
    free = [p for p in readable if p not in taken and not _lists_uris(found[p])]
    subjects = {
        found[places[0]]: places
        for (stem, _), places in _by_field(found, free).items()
        if names.looks_like_keywords(stem) and stem not in names.OF_CLASSES
    }
    metadata = _metadata(found, free + links)
    metadata |= {place: "keywords" for series in subjects.values() for place in series}
    versions = _versions(found, readable, "keyphrases")
    if not set(versions).isdisjoint(roles.get("keyphrases", ())):
        # As evidence, a translation of the keyphrases would give them away.
        metadata = {place: name for place, name in metadata.items() if place not in versions}
    return Columns(found, roles, metadata, subjects, machine_made)


def column(found: Sequence[str], name: str) -> int | None:
    """Return the place of the column that a user means by a name."""
    if name and name in found:
        return found.index(name)
    wanted = plain(name)
    return next((p for p, each in enumerate(found) if wanted and plain(each) == wanted), None)


def mapping_problem(columns: Columns, options: ReadOptions) -> str:
    """Say why no record can be read under this header, if so."""
    listed = ", ".join(name[:40] for name in columns.found[:40] if name)
    for name in filter(None, options.columns.values()):
        if column(columns.found, name) is None:
            return Message(
                "there is no column {name!r}; the columns are: {columns}", name=name, columns=listed
            )
    if "title" not in columns.roles and "abstract" not in columns.roles:
        return Message(
            "no title or abstract column among: {columns}; name it with --column title=NAME",
            columns=listed,
        )
    for role, name in columns.mapping.items():
        if role != "keyphrases" and columns.found.count(name) > 1:
            return Message("several columns are named {name!r}; rename all but one", name=name)
        if role in ("keyphrases", "uris") and columns.roles[role][0] in columns.machine_made:
            return Message(
                "a program chose the terms in {name!r}, so they cannot be keyphrases", name=name
            )
    return ""


def _roles(found: Sequence[str], readable: list[int], options: ReadOptions) -> dict[str, Places]:
    picked = {}
    if column(found, options.subjects) is not None:
        picked["uris" if _lists_uris(options.subjects) else "keyphrases"] = options.subjects
    roles: dict[str, Places] = {}
    for role, name in {**picked, **options.columns}.items():
        if (place := column(found, name)) is None:
            roles[role] = ()
        elif role == "keyphrases":
            fields = _by_field(found, sorted({*readable, place}))
            roles[role] = fields[stem_and_language(found[place])]
        else:
            roles[role] = (place,)
    free = [p for p in readable if not any(p in places for places in roles.values())]
    usual = {role: _usual(found, free, names.OF_ROLES[role]) for role in ROLES}
    usual |= {role: _versions(found, free, role) for role in ("title", "abstract", "keyphrases")}
    usual["keyphrases"] = _in_one_language(found, usual["keyphrases"], options.language)
    usual["uris"] = tuple(place for place in usual["uris"] if _lists_uris(found[place]))
    is_annif_corpus = {"text", "subjecturis"} <= {plain(name) for name in found}
    if is_annif_corpus:
        usual |= {"abstract": _usual(found, free, ["text"]), "keyphrases": ()}
    if roles.get("keyphrases") and (is_annif_corpus or usual["keyphrases"]):
        usual["uris"] = ()  # They go with other labels than those that were picked.
    return {role: places for role in ROLES if (places := roles.get(role, usual[role]))}


def _usual(found: Sequence[str], free: Iterable[int], usual: Sequence[str]) -> Places:
    """Return the columns of the field with the likeliest name."""
    stems = {p: stem for p in free if (stem := _stem(found[p])) in usual}
    best = min(stems.values(), key=usual.index, default="")
    return tuple(place for place, stem in stems.items() if stem == best)


def _versions(found: Sequence[str], free: Sequence[int], role: str) -> Places:
    """Return a role's columns in each language, such as `title_en` and `Titre (fr)`."""
    usual = names.OF_ROLES[role]
    places = _usual(found, free, usual)
    if any(found[place].startswith("dc") for place in places):
        return places  # There, another name is another field.
    languages = {place: stem_and_language(found[place])[1] for place in free}
    while more := _usual(
        found, [p for p in free if all(languages[p] != languages[q] for q in places)], usual
    ):
        places += more
    return places


def _in_one_language(found: Sequence[str], places: Places, wanted: str) -> Places:
    """Keep the columns with no language, and those in the wanted one or else in the first."""
    languages = {place: stem_and_language(found[place])[1] for place in places}
    stated = [language for language in languages.values() if language]
    # Beside `keywords_en`, `keywords` is in the domain's language. DSpace's tags tell less.
    bare = "" in languages.values() and not any(found[place].endswith("]") for place in places)
    language = wanted if wanted in stated or bare else next(iter(stated), "")
    return tuple(place for place in places if languages[place] in ("", language))


def _by_field(found: Sequence[str], places: Iterable[int]) -> dict[tuple[str, str], Places]:
    """Group columns by stem and language: `Keyword 1` and `Keyword 2` are one field."""
    fields: dict[tuple[str, str], list[int]] = {}
    for place in places:
        fields.setdefault(stem_and_language(found[place]), []).append(place)
    return {field: tuple(columns) for field, columns in fields.items()}


def _metadata(found: Sequence[str], free: Sequence[int]) -> dict[int, str]:
    kept = {place: found[place] for place in free}
    for name, usual in names.OF_METADATA.items():
        every = name in ("link", "translations")
        places = [p for p in free if _stem(found[p]) in usual]
        kept |= dict.fromkeys(places if every else _usual(found, places, usual), name)
    return kept | {place: "classes" for place in free if _stem(found[place]) in names.OF_CLASSES}


def _lists_uris(name: str) -> bool:
    """HAL's `uri_s` does not: it is the record's own address."""
    return _stem(name) in names.OF_ROLES["uris"] and not name.endswith("_s")


def _stem(name: str) -> str:
    return stem_and_language(name)[0]
