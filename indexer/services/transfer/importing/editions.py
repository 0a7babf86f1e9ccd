"""What the files of an import change in what a domain's thesauri say."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from indexer.models import Domain, StoredDescription, Thesaurus
from indexer.services.db.bulk import batches
from indexer.services.vocabulary.descriptions import ThesaurusEntry, entries_of
from keyco.formats import ParsedVocabulary
from keyco.keyphrases import label_key
from keyco.thesauri.concepts import concept_of, is_concept, texts_of
from keyco.thesauri.revising import Revision
from keyco.thesauri.statements import PREFERRED, Description

_LISTS = {"annif-tsv", "annif-csv", "list"}
"""Formats that can say little but labels, so that even a complete one leaves notes and links."""


class EntryChange(NamedTuple):
    key: str
    old: ThesaurusEntry | None
    new: ThesaurusEntry

    @property
    def adds(self) -> bool:
        was_listed = self.old is not None and is_concept(self.old.description.statements)
        return not was_listed and is_concept(self.new.description.statements)


class Edition:
    def __init__(
        self, domain: Domain, read: ParsedVocabulary, thesaurus: Thesaurus, complete: bool
    ) -> None:
        self._read, self._thesaurus, self._complete = read, thesaurus, complete
        self.compare_with(domain)

    def compare_with(self, domain: Domain) -> None:
        """Take the domain as it is now. A new one is stored only after the report is made."""
        self._domain = domain
        unnamed = Thesaurus.objects.filter(domain_id=domain.pk, named=False)
        takes_over = self._thesaurus.named or self._complete
        self._yielding = set(unnamed.values_list("pk", flat=True)) if takes_over else set()
        """The thesauri from which this one takes the concepts that it lists."""

    @cached_property
    def _revision(self) -> Revision:
        return Revision(self._read.descriptions.values(), self._domain.language)

    def keys(self) -> list[str]:
        """Return those of the files and, last, those that a complete edition may lack."""
        keys = dict.fromkeys(self._read.descriptions)
        if self._complete and self._thesaurus.pk:
            own = StoredDescription.objects.filter(thesaurus=self._thesaurus.pk, missing=False)
            keys |= dict.fromkeys(sorted(own.values_list("key", flat=True)))
        return list(keys)

    def changes(self, keys: Iterable[str]) -> Iterator[EntryChange]:
        for batch in batches(keys):
            stored = dict(entries_of(self._domain, batch))
            for key in batch:
                old, description = stored.get(key), self._read.descriptions.get(key)
                if old and (new := self._revised(old, description)) != old:
                    yield EntryChange(key, old, new)
                elif description and not old:
                    yield EntryChange(key, None, ThesaurusEntry(description, self._thesaurus.pk))

    def losing_labels(self, changes: Sequence[EntryChange]) -> set[str]:
        """Return the keys of the concepts that are renamed, or whose former label another takes."""
        renamed = {
            key for key, old, new in changes if old and self._label_key(old) != self._label_key(new)
        }
        rows = self._domain.descriptions.exclude(former_labels=[])
        if not (former := dict(rows.values_list("key", "former_labels"))):
            return renamed
        taken = {self._label_key(new) for key, old, new in changes if not old or key in renamed}
        return renamed | {key for key in former if taken & set(map(label_key, former[key]))}

    def _label_key(self, entry: ThesaurusEntry) -> str:
        return label_key(self._label(entry.description))

    def _label(self, description: Description) -> str:
        return concept_of(description, self._domain.language).label

    def _revised(self, old: ThesaurusEntry, description: Description | None) -> ThesaurusEntry:
        subject, said = description or (old.description.subject, ())
        stored = old.description.statements
        own = old.thesaurus == self._thesaurus.pk or old.thesaurus in self._yielding
        # What another thesaurus's complete edition left out belongs to whichever lists it next.
        own = own or (old.missing and is_concept(said) and self._thesaurus.named)
        complete = self._complete and own
        # A concept that is only mentioned, or not even that, keeps its labels.
        described = bool(texts_of(said)[PREFERRED]) or not is_concept(stored)
        whole = complete and described and not _LISTS.issuperset(self._read.formats)
        new = Description(subject, said if whole else self._revision.applied(stored, said))
        return ThesaurusEntry(
            new,
            self._thesaurus.pk if own else old.thesaurus,
            self._former_labels(old, new) if new.statements != stored else old.former_labels,
            missing=is_concept(stored) and not is_concept(said) and (complete or old.missing),
        )

    def _former_labels(self, old: ThesaurusEntry, new: Description) -> tuple[str, ...]:
        label, current = self._label(old.description), label_key(self._label(new))
        # A translation may have stood in for a label in the domain's language.
        is_kept = _languages_with(label, old.description) <= _languages_with(label, new)
        labels = old.former_labels if is_kept else (label, *old.former_labels)
        return tuple(each for each in labels if label_key(each) != current)


def _languages_with(label: str, description: Description) -> set[str]:
    preferred = texts_of(description.statements)[PREFERRED]
    return {each.tag for each in preferred if label_key(each.text) == label_key(label)}
