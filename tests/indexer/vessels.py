"""A small thesaurus for the pottery domain."""

from django.core.management import call_command

TURTLE = """
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix : <http://example.org/> .
:vessel a skos:Concept; skos:prefLabel "Récipient"@fr .
:amphora a skos:Concept; skos:prefLabel "Amphore"@fr; skos:broader :vessel; skos:related :stamp;
    skos:scopeNote "Vase de transport à deux anses."@fr .
:dolium a skos:Concept; skos:prefLabel "Dolium"@fr; skos:broader :vessel;
    skos:scopeNote "Grande jarre de stockage."@fr .
:dressel a skos:Concept; skos:prefLabel "Dressel 1"@fr; skos:broader :amphora .
:old a skos:Concept; skos:prefLabel "Amphorette"@fr; skos:broader :amphora; owl:deprecated true .
:stamp a skos:Concept; skos:prefLabel "Estampille"@fr .
:gaul a skos:Concept; skos:prefLabel "Gaule"@fr .
:route a skos:Concept; skos:prefLabel "Route du commerce"@fr .
:kilns a skos:Concept; skos:prefLabel "Fours"@fr .
"""


def import_vessels(domain, folder):
    """Of the records' keyphrases, Amphore and Gaule become concepts. Gaule is a place."""
    path = folder / "vessels.ttl"
    path.write_text(TURTLE, encoding="utf-8")
    call_command("import_vocabulary", domain.slug, str(path), verbosity=0)
    domain.keyphrases.filter(uri="http://example.org/gaul").update(type="place")
