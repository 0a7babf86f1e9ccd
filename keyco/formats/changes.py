"""Comparing the subjects in a record's source with the keyphrases that it has now."""

from collections.abc import Sequence

from keyco.formats.drafts import Subject, keyed
from keyco.keyphrases import Keyphrase, label_key


def compare(
    subjects: Sequence[Subject], keyphrases: Sequence[Keyphrase]
) -> tuple[list[bool], list[Keyphrase]]:
    """Return whether each subject is kept, and the keyphrases that are new."""
    found = [keyed(*subject)[1] for subject in subjects]
    kept = [any(_same(old, now) for now in keyphrases) for old in found]
    return kept, [now for now in keyphrases if not any(_same(old, now) for old in found)]


def _same(old: Keyphrase, now: Keyphrase) -> bool:
    """A subject without a URI stays itself when a thesaurus has since given it one."""
    if old.uri and now.uri:
        return old.uri == now.uri
    return bool(old.label) and label_key(old.label) == label_key(now.label)
