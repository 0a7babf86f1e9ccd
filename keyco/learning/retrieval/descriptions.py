"""What records' metadata says about their subjects in words, and the labels among those words."""

from typing import NamedTuple

import numpy as np

from keyco.arrays import Ints, keyed
from keyco.learning.batch import Batch
from keyco.learning.index.metadata import MAX_VALUE_LENGTH, MAX_VALUES
from keyco.records import Metadata
from keyco.text.analysis import terms_of_texts


class Descriptions(NamedTuple):
    """A record's description is its keywords, translated titles, and captions after class codes."""

    stems: Ints
    prefixes: Ints
    """Those of its words, keyed by record and in order."""
    records: Ints
    keyphrases: Ints
    """Beside `records`: those with a label that a description holds."""


def read_descriptions(batch: Batch) -> Descriptions:
    """They are read in the domain's language, which is that of the catalogue."""
    texts, language = [_described(each.metadata) for each in batch.records], batch.model.language
    if not any(texts):
        return Descriptions(*np.zeros((4, 0), np.intp))
    content = terms_of_texts(texts, language)
    windows, _, keyphrases = batch.model.vocabulary.labels(language).find(content.window_hashes)
    return Descriptions(
        stems=np.sort(keyed(content.texts, content.stems)),
        prefixes=np.sort(keyed(content.texts, content.terms["prefix"])),
        records=content.texts.take(content.windows.starts[windows]),
        keyphrases=keyphrases,
    )


def _described(metadata: Metadata) -> str:
    texts = [
        *metadata.get("keywords", ())[:MAX_VALUES],
        *metadata.get("translations", ())[:MAX_VALUES],
        *(code.partition(" - ")[2] for code in metadata.get("classes", ())[:MAX_VALUES]),
    ]
    return " ; ".join(text[:MAX_VALUE_LENGTH] for text in texts if text)
