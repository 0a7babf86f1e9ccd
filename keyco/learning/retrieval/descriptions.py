"""What a record's metadata says about its subject in words, and the labels among those words."""

from typing import NamedTuple

import numpy as np

from keyco.arrays import Entries, Ints, distinct
from keyco.learning.index.metadata import MAX_VALUE_LENGTH, MAX_VALUES
from keyco.learning.query import Query
from keyco.text.analysis import windows_of
from keyco.text.terms import TERM, lexicon, phrase_hashes, without_stop_words
from keyco.text.tokens import tokenize


class Descriptions(NamedTuple):
    terms: Entries
    """Those of the keywords, the translated titles, and the captions after class codes."""
    keyphrases: Ints
    """Those with a label that one of them holds."""


def read_descriptions(query: Query) -> Descriptions:
    """They are read in the domain's language, which is that of the catalogue."""
    metadata, language = query.record.metadata, query.model.language
    texts = [
        *metadata.get("keywords", ())[:MAX_VALUES],
        *metadata.get("translations", ())[:MAX_VALUES],
        *(code.partition(" - ")[2] for code in metadata.get("classes", ())[:MAX_VALUES]),
    ]
    if not any(texts):
        return Descriptions(np.zeros(0, TERM), np.zeros(0, np.intp))
    joined = " ; ".join(text[:MAX_VALUE_LENGTH] for text in texts if text)
    terms, _ = without_stop_words(lexicon(language).terms(tokenize(joined, language)))
    hashes = phrase_hashes(terms["stem"], *windows_of(terms))
    return Descriptions(terms, distinct(query.model.vocabulary.labels(language).find(hashes)[2]))
