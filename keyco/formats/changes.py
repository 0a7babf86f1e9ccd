"""Comparing a record's source with the text and the keyphrases that it has now."""

import re
from collections.abc import Callable, Iterable, Sequence

from keyco.formats.raw_records import Subject, keyed_subject
from keyco.keyphrases import Keyphrase, composed, label_key, subdivided, tidy
from keyco.records import Record

# Whether a full stop closes a field depends on how the letters before it were read.
_NOT_PLAIN = re.compile("[^!-~]|[.]")


class KeyphraseSet:
    """Matches by URI where both have one, else by label: a thesaurus may have added the URI."""

    def __init__(self, keyphrases: Iterable[Keyphrase]) -> None:
        self._uris: set[str] = set()
        self._labels: set[str] = set()
        self._labels_without_uri: set[str] = set()
        for keyphrase in keyphrases:
            self.add(keyphrase)

    def add(self, keyphrase: Keyphrase) -> None:
        if keyphrase.uri:
            self._uris.add(keyphrase.uri)
        if keyphrase.label:
            self._labels.add(key := label_key(keyphrase.label))
            if not keyphrase.uri:
                self._labels_without_uri.add(key)

    def __contains__(self, keyphrase: Keyphrase) -> bool:
        labels = self._labels_without_uri if keyphrase.uri else self._labels
        return keyphrase.uri in self._uris or label_key(keyphrase.label) in labels


def same_text(found: str, stored: str) -> bool:
    return found == stored or tidy(found.replace("\0", " ")) == tidy(stored)


def same_in_ascii(found: str, stored: str) -> bool:
    """Tell whether two texts could be the same bytes, read in two character sets."""
    return _NOT_PLAIN.sub("", composed(found)) == _NOT_PLAIN.sub("", composed(stored))


def reading_language(record: Record, language: str, read: Callable[[str], Sequence[str]]) -> str:
    """Return the language in which a source was read: the domain's, unless another fits better.

    `read` gives the title and the abstract for a language. Without this, a record that was read
    in one language and is written in another would pass for a corrected one.
    """
    for wanted in dict.fromkeys((language, record.language, "")):
        if all(map(same_text, read(wanted), (record.title, record.abstract))):
            return wanted
    return language or record.language


def compare(
    subjects: Sequence[Subject], keyphrases: Sequence[Keyphrase]
) -> tuple[list[bool], list[Keyphrase]]:
    """Return whether each subject is kept, and the keyphrases that are new."""
    found = [keyed_subject(subject)[1] for subject in subjects]
    before, now = KeyphraseSet(found), KeyphraseSet(keyphrases)
    return [each in now for each in found], [each for each in keyphrases if each not in before]


def renamed_from(labels: Iterable[str], keyphrases: Iterable[Keyphrase]) -> list[list[Keyphrase]]:
    """Return, for each label, the keyphrases that it is a former label of."""
    by_synonym: dict[str, list[Keyphrase]] = {}
    for keyphrase in keyphrases:
        for key in set(map(label_key, keyphrase.synonyms)):
            by_synonym.setdefault(key, []).append(keyphrase)
    return [
        [each for each in by_synonym.get(label_key(label), ()) if is_renamed(label, each)]
        for label in labels
    ]


def is_renamed(label: str, keyphrase: Keyphrase) -> bool:
    """Tell whether a label is a former label of the keyphrase, which its synonyms list."""
    if not label or not keyphrase.label:
        return False
    if label_key(label) != label_key(keyphrase.label):
        return label_key(label) in map(label_key, keyphrase.synonyms)
    # Only its case or its apostrophes differ, as those of many records do without a rename.
    return (
        subdivided(tidy(label)) != subdivided(keyphrase.label) and tidy(label) in keyphrase.synonyms
    )
