"""Which of a domain's thesauri the files of an import belong to."""

from collections import Counter
from collections.abc import Sequence

from indexer.models import Domain, StoredDescription, Thesaurus
from indexer.services.db.bulk import among, batches
from keyco.errors import KeycoError
from keyco.formats import ParsedVocabulary
from keyco.keyphrases import tidy
from keyco.messages import Message
from keyco.thesauri import statements as skos
from keyco.thesauri.concepts import concept_of, texts_of
from keyco.thesauri.minted_uris import minted_label

MAX_NAME_LENGTH = 200
_SCHEME = skos.Statement(skos.TYPE, skos.NAMESPACES["skos"] + "ConceptScheme")


def thesaurus_for(domain: Domain, read: ParsedVocabulary, name: str, complete: bool) -> Thesaurus:
    """Return it as it will be after the import, unsaved. Ask where it could be one of several."""
    if len(name := tidy(name.replace("\0", " "))) > MAX_NAME_LENGTH:
        raise KeycoError(
            Message(
                "the name of a thesaurus can have up to {limit} characters", limit=MAX_NAME_LENGTH
            )
        )
    stated = _stated(read, domain.language)
    stored = list(Thesaurus.objects.filter(domain_id=domain.pk))
    held = _held(domain, read.concepts)
    holders = [each for each in stored if each.pk in held]
    if name:
        found = [each for each in stored if each.name.casefold() == name.casefold()]
        # The complete edition of a thesaurus that has no name of its own gives it one.
        found = found or [each for each in holders if complete and not each.named][:1]
    elif complete:
        found = [each for each in stored if bool(each.hosts) == bool(stated.hosts)]
        if found == holders and not any(each.named for each in found):
            found = found[:1]
    else:
        found = holders or [each for each in stored if _is_part(stated, each)]
        found = found or [each for each in stored if each.name == stated.name]
        if held.total() == len(read.concepts):
            found = found[:1]
    if len(found) > 1:
        names = ", ".join(repr(each.name) for each in found)
        raise KeycoError(
            Message(
                "these files could belong to any of the thesauri {names}: give --thesaurus "
                "with one of these names, or with a new one",
                names=names,
            )
        )
    thesaurus = found[0] if found else stated
    if name and not (thesaurus.named and found):
        thesaurus.name, thesaurus.named = name, True
    elif thesaurus.name in thesaurus.hosts and stated.name not in map(str, stored):
        thesaurus.name = stated.name or thesaurus.name
    thesaurus.hosts = sorted({*thesaurus.hosts, *stated.hosts})
    thesaurus.schemes = sorted({*thesaurus.schemes, *stated.schemes})
    return thesaurus


def _is_part(files: Thesaurus, thesaurus: Thesaurus) -> bool:
    """By a concept scheme if both state one, or else by the host of their URIs."""
    if files.schemes and thesaurus.schemes:
        return not set(files.schemes).isdisjoint(thesaurus.schemes)
    return not set(files.hosts).isdisjoint(thesaurus.hosts)


def _stated(read: ParsedVocabulary, language: str) -> Thesaurus:
    """Return the thesaurus that the files would be by themselves."""
    concepts = [read.descriptions[key] for key in read.concepts]
    hosts = Counter(_host(subject) for subject, _ in concepts if not minted_label(subject))
    schemes = {s.value for _, said in concepts for s in said if s.predicate == "skos:inScheme"}
    described = sorted(each for each in read.descriptions.values() if _SCHEME in each.statements)
    titles = [concept_of(each, language).label for each in described]
    titles += [text.text for _, said in described for text in texts_of(said)["dct:title"]]
    name = next(filter(None, [*titles, *dict(hosts.most_common(1))]), "") if hosts else ""
    return Thesaurus(
        name=tidy(name.replace("\0", " "))[:MAX_NAME_LENGTH],
        hosts=sorted(hosts),
        schemes=sorted(schemes | {each.subject for each in described}),
    )


def _host(uri: str) -> str:
    scheme, _, rest = uri.partition(":")
    return (
        rest.split("/")[2] if rest.startswith("//") else f"{scheme}:{rest.partition(':')[0]}"[:40]
    )


def _held(domain: Domain, keys: Sequence[str]) -> Counter[int]:
    """Count these concepts in each thesaurus that has any."""
    rows = StoredDescription.objects.filter(domain_id=domain.pk).values_list("thesaurus", flat=True)
    return Counter(pk for batch in batches(keys) for pk in rows.filter(key__in=among(batch)))
