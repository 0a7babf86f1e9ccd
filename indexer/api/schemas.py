"""What the API takes and gives. The names are those of Annif's OpenAPI file."""

from datetime import datetime
from typing import Annotated, Literal

from ninja import Field, Schema

from keyco.records import MAX_KEYPHRASES

MAX_BATCH = 32
MAX_LEARNED = 1000
MAX_LANGUAGES = 5
MAX_CHANGES = 1000

Limit = Annotated[
    Annotated[int, Field(ge=0, le=2**31 - 1)] | Literal["auto"],
    Field(description="The most results to return. `auto` ends where the expected F1 peaks."),
]
Threshold = Annotated[float, Field(ge=0, le=1, description="The lowest score to return.")]
# Any constraint also makes pydantic refuse half a surrogate pair, which no database can store.
Text = Annotated[str, Field(min_length=0)]
GivenMetadata = dict[Text, Text | list[Text]]

_METADATA = "Each name's value, or its values. `title` is the document's title."


class ApiInfo(Schema):
    title: str
    version: str


class Vocabulary(Schema):
    vocab_id: str
    languages: list[str]
    size: int
    loaded: bool


class VocabularyList(Schema):
    vocabs: list[Vocabulary]


class ProjectBackend(Schema):
    backend_id: str


class Project(Schema):
    project_id: str
    name: str
    language: str
    backend: ProjectBackend
    vocab: Vocabulary
    vocab_language: str
    is_trained: bool
    modification_time: datetime
    metadata_fields: list[str]


class ProjectList(Schema):
    projects: list[Project]


class Selection(Schema):
    limit: Limit = 10
    threshold: Threshold = 0.0
    language: Text = Field("", description="The language of the labels, among the vocabulary's.")


class SuggestForm(Selection):
    text: Text
    metadata_title: Text = Field(
        "",
        description="Else the text's first sentence. Any other `metadata_NAME` is taken too.",
    )


class Document(Schema):
    text: Text
    document_id: Text | None = None
    metadata: GivenMetadata = Field({}, description=_METADATA)


class DocumentBatch(Schema):
    documents: list[Document] = Field(max_length=MAX_BATCH)


class Subject(Schema):
    uri: Text
    label: Text | None = None


class IndexedDocument(Schema):
    text: Text = ""
    document_id: Text | None = Field(None, description="Without it, the text tells the record.")
    metadata: GivenMetadata = Field({}, description=_METADATA)
    subjects: list[Subject] = Field([], max_length=MAX_KEYPHRASES)


IndexedDocuments = Annotated[list[IndexedDocument], Field(max_length=MAX_LEARNED)]


class SuggestionResult(Schema):
    uri: str
    label: str
    notation: str | None
    score: float = Field(description="The probability that an indexer would choose it.")
    kind: Literal["assigned", "extracted"]
    offsets: list[tuple[int, int]] = Field(description="Where `text` holds it, in code points.")


class SuggestionResultList(Schema):
    results: list[SuggestionResult]


class BatchSuggestionResult(SuggestionResultList):
    document_id: str | None


class ChangePaging(Schema):
    cursor: Text = Field("", max_length=36, description="That of the answer before.")
    since: Text = Field("", max_length=100, description="Where to start, without a cursor: a time.")
    limit: int = Field(100, ge=1, le=MAX_CHANGES, description="The most records to return.")


class CurrentSubject(Schema):
    uri: str
    label: str | None
    notation: str | None
    coding: dict[str, object] | None = Field(description="As in JSON Lines.")


class ChangedDocument(Schema):
    document_id: str
    changed_at: datetime
    status: str
    machine_made: bool
    subjects: list[CurrentSubject] = Field(description="All that it has now, which may be none.")


class ChangeList(Schema):
    changes: list[ChangedDocument]
    cursor: str = Field(description="Send it with the next request, even if nothing has changed.")
    more: bool = Field(description="Whether that request can be made at once.")


class LanguageCandidates(Schema):
    text: Text
    languages: list[Annotated[str, Field(max_length=35)]] = Field(
        min_length=1, max_length=MAX_LANGUAGES, examples=[["en", "fr"]]
    )


class DetectedLanguage(Schema):
    language: str | None
    score: float


class DetectedLanguages(Schema):
    results: list[DetectedLanguage]


class Problem(Schema):
    type: str
    title: str
    status: int
    detail: str
