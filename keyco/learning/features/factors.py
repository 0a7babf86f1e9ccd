"""Features from the latent factors of the record and of each keyphrase."""

import numpy as np

from keyco.arrays import Columns, Floats, Ints, find, maxima, places_within, sums
from keyco.learning.index.factors import Cues, cues_of
from keyco.learning.index.idf import MAX_NGRAMS
from keyco.learning.index.metadata import RecordValues
from keyco.learning.retrieval.shortlist import Shortlist

_COLUMNS = "has_factors", "product", "cosine", "cosine_gap", "log_share", "root_share"
_LOWEST_LOG = -15


def factors(shortlist: Shortlist) -> Columns:
    """The product and the cosine of the two, and the keyphrase's share of a softmax.

    The softmax is over the record's keyphrases with factors, of product + ln(uses + 1). A record
    that the factors were fitted on gets zeros, since they know its keyphrases.
    """
    batch, latent = shortlist.batch, shortlist.batch.model.factors
    columns = np.zeros((len(_COLUMNS), shortlist.size), np.float32)
    if len(latent.handles):
        handles = batch.model.vocabulary.handle_checksums()[shortlist.keyphrases]
        rows, known = find(latent.handles, handles)
        known &= (batch.among_fitted(latent.fitted) < 0).take(shortlist.records[: len(known)])
        items = known.nonzero()[0]
        columns[:, items] = _of_items(shortlist, items, latent.of_keyphrases.take(rows[known], 0))
    return dict(zip(_COLUMNS, columns, strict=True))


def _of_items(shortlist: Shortlist, items: Ints, item_factors: Floats) -> tuple[Floats, ...]:
    """Return `_COLUMNS` for these items."""
    records, of_records = shortlist.records.take(items), _record_factors(shortlist)
    of_items = item_factors.astype(np.float32)
    products = _products(of_records.take(records, axis=0), of_items)
    squares = _products(of_records, of_records).take(records) * _products(of_items, of_items)
    cosines = products / np.sqrt(squares + 1e-9)
    gaps = cosines + 1 - maxima(records, cosines + 1, len(of_records)).take(records)
    odds = np.exp(products.clip(-50, 50), dtype=float) * (shortlist.uses.take(items) + 1)
    shares = odds / sums(records, odds, 0).take(records)
    log_shares = np.maximum(np.log(shares), _LOWEST_LOG)
    return np.ones(len(items)), products, cosines, gaps, log_shares, np.sqrt(shares)


def _record_factors(shortlist: Shortlist) -> Floats:
    model, analysis = shortlist.batch.model, shortlist.batch.analysis
    texts, keys, weights, _ = shortlist.retrieval.similar.vectors
    shared = shortlist.retrieval.metadata
    kept = places_within(texts) < MAX_NGRAMS
    cues = cues_of(
        Cues(texts[kept], keys[kept], weights[kept]),
        (analysis.texts[analysis.in_title], analysis.stems[analysis.in_title]),
        RecordValues(shared.records, shared.values),
        model.idf_table,
    )
    return model.factors.of_records(cues, len(analysis))


def _products(one: Floats, other: Floats) -> Floats:
    products: Floats = np.einsum("ij,ij->i", one, other)
    return products
