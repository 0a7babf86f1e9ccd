"""The vocabulary as SKOS: all that its thesauri said, with the managers' decisions on top."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from indexer.models import DecisionKind, Domain, KeyphraseStatus, Label, LabelKind, StoredKeyphrase
from indexer.services.db.bulk import among, batches
from indexer.services.vocabulary.descriptions import ThesaurusEntry, entries_of
from indexer.services.vocabulary.keyphrases import vocabulary_of
from indexer.services.vocabulary.names import redirected
from indexer.services.vocabulary.relations import relatives
from keyco.keyphrases import label_key, tidy
from keyco.thesauri import statements as skos
from keyco.thesauri.concepts import concept_of, is_concept, is_deprecated, text_of
from keyco.thesauri.minted_uris import mint
from keyco.thesauri.statements import Description, Statement, language_of, literal, ordered

_IS_DEPRECATED = Statement(skos.DEPRECATED, "true", "^http://www.w3.org/2001/XMLSchema#boolean")
_OF_DEPRECATION = (skos.DEPRECATED, skos.REPLACED_BY)


class _ExportedRow(NamedTuple):
    pk: int
    key: str
    uri: str
    label: str
    status: str
    redirect: int | None
    matches: Mapping[str, object]
    successors: Sequence[int]


def exported_vocabulary(domain: Domain) -> QuerySet[StoredKeyphrase]:
    """Return what the domain stands by, which leaves out proposals that nobody has approved."""
    unapproved = KeyphraseStatus.PROPOSED, KeyphraseStatus.REJECTED
    return vocabulary_of(domain).exclude(status__in=unapproved, thesaurus=None)


def descriptions_of(domain: Domain) -> Iterator[Description]:
    """Yield them by key, so that the order of imports leaves no trace."""
    rows = exported_vocabulary(domain).values_list("pk", "key", "uri", "label")
    subjects, keys = {}, set(domain.descriptions.values_list("key", flat=True))
    for pk, key, uri, label in rows:
        subjects[pk] = uri or mint(label)
        keys.add(key)
    decided = domain.decisions.filter(kind=DecisionKind.DEPRECATION, withdrawn_at=None)
    overruled = set(redirected(decided.values_list("keyphrase", flat=True)).values())
    # Asked for a batch of keys, PostgreSQL may read all of the domain's keyphrases.
    ids = dict(domain.keyphrases.values_list("key", "pk"))
    for batch in batches(sorted(keys), 1000):
        found = StoredKeyphrase.objects.filter(pk__in=among(ids[k] for k in batch if k in ids))
        yield from _described(domain, batch, found, subjects, overruled)


def _described(
    domain: Domain,
    keys: Sequence[str],
    keyphrases: QuerySet[StoredKeyphrase],
    subjects: Mapping[int, str],
    overruled: set[int],
) -> Iterator[Description]:
    """`subjects` has the exported keyphrases' URIs, and `overruled` those a manager deprecated."""
    entries = dict(entries_of(domain, keys))
    found = keyphrases.values_list(*_ExportedRow._fields)
    rows = {row.key: row for row in map(_ExportedRow._make, found)}
    ids = [row.pk for row in rows.values() if row.pk in subjects]
    links, labels = relatives(ids), _other_labels(ids)
    for key in keys:
        row, entry = rows.get(key), entries.get(key)
        if row and row.pk in subjects:
            entry = entry or ThesaurusEntry(Description(subjects[row.pk], ()), None)
            said = _with_labels(entry.description, row.label, labels[row.pk], domain.language)
            said = _with_status(said, row, entry.missing, row.pk in overruled)
            others = [
                (skos.BROADER, links[row.pk].broader),
                (skos.NARROWER, links[row.pk].narrower),
                (skos.RELATED, links[row.pk].related),
                (skos.REPLACED_BY, row.successors if row.pk in overruled else []),
            ]
            said += [
                Statement(p, subjects[pk]) for p, pks in others for pk in pks if pk in subjects
            ]
            yield Description(subjects[row.pk], ordered(said))
        elif entry and row and row.redirect and is_concept(entry.description.statements):
            # A listed label that stands for a concept was not merged: it is that concept.
            if row.redirect in subjects and "" not in row.matches:
                yield _as_replaced(entry.description, subjects[row.redirect])
        elif entry:
            yield entry.description


def _other_labels(ids: Sequence[int]) -> defaultdict[int, dict[str, tuple[str, str]]]:
    """Return each keyphrase's synonyms, hidden and former labels: a kind and a text, by key."""
    kinds = LabelKind.SYNONYM, LabelKind.HIDDEN, LabelKind.FORMER
    labels = Label.objects.filter(keyphrase__in=among(ids), kind__in=kinds)
    found: defaultdict[int, dict[str, tuple[str, str]]] = defaultdict(dict)
    for pk, key, kind, text in labels.values_list("keyphrase", "key", "kind", "text"):
        found[pk][key] = kind, text
    return found


def _as_replaced(description: Description, successor: str) -> Description:
    said = _without(description.statements, _OF_DEPRECATION)
    replaced = [_IS_DEPRECATED, Statement(skos.REPLACED_BY, successor)]
    return Description(description.subject, ordered(said + replaced))


def _with_labels(
    description: Description, label: str, others: Mapping[str, tuple[str, str]], language: str
) -> list[Statement]:
    """Put a manager's label and synonyms in the place of the thesaurus's. Former ones are added."""
    concept = concept_of(description, language)
    stated = {label_key(text) for text in (*concept.synonyms, *concept.hidden_labels)}
    renamed = label != concept.label

    def stays(statement: Statement) -> bool:
        if (text := text_of(statement)) is None:
            return True
        if text.predicate in (skos.SYNONYM, skos.HIDDEN):
            key = label_key(text.text)
            return key in others or key not in stated or language_of(text.tag) not in ("", language)
        replaced = renamed and text.predicate == skos.PREFERRED and tidy(text.text) == concept.label
        return not (replaced and language_of(text.tag) in ("", language))

    said = list(filter(stays, description.statements))
    if renamed and label:
        said.append(literal(skos.PREFERRED, label, language))
    for key, (kind, text) in others.items():
        if key not in stated:
            predicate = skos.HIDDEN if kind == LabelKind.HIDDEN else skos.SYNONYM
            said.append(literal(predicate, text, language))
    return (
        said if is_concept(description.statements) else [*said, Statement(skos.TYPE, skos.CONCEPT)]
    )


def _with_status(
    said: list[Statement], row: _ExportedRow, missing: bool, overruled: bool
) -> list[Statement]:
    stated = is_deprecated(Description(row.uri, tuple(said)))
    if row.status == KeyphraseStatus.APPROVED:
        return _without(said, _OF_DEPRECATION) if stated else said
    if overruled and row.status == KeyphraseStatus.DEPRECATED:
        return [*_without(said, _OF_DEPRECATION), _IS_DEPRECATED]
    return [*_without(said, [skos.DEPRECATED]), _IS_DEPRECATED] if missing and not stated else said


def _without(statements: Iterable[Statement], predicates: Sequence[str]) -> list[Statement]:
    return [each for each in statements if each.predicate not in predicates]
