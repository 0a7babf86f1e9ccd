"""Between Annif's documents and subjects, and keyco's records and keyphrases."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from ninja.errors import HttpError

from indexer.api.schemas import IndexedDocument, Subject
from keyco.formats.raw_records import keyed
from keyco.keyphrases import Keyphrase
from keyco.plain import plain, plain_form
from keyco.records import MAX_RECORD_LENGTH, Record
from keyco.suggestions import Span, Suggestion
from keyco.text.tokens import number_sentences, tokenize_with_offsets
from keyco.thesauri.minted_uris import mint, minted_label

MAX_TITLE_LENGTH = 300


@dataclass(frozen=True, slots=True)
class Submission:
    """A document as a record."""

    record: Record
    has_title: bool
    """Whether the record's title is the start of the document's text."""

    def result(self, suggestion: Suggestion) -> dict[str, object]:
        return {
            "uri": suggestion.uri or mint(suggestion.label),
            "label": suggestion.label,
            "notation": (suggestion.keyphrase and suggestion.keyphrase.notation) or None,
            "score": suggestion.score,
            "kind": suggestion.kind,
            "offsets": list(self._offsets(suggestion.spans)),
        }

    def _offsets(self, spans: Iterable[Span]) -> Iterator[Span]:
        """Trace spans of the record's plain text back to the document's text as it was sent."""
        title, abstract = plain_form(self.record.title), plain_form(self.record.abstract)
        plain_shift = len(title.text) + 1
        shift = len(title.original) + 1 if self.has_title else 0
        for start, end in spans:
            if start >= plain_shift:
                start, end = abstract.original_span(start - plain_shift, end - plain_shift)
                yield start + shift, end + shift
            elif self.has_title:
                yield title.original_span(start, end)


def submit(text: str, title: str, language: str) -> Submission:
    """Make a record of a text. Without a title, its first line or sentence serves as one."""
    if len(title) + len(text) > MAX_RECORD_LENGTH:
        raise HttpError(413, f"A document can have up to {MAX_RECORD_LENGTH:,} characters.")
    text, title = text.replace("\0", " "), title.replace("\0", " ")
    if not title and (end := _title_end(text, language)):
        # The record's line break takes the place of the white space, so that no offset moves.
        return Submission(Record("", text[:end], text[end + 1 :]), has_title=True)
    return Submission(Record("", title, text), has_title=False)


def _title_end(text: str, language: str) -> int:
    """Return the offset of the white space after the title, or 0 if no title stands out."""
    form = plain_form(text)
    plain_end = _plain_title_end(form.text, language)
    if plain_end in (0, len(form.text)):
        return plain_end and len(text)
    end = form.original_span(plain_end, plain_end + 1)[0]
    # A cut between a tag and its closing tag, or inside a command, would turn them into text.
    is_clean = plain(text[:end]) == form.text[:plain_end]
    return end if text[end].isspace() and is_clean else 0


def _plain_title_end(text: str, language: str) -> int:
    head = text[:MAX_TITLE_LENGTH]
    if "\n" in head:
        return head.index("\n")
    tokens, _, ends = tokenize_with_offsets(head, language)
    length = int((number_sentences(tokens, language) == 0).sum())
    if length == len(tokens):
        return len(text) if text == head else 0
    end = int(ends[length - 1])
    return end if text[end].isspace() else 0


def indexed_record(document: IndexedDocument, language: str) -> Record:
    record = submit(document.text, document.metadata.get("title", ""), language).record
    return replace(record, id=record.digest, keyphrases=tuple(map(_keyphrase, document.subjects)))


def _keyphrase(subject: Subject) -> Keyphrase:
    """Read a subject as a file's would be: Annif's files put a URI in angle brackets."""
    keyphrase = keyed(subject.label or "", subject.uri)[1]
    label = minted_label(keyphrase.uri)
    return Keyphrase(label) if label else keyphrase
