"""Which record a document of the API is. It may have no id, and its title may be in its text."""

from dataclasses import replace

from indexer.models import Domain, StoredRecord
from indexer.services.records.updates import IdentityError, plan_update
from keyco.records import Record
from keyco.text.corrections import Likeness, compare_titles
from keyco.text.titles import split_title

_NAMED = 5


def find_record(domain: Domain, document: Record) -> StoredRecord | None:
    """Return the record with the document's id or, if it has none, the only one with its text."""
    # A record that came without an id has its first text's digest for one.
    row = domain.records.filter(identifier=document.id or document.digest).first()
    if row or document.id:
        return row
    rows = sorted(domain.records.filter(digest=document.digest)[:_NAMED], key=lambda row: row.pk)
    if len(rows) > 1:
        ids = ", ".join(row.identifier for row in rows)
        raise IdentityError(f"several records have this text, among them {ids}: send a document_id")
    return rows[0] if rows else None


def updated_content(stored: Record | None, document: Record, language: str) -> Record:
    """Return what the document's record is to hold. A different work's text is refused."""
    if stored is None:
        title, abstract = document.title, document.abstract
        if not title:
            title, abstract = split_title(abstract, language)
        identifier = document.id or document.digest
        return replace(document, id=identifier, title=title, abstract=abstract, keyphrases=())
    if not document.id:
        return replace(stored, metadata={**stored.metadata, **document.metadata})
    if not document.title:
        title, abstract = _aligned(stored, document.abstract, language)
        document = replace(document, title=title, abstract=abstract)
    return plan_update(stored, document).new


def _aligned(stored: Record, text: str, language: str) -> tuple[str, str]:
    """Part a text into title and abstract as its record is parted. It may be only one of them."""
    if Record("", text).digest in (stored.digest, Record("", stored.abstract).digest):
        return stored.title, stored.abstract
    title, abstract = split_title(text, language)
    if text[len(title) :].startswith("\n") and stored.title and "\n" not in stored.abstract:
        return title, abstract
    length = len(stored.title.split())
    words = text.split(maxsplit=length)
    if " ".join(words[:length]).rstrip(".:") == " ".join(stored.title.split()).rstrip(".:"):
        return stored.title, "".join(words[length:])
    is_title = compare_titles(stored.title, title) >= Likeness.EDITED
    return (title, abstract) if is_title else ("", text)
