"""Features from a record's metadata and language. A field that it lacks gives zeros."""

import numpy as np

from keyco.arrays import (
    Columns,
    Floats,
    Ints,
    expand_ranges,
    find,
    grouped,
    keyed,
    maxima,
    offsets,
    sums,
)
from keyco.learning.index.metadata import Field
from keyco.learning.retrieval.metadata import SMOOTHING
from keyco.learning.retrieval.shortlist import Shortlist

_MEASURES = "best_share", "total_share", "mutual_share", "carrying", "lift", "records"
_COLUMNS = [f"{field.name.lower()}_{measure}" for field in Field for measure in _MEASURES]


def metadata(shortlist: Shortlist) -> Columns:
    """For each field, over its values: n records have the value, and c of them carry the item.

    `best_share` is √max c/(n + 2), and `total_share` the root of their sum. `mutual_share` is
    √Σ c/(n + 2)·c/(uses + 2). `carrying` is ln(1 + max c), and `records` ln(1 + max n). `lift` is
    the mean of ln((c + ½) / (e + ½)), where e is the c that chance would give.
    """
    shared, batch, size = shortlist.retrieval.metadata, shortlist.batch, shortlist.size
    listed = np.bincount(shortlist.records[shortlist.is_keyphrase], minlength=len(batch))
    values, items = expand_ranges(offsets(listed).take(shared.records), listed.take(shared.records))
    pairs = shared.values.take(values), shortlist.keyphrases.take(items)
    carrying = batch.model.metadata.records_with_both(*pairs).astype(np.float32)
    records, uses = shared.counts.astype(np.float32).take(values), shortlist.uses.take(items)
    shares = carrying / (records + SMOOTHING)
    lifts = np.log((carrying + 0.5) / (records * uses / max(batch.indexed, 1) + 0.5))
    fields, field = grouped(shared.fields)
    cells = field.take(values) * size + items

    def total(by_pair: Floats) -> Floats:
        return sums(cells, by_pair, len(fields) * size).reshape(len(fields), size)

    def largest(by_pair: Floats) -> Floats:
        return maxima(cells, by_pair, len(fields) * size).reshape(len(fields), size)

    most = maxima(
        field * len(batch) + shared.records, shared.counts * 1.0, len(fields) * len(batch)
    )
    by_measure = (
        np.sqrt(largest(shares)),
        np.sqrt(total(shares)),
        np.sqrt(total(shares * carrying / (uses + SMOOTHING))),
        np.log1p(largest(carrying)),
        total(lifts) / np.maximum(total(np.ones_like(lifts)), 1),
        np.log1p(most).reshape(len(fields), -1).take(shortlist.records, axis=1),
    )
    columns = dict.fromkeys(_COLUMNS, np.zeros(size, np.float32))
    for row, number in enumerate(fields.tolist()):
        names = _COLUMNS[number * len(_MEASURES) : (number + 1) * len(_MEASURES)]
        columns.update(zip(names, (each[row] for each in by_measure), strict=True))
    return columns


def descriptions(shortlist: Shortlist) -> Columns:
    """How much of each item's wording the keywords, class captions and translated titles hold.

    `stems` and `prefixes` are shares of its words. `whole` says that they hold one of its labels.
    """
    retrieval, size = shortlist.retrieval, shortlist.size
    items, words = shortlist.words
    lengths = np.maximum(shortlist.lengths, 1)

    def share(described: Ints, field: str) -> Floats:
        found = find(described, keyed(shortlist.word_records, words[field]))[1]
        return sums(items, found, size) / lengths

    whole = retrieval.marked(retrieval.finds.descriptions).take(shortlist.hits)
    return {
        "stems": share(retrieval.descriptions.stems, "stem"),
        "prefixes": share(retrieval.descriptions.prefixes, "prefix"),
        "whole": shortlist.padded(whole),
    }


def language(shortlist: Shortlist) -> Columns:
    """Mark the items whose wording crosses languages, in a record that is not in the domain's.

    A keyphrase does where it has no label in the record's language. A phrase always does.
    """
    batch = shortlist.batch
    return {
        "untranslated": shortlist.padded(batch.labels.is_untranslated(shortlist.keyphrases)),
        "foreign_phrase": ~shortlist.is_keyphrase & (batch.language != batch.model.language),
    }
