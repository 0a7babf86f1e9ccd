"""What becomes of a stored record when its id arrives again. Nothing is written here."""

from dataclasses import dataclass, replace

from django.utils.text import Truncator

from keyco.errors import KeycoError
from keyco.messages import Message
from keyco.records import Record, check_counts

_QUOTED = 300


class IdentityError(KeycoError):
    """What arrives may not be the record that it would overwrite."""


@dataclass(frozen=True, slots=True)
class RecordUpdate:
    """A record's content and source, as they are and as they are to be."""

    old: Record
    new: Record
    other_work: bool = False
    """It was not taken for a correction, but was to be replaced all the same."""
    afresh: bool = False
    """Nothing of the old text is left, so nothing that described it applies any more."""

    def __str__(self) -> str:
        titles = dict.fromkeys(f"“{heading(each)}”" for each in (self.old, self.new))
        return f"{self.old.id} {' → '.join(titles)}"

    @property
    def new_text(self) -> bool:
        return (self.old.title, self.old.abstract) != (self.new.title, self.new.abstract)

    @property
    def new_content(self) -> bool:
        return self.old != self.new

    @property
    def new_source(self) -> bool:
        return self.old.source != self.new.source


def plan_update(old: Record, given: Record, *, replace_other: bool = False) -> RecordUpdate:
    """Lay what arrived over what is stored. A field that it lacks keeps its stored value."""
    new = replace(
        old,
        language=given.language or old.language,
        metadata={**old.metadata, **given.metadata},
        source=given.source or old.source,
    )
    if (given.title, given.abstract) == (old.title, old.abstract) or given.digest == old.digest:
        if new.metadata == old.metadata:
            return RecordUpdate(old, new)
        given = replace(given, title=old.title, abstract=old.abstract)
    # Only a changed record pays for loading this.
    from keyco.text.corrections import have_nothing_in_common, is_correction, says_something

    other_work = not is_correction(old, given)
    if other_work and not replace_other:
        raise IdentityError(
            Message(
                "the id {id} belongs to “{old}”, and “{new}” looks like a different work",
                id=old.id,
                old=heading(old),
                new=heading(given),
            )
        )
    title = given.title if given.title.strip() else old.title
    abstract = given.abstract if says_something(given.abstract) else old.abstract or given.abstract
    if Record("", title, abstract).digest != old.digest:
        new = replace(new, title=title, abstract=abstract)
    if other_work and have_nothing_in_common(old, new):
        new = replace(given, title=new.title, abstract=new.abstract)
        return RecordUpdate(old, new, other_work=True, afresh=True)
    check_counts(new)
    return RecordUpdate(old, new, other_work)


def heading(record: Record) -> str:
    """Return what names a record to a reader: its title, or else the start of its abstract."""
    words = record.title.split() or record.abstract[: 2 * _QUOTED].split()
    return Truncator(" ".join(words)).chars(_QUOTED, "…")
