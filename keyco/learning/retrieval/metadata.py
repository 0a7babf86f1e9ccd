"""What the indexed records that share an author, a source or a class with a record carry."""

from functools import cached_property

import numpy as np

from keyco.arrays import Flags, Floats, Ints, find, grouped, sums
from keyco.learning.index.metadata import Field, fields_of, value_keys, values_of
from keyco.learning.query import Query

SMOOTHING = 2
"""Added to the number of records that have a value, in every share of them."""
_MOST_RECORDS = 1_000
"""A value that more records have says too little to retrieve keyphrases by."""
_SPECIFIC = np.isin(list(Field), [Field.AUTHOR, Field.SOURCE, Field.PUBLISHER, Field.CLASS])


class SharedMetadata:
    """The counts of a record's values, without the record that the query leaves out."""

    def __init__(self, query: Query) -> None:
        self._query, self._counts = query, query.model.metadata
        self.named = {each.key: each for each in values_of(query.record.metadata, query.language)}
        self.values = value_keys(self.named.values())
        self.fields = fields_of(self.values)
        self.is_specific = _SPECIFIC.take(self.fields)
        """Which values are authors, sources, publishers, class codes or keywords."""

    @cached_property
    def records(self) -> Ints:
        """How many indexed records have each value."""
        return self._counts.records_with(self.values) - self._left_out

    def carrying(self, keyphrases: Ints) -> Ints:
        """Return how many of those carry each keyphrase; shape (values, keyphrases)."""
        own = find(self._query.left_out_keyphrases, keyphrases)[1]
        both = self._counts.records_with_both(self.values, keyphrases)
        return both - (self._left_out[:, None] & own)

    def retrieved(self) -> tuple[Ints, Floats]:
        """Return keyphrases, and for each the sum over the values of the share that carry it."""
        telling = (self.is_specific & (self.records <= _MOST_RECORDS)).nonzero()[0]
        positions, keyphrases, counts = self._counts.keyphrases_with(self.values.take(telling))
        weights = 1 / (self.records.take(telling) + SMOOTHING)
        found, keyphrase = grouped(keyphrases)
        shares = sums(keyphrase, counts * weights.take(positions), len(found))
        own = find(self._query.left_out_keyphrases, found)[1]
        return found, (shares - own * (weights @ self._left_out.take(telling))).round(9)

    @cached_property
    def _left_out(self) -> Flags:
        """Which of the values the record that is left out has."""
        _, own = self._query.model.records.values.gather(self._query.left_out)
        return find(own, self.values)[1]
