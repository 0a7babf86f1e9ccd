"""A record as a reader found it, before its subjects are chosen and its text is checked."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from keyco.errors import KeycoError
from keyco.formats.cleaning import clean, keyed, tidied_metadata
from keyco.formats.entries import Table
from keyco.keyphrases import Keyphrase
from keyco.messages import Message
from keyco.records import Record, Source, check_counts
from keyco.text.languages import stated_language

Subject = tuple[str, str] | Keyphrase
"""A label and a URI as the file has them, either of which may be empty.

Where the file also gives a scheme, a type, a notation or parts, it is a keyphrase.
"""


@dataclass(frozen=True, slots=True)
class Scheme:
    """A record's subjects in one scheme or keyword field. Machine-made ones are left out."""

    name: str
    subjects: Sequence[Subject]
    on_request: bool = False
    """Read only when the user picks it, as authors' keywords are."""
    language: str = ""
    """The language of its headings, where the scheme has one."""
    family: str = ""
    """Schemes of one family, such as `inist-francis` and `inist-pascal`, count as one."""
    keywords: bool = False
    """Its labels are the record's `keywords`, unless they are its keyphrases."""
    classes: bool = False
    """Its notations are the record's `classes`, likewise."""
    is_picked: bool = False
    """The user named one of its columns, which need not be the one that it is named after."""


@dataclass(slots=True)
class RawRecord:
    """What every reader yields."""

    position: str
    id: str = ""
    title: str = ""
    abstract: str = ""
    language: str = ""
    schemes: Sequence[Scheme] = ()
    source: Source | None = None
    table: Table | None = None
    file: str = ""
    """Its own file, where that is not the one being read."""
    metadata: Mapping[str, Iterable[str]] = field(default_factory=dict)
    """Empty and repeated values may be left in."""

    def finish(self, subjects: Iterable[Subject], scheme: str) -> Record:
        """Return the record, or raise the reason why it cannot be one."""
        title, abstract = clean(self.title), clean(self.abstract)
        identifier = clean(self.id).strip()
        if not (title.strip() or abstract.strip()):
            raise KeycoError(
                Message("record {id} has no title and no abstract", id=identifier)
                if identifier
                else Message("record without id has no title and no abstract")
            )
        distinct: dict[str, Keyphrase] = {}
        for subject in subjects:
            key, keyphrase = keyed_subject(subject)
            if key:
                distinct.setdefault(key, keyphrase)
        record = Record(
            identifier or Record("", title, abstract).digest,
            title,
            abstract,
            stated_language(self.language),
            tuple(distinct.values()),
            self.source and replace(self.source, subjects=scheme),
            tidied_metadata(self._with_other_schemes(scheme)),
        )
        check_counts(record)
        return record

    def _with_other_schemes(self, chosen: str) -> Mapping[str, Iterable[str]]:
        """Return the metadata, with the other schemes' subjects as `keywords` and `classes`.

        A translation of the chosen scheme, such as `mesh@en`, would give its keyphrases away.
        """
        metadata = {name: list(values) for name, values in self.metadata.items()}
        for scheme in self.schemes:
            name = "keywords" if scheme.keywords else "classes" if scheme.classes else ""
            if name and scheme.name.partition("@")[0] != chosen.partition("@")[0]:
                values = (_as_metadata(subject, name) for subject in scheme.subjects)
                metadata.setdefault(name, []).extend(values)
        return metadata


def _as_metadata(subject: Subject, name: str) -> str:
    if isinstance(subject, tuple):
        return subject[0]
    if name == "classes":
        return f"{subject.scheme}: {subject.notation or subject.label or subject.uri}"
    return subject.label


def keyed_subject(subject: Subject) -> tuple[str, Keyphrase]:
    """Return what `keyed` does, with the subject's coding."""
    if isinstance(subject, tuple):
        return keyed(*subject)
    key, bare = keyed(subject.label, subject.uri)
    if bare.label != subject.label or bare.uri != subject.uri:
        subject = replace(subject, label=bare.label, uri=bare.uri)
    return key, subject


def labelled(labels: Iterable[str]) -> list[Subject]:
    return [(label, "") for label in labels if label.strip()]
