"""Between Annif's documents and subjects, and keyco's records and keyphrases."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from ninja.errors import HttpError

from indexer.api.schemas import GivenMetadata, IndexedDocument, Subject
from indexer.models import Domain
from keyco.errors import KeycoError
from keyco.formats.cleaning import clean, is_uri, keyed, tidied_metadata, typed_text
from keyco.keyphrases import Keyphrase
from keyco.plain import plain_form
from keyco.records import MAX_METADATA_LENGTH, MAX_RECORD_LENGTH, Record, check_counts
from keyco.suggestions import Ranking, Span, Suggestion
from keyco.text.languages import stated_language
from keyco.text.titles import split_title
from keyco.thesauri.minted_uris import mint, minted_label


@dataclass(frozen=True, slots=True)
class Submission:
    """A document as a record."""

    record: Record
    has_title: bool
    """Whether the record's title is the start of the document's text."""

    def results(self, ranking: Ranking, language: str) -> list[dict[str, object]]:
        """Label each in `language`, where its keyphrase has a translation."""
        code = stated_language(language)
        return [self._result(suggestion, code) for suggestion in ranking.suggestions]

    def _result(self, suggestion: Suggestion, language: str) -> dict[str, object]:
        keyphrase = suggestion.keyphrase
        return {
            "uri": suggestion.uri or mint(suggestion.label),
            "label": keyphrase.label_in(language) if keyphrase else suggestion.label,
            "notation": (keyphrase and keyphrase.notation) or None,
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


def submit(text: str, metadata: GivenMetadata, language: str) -> Submission:
    """Make a record of a text. Without a title, its first line or sentence serves as one."""
    record = _record(text, metadata)
    if not record.title and (parts := split_title(record.abstract, language))[0]:
        # The record's line break takes the place of the white space, so that no offset moves.
        return Submission(replace(record, title=parts[0], abstract=parts[1]), has_title=True)
    return Submission(record, has_title=False)


def indexed_record(domain: Domain, document: IndexedDocument) -> Record:
    """Return it as a file would give it. Its id and its title may be empty."""
    record = _record(typed_text(document.text), document.metadata)
    return replace(
        record,
        id=clean(document.document_id or "").strip(),
        title=typed_text(record.title),
        keyphrases=tuple(_keyphrase(domain, each) for each in document.subjects),
    )


def _record(text: str, given: GivenMetadata) -> Record:
    metadata = {name: [each] if isinstance(each, str) else each for name, each in given.items()}
    title = " ".join(metadata.pop("title", ()))
    if len(title) + len(text) > MAX_RECORD_LENGTH:
        raise HttpError(413, f"A document can have up to {MAX_RECORD_LENGTH:,} characters.")
    title, text = title.replace("\0", " "), text.replace("\0", " ")
    record = Record("", title, text, metadata=tidied_metadata(metadata))
    try:
        check_counts(record)
    except KeycoError:
        limit = f"{MAX_METADATA_LENGTH:,}"
        raise HttpError(413, f"A document's metadata can have up to {limit} characters.") from None
    return record


def _keyphrase(domain: Domain, subject: Subject) -> Keyphrase:
    """Read a subject as a file's would be: Annif's files put a URI in angle brackets."""
    keyphrase = keyed(subject.label or "", subject.uri)[1]
    if (uri := keyphrase.uri).startswith(mint("")):
        return Keyphrase(minted_label(uri) or keyphrase.label)
    # A file of records may have brought an authority's number in place of a URI.
    if uri and not (is_uri(uri) or domain.keyphrases.filter(key=uri, uri=uri).exists()):
        raise HttpError(400, f'subjects: "{uri[:80]}" is no URI. Send a label as "label".')
    return keyphrase
