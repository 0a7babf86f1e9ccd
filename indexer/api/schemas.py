"""What the API takes and gives. The names are those of Annif's OpenAPI file."""

from datetime import datetime
from typing import Annotated, Literal

from ninja import Field, Schema

from keyco.records import MAX_KEYPHRASES

MAX_BATCH = 32
MAX_LEARNED = 1000
MAX_LANGUAGES = 5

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


class Batch(Schema):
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
