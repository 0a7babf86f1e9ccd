"""Writing a vocabulary as SKOS."""

from collections.abc import Iterable, Iterator, Mapping
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

from keyco.errors import KeycoError
from keyco.formats.entries import Place, Refusal
from keyco.formats.minted_uris import mint
from keyco.formats.outputs import Target
from keyco.formats.skos.terms import DCT, OWL, RDF, SKOS
from keyco.formats.xml import checked
from keyco.keyphrases import Keyphrase

_PREFIXES = {"skos": SKOS, "owl": OWL, "dct": DCT}


def write(keyphrases: Iterable[Keyphrase], target: Target) -> None:
    if target.filename.removesuffix(".gz").endswith(".nt"):
        syntax = RdfFormat.N_TRIPLES
    else:
        syntax = RdfFormat.RDF_XML if target.format == "skos-rdfxml" else RdfFormat.TURTLE
    serialize(_triples(list(keyphrases), target), target.stream, syntax, prefixes=_PREFIXES)


def _triples(keyphrases: list[Keyphrase], target: Target) -> Iterator[Triple]:
    uris = {keyphrase.key: keyphrase.uri or mint(keyphrase.label) for keyphrase in keyphrases}
    narrower: dict[str, list[str]] = {}
    for keyphrase in keyphrases:
        for broader in keyphrase.broader:
            narrower.setdefault(broader, []).append(keyphrase.key)
    for keyphrase in keyphrases:
        try:
            subject = _node(keyphrase.key, uris)
            statements: list[tuple[str, Literal | NamedNode]] = [
                *_texts(keyphrase, target.language or None),
                *_links(keyphrase, narrower.get(keyphrase.key, []), uris),
            ]
        except (KeycoError, ValueError) as error:
            place = Place("", f"keyphrase {keyphrase.label or keyphrase.uri}")
            target.refusals.append(Refusal(place, str(error)))
            continue
        yield Triple(subject, NamedNode(f"{RDF}type"), NamedNode(f"{SKOS}Concept"))
        yield from (Triple(subject, NamedNode(name), value) for name, value in statements)


def _texts(keyphrase: Keyphrase, language: str | None) -> Iterator[tuple[str, Literal]]:
    texts = (
        ("prefLabel", keyphrase.label),
        *(("altLabel", synonym) for synonym in keyphrase.synonyms),
        ("scopeNote", keyphrase.note),
    )
    for name, text in texts:
        if text:
            yield f"{SKOS}{name}", Literal(checked(text), language=language)
    if keyphrase.notation:
        yield f"{SKOS}notation", Literal(checked(keyphrase.notation))
    if keyphrase.deprecated:
        yield f"{OWL}deprecated", Literal(True)


def _links(
    keyphrase: Keyphrase, narrower: Iterable[str], uris: Mapping[str, str]
) -> Iterator[tuple[str, NamedNode]]:
    links = {
        f"{SKOS}broader": keyphrase.broader,
        f"{SKOS}narrower": narrower,
        f"{SKOS}related": keyphrase.related,
        f"{DCT}isReplacedBy": filter(None, [keyphrase.successor]),
    }
    return ((name, _node(key, uris)) for name, keys in links.items() for key in keys)


def _node(key: str, uris: Mapping[str, str]) -> NamedNode:
    uri = uris.get(key, key)
    try:
        return NamedNode(uri)
    except ValueError:
        # Thesauri are read leniently, so a URI may hold a space.
        return NamedNode(quote(uri, safe=":/?#@!$&'()*+,;=%"))
