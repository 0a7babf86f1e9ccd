"""What records' metadata says about their subjects in words, and the labels among those words."""

from typing import NamedTuple

from keyco.arrays import Ints
from keyco.learning.batch import Batch
from keyco.learning.index.metadata import MAX_VALUE_LENGTH, MAX_VALUES
from keyco.records import Metadata
from keyco.text.analysis import ContentTerms, terms_of_texts


class Descriptions(NamedTuple):
    content: ContentTerms
    """A text for each record: its keywords, translated titles, and captions after class codes."""
    records: Ints
    keyphrases: Ints
    """Beside `records`: those with a label that such a text holds."""


def read_descriptions(batch: Batch) -> Descriptions:
    """They are read in the domain's language, which is that of the catalogue."""
    language = batch.model.language
    content = terms_of_texts([_described(each.metadata) for each in batch.records], language)
    windows, _, keyphrases = batch.model.vocabulary.labels(language).find(content.window_hashes)
    return Descriptions(content, content.texts.take(content.windows.starts[windows]), keyphrases)


def _described(metadata: Metadata) -> str:
    texts = [
        *metadata.get("keywords", ())[:MAX_VALUES],
        *metadata.get("translations", ())[:MAX_VALUES],
        *(code.partition(" - ")[2] for code in metadata.get("classes", ())[:MAX_VALUES]),
    ]
    return " ; ".join(text[:MAX_VALUE_LENGTH] for text in texts if text)
