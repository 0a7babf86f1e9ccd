"""The one function from the three layers to what everyone sees."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from indexer.models import DecisionKind, KeyphraseStatus, LabelKind
from indexer.services.vocabulary.deriving.codings import ThesaurusName, scheme_of
from indexer.services.vocabulary.deriving.layers import Decided, Layers, latest
from indexer.services.vocabulary.deriving.redirects import Group, Redirects
from indexer.services.vocabulary.deriving.statuses import Disagreement, Statuses
from keyco.codings import from_text
from keyco.keyphrases import Translation, label_key
from keyco.succession import last_successors


@dataclass(slots=True)
class Derived:
    """The derived fields of a `StoredKeyphrase`, with its labels and conflicts."""

    label: str
    redirect: str = ""
    note: str = ""
    notation: str = ""
    scheme: str = ""
    type: str = ""
    heading: str = ""
    status: str = KeyphraseStatus.APPROVED
    thesaurus: int | None = None
    listed: bool = False
    kept_apart: bool = False
    matches: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    homonyms: Sequence[str] = ()
    successors: Sequence[str] = ()
    successor: str = ""
    labels: Sequence[tuple[str, str]] = ()
    """A kind and a text each."""
    translations: Sequence[Translation] = ()
    disagreements: Sequence[Disagreement] = ()
    conflicts: Sequence[Disagreement] = ()
    """The disagreements that no manager has seen."""


def derive(layers: Mapping[str, Layers]) -> dict[str, Derived]:
    """`layers` must hold every keyphrase that bears on any of them, as `load_layers` sees to."""
    redirects = Redirects(layers)
    groups = redirects.groups()
    statuses = Statuses(layers, redirects, groups)
    derived = {}
    for key, row in layers.items():
        head = redirects.head(key)
        if head == key:
            derived[key] = _of_group(groups[key], statuses, redirects)
            concepts = redirects.concepts_labelled(key)
            derived[key].homonyms = sorted({redirects.head(each.key) for each in concepts} - {key})
        else:
            derived[key] = Derived(next(row.labels(), ""), redirect=head)
        derived[key].thesaurus = row.stated.thesaurus if row.stated else None
        if matches := redirects.matches.get(key):
            derived[key].matches = {text: (to, redirects.head(to)) for text, to in matches.items()}
    sole = {key: each.successors[0] for key, each in derived.items() if len(each.successors) == 1}
    for key, last in last_successors(sole).items():
        derived[key].successor = last
    return derived


def _of_group(group: Group, statuses: Statuses, redirects: Redirects) -> Derived:
    renamed = latest(group.decisions, DecisionKind.RENAME)
    label = renamed.text if renamed else next(group.head.labels(), "")
    status, successors = statuses.of(group)
    disagreements = list(statuses.disagreements(group))
    stated = group.head.stated
    typed = latest(group.decisions, DecisionKind.TYPE, DecisionKind.BRANCH_TYPE)
    heading = _heading(label, group, redirects)
    carried = from_text(heading)
    return Derived(
        label,
        note=stated.concept.note if stated else "",
        notation=(stated.concept.notation if stated else "") or carried.notation,
        scheme=scheme_of(
            carried, group.head.uri, stated.thesaurus_name if stated else ThesaurusName()
        ),
        type=typed.text if typed else group.head.inherited_type or str(carried.type or ""),
        heading=heading,
        status=status,
        listed=statuses.is_vouched_for(group),
        kept_apart=latest(group.head.decisions, DecisionKind.NO_MERGE) is not None,
        successors=successors,
        labels=list(_labels(label, group)),
        translations=list(_translations(group)),
        disagreements=disagreements,
        conflicts=[each for each in disagreements if statuses.is_conflict(each)],
    )


def _heading(label: str, group: Group, redirects: Redirects) -> str:
    """Return how records code the keyphrase. What was merged into it is another heading."""

    def is_same(row: Layers) -> bool:
        matches = redirects.matches.get(row.key, {})
        return group.head.key in (row.key, matches.get(row.spelling) or matches.get(""))

    rows = [row for row in group.members if row.coding and is_same(row)]
    # A heading that has the present label needs no rewording.
    rows.sort(
        key=lambda r: (
            label_key(r.spelling or label) != label_key(label),
            r is not group.head,
            r.key,
        )
    )
    return rows[0].coding if rows else ""


def _labels(label: str, group: Group) -> Iterator[tuple[str, str]]:
    if label:
        yield LabelKind.PREFERRED, label
    synonyms: list[str] = []
    hidden: list[str] = []
    former: list[str] = []
    decisions: list[Decided] = []
    for row in sorted(group.members, key=lambda r: (r is not group.head, not r.stated, r.key)):
        if row.stated:
            synonyms += row.stated.concept.synonyms
            hidden += row.stated.concept.hidden_labels
        former += row.labels()
        decisions += row.decisions
    if not (synonyms or hidden or decisions) and former == [label]:
        return
    kinds = DecisionKind.SYNONYM, DecisionKind.NO_SYNONYM
    decided = {label_key(each.text): each for each in sorted(decisions) if each.kind in kinds}
    synonyms += [each.text for each in decided.values() if each.kind == DecisionKind.SYNONYM]
    removed = {key for key, each in decided.items() if each.kind == DecisionKind.NO_SYNONYM}
    own = {label_key(label)}
    taken = own | removed
    yield from _distinct(LabelKind.SYNONYM, synonyms, taken)
    yield from _distinct(LabelKind.HIDDEN, hidden, taken)
    yield from _distinct(LabelKind.FORMER, former, own)


def _translations(group: Group) -> Iterator[Translation]:
    """Yield the labels in other languages. Only the head's own can be preferred."""
    found: dict[tuple[str, str], Translation] = {}
    for row in sorted(group.members, key=lambda row: (row is not group.head, row.key)):
        for each in row.stated.concept.translations if row.stated else ():
            own = each._replace(preferred=each.preferred and row is group.head)
            found.setdefault((each.language, label_key(each.text)), own)
    yield from found.values()


def _distinct(kind: str, texts: Iterable[str], taken: set[str]) -> Iterator[tuple[str, str]]:
    for text in texts:
        if (key := label_key(text)) not in taken:
            taken.add(key)
            yield kind, text
