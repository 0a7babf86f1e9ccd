"""Features from a record's metadata and language. A field that it lacks gives zeros."""

import numpy as np

from keyco.arrays import Columns, Entries, find, firsts, maxima, sums
from keyco.learning.index.metadata import Field
from keyco.learning.retrieval.metadata import SMOOTHING
from keyco.learning.retrieval.shortlist import Shortlist

_MEASURES = "best_share", "total_share", "mutual_share", "carrying", "lift", "records"
_COLUMNS = [f"{field.name.lower()}_{measure}" for field in Field for measure in _MEASURES]
_VOTING = Field.AUTHOR, Field.SOURCE, Field.PUBLISHER, Field.YEAR, Field.CLASS


def metadata(shortlist: Shortlist) -> Columns:
    """For each field, over its values: n records have the value, and c of them carry the item.

    `best_share` is √max c/(n + 2), and `total_share` the root of their sum. `mutual_share` is
    √Σ c/(n + 2)·c/(uses + 2). `carrying` is ln(1 + max c), and `records` ln(1 + max n). `lift` is
    the mean of ln((c + ½) / (e + ½)), where e is the c that chance would give.
    """
    shared, count = shortlist.retrieval.metadata, len(shortlist.keyphrases)
    carrying = shared.carrying(shortlist.keyphrases).astype(np.float32)
    records, uses = shared.records[:, None].astype(np.float32), shortlist.uses[:count]
    shares = carrying / (records + SMOOTHING)
    expected = records * uses / max(shortlist.query.records, 1)
    starts = firsts(shared.fields).nonzero()[0]

    def total(by_value: Entries) -> Entries:
        return np.add.reduceat(by_value, starts)

    def largest(by_value: Entries) -> Entries:
        return np.maximum.reduceat(by_value, starts)

    columns = np.zeros((len(Field), len(_MEASURES), shortlist.size), np.float32)
    fields = shared.fields.take(starts)
    columns[fields, :-1, :count] = np.stack(
        [
            np.sqrt(largest(shares)),
            np.sqrt(total(shares)),
            np.sqrt(total(shares * carrying) / (uses + SMOOTHING)),
            np.log1p(largest(carrying)),
            total(np.log((carrying + 0.5) / (expected + 0.5))) / total(np.ones_like(records)),
        ],
        axis=1,
    )
    columns[fields, -1] = np.log1p(largest(records))
    return dict(zip(_COLUMNS, columns.reshape(len(_COLUMNS), -1), strict=True))


def metadata_votes(shortlist: Shortlist) -> Columns:
    """The nearest records that share metadata with this one, such as a book's earlier edition.

    For each field: the best cosine of a voter that shares a value. `vote_share` weighs each
    neighbour by its squared cosine, times the squared sum of ln(records / n) over shared values.
    """
    query, size = shortlist.query, shortlist.size
    shared, near = shortlist.retrieval.metadata, shortlist.retrieval.neighbours
    neighbours, values = query.model.records.values.gather(near.rows)
    positions, found = find(shared.values, values)
    neighbours, positions = neighbours[found], positions[found]
    items = shortlist.positions.take(near.votes)

    cosines = np.zeros((len(Field), len(near.rows)))
    cosines[shared.fields.take(positions), neighbours] = near.cosines.take(neighbours)
    cells = np.arange(len(_VOTING))[:, None] * (size + 1) + items
    votes = cosines.take(_VOTING, axis=0).take(near.voters, axis=1)
    best = maxima(cells.ravel(), votes.ravel(), len(_VOTING) * (size + 1)).reshape(-1, size + 1)

    rarity = np.log(query.records / shared.records.take(positions))
    rarity *= shared.fields.take(positions) != Field.LANGUAGE
    weights = (near.cosines * sums(neighbours, rarity, len(near.rows))) ** 2
    weighted = sums(items, weights.take(near.voters), size + 1)[:size]
    return {
        **{f"same_{f.name.lower()}": row[:size] for f, row in zip(_VOTING, best, strict=True)},
        "vote_share": np.sqrt(weighted / (weights.sum() + 1)),
    }


def descriptions(shortlist: Shortlist) -> Columns:
    """How much of each item's wording the keywords, class captions and translated titles hold.

    `stems` and `prefixes` are shares of its words. `whole` says that they hold one of its labels.
    """
    retrieval, size = shortlist.retrieval, shortlist.size
    items, words = shortlist.words
    lengths = np.maximum(shortlist.lengths, 1)
    terms = retrieval.descriptions.terms

    def share(field: str) -> Entries:
        return sums(items, find(np.sort(terms[field]), words[field])[1], size) / lengths

    whole = np.zeros(size + 1, np.bool_)
    whole[shortlist.positions.take(retrieval.descriptions.keyphrases)] = True
    return {"stems": share("stem"), "prefixes": share("prefix"), "whole": whole[:size]}


def language(shortlist: Shortlist) -> Columns:
    """Mark the items whose wording crosses languages, in a record that is not in the domain's.

    A keyphrase does where it has no label in the record's language. A phrase always does.
    """
    query = shortlist.query
    is_phrase = np.arange(shortlist.size) >= len(shortlist.keyphrases)
    return {
        "untranslated": shortlist.padded(query.labels.is_untranslated(shortlist.keyphrases)),
        "foreign_phrase": is_phrase & (query.language != query.model.language),
    }
