"""Comparing a record's source with the text and the keyphrases that it has now."""

import re
from collections.abc import Callable, Sequence

from keyco.formats.raw_records import Subject, keyed_subject
from keyco.keyphrases import Keyphrase, composed, label_key, subdivided, tidy
from keyco.records import Record

# Whether a full stop closes a field depends on how the letters before it were read.
_NOT_PLAIN = re.compile("[^!-~]|[.]")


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
    is_known = _among(keyphrases, found)
    new = [keyphrase for keyphrase, known in zip(keyphrases, is_known, strict=True) if not known]
    return _among(found, keyphrases), new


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


def _among(these: Sequence[Keyphrase], those: Sequence[Keyphrase]) -> list[bool]:
    """Match by URI where both have one, else by label: a thesaurus may have added the URI."""
    uris = {other.uri for other in those if other.uri}
    labels = {label_key(other.label) for other in those if other.label}
    without_uri = {label_key(other.label) for other in those if other.label and not other.uri}
    return [
        each.uri in uris or label_key(each.label) in (without_uri if each.uri else labels)
        for each in these
    ]
