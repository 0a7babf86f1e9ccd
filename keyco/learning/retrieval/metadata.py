"""What the indexed records that share an author, a source or a class with a record carry."""

import numpy as np

from keyco.arrays import Floats, Ints
from keyco.learning.batch import Batch
from keyco.learning.index.metadata import Field, fields_of, record_values

SMOOTHING = 2
"""Added to the number of records that have a value, in every share of them."""
_MOST_RECORDS = 1_000
"""A value that more records have says too little to retrieve keyphrases by."""
_SPECIFIC = np.isin(list(Field), [Field.AUTHOR, Field.SOURCE, Field.PUBLISHER, Field.CLASS])


class SharedMetadata:
    """Arrays with an entry for each value of each of a batch's records."""

    def __init__(self, batch: Batch) -> None:
        self._counts = batch.model.metadata
        self.records, self.values = record_values(batch.records, batch.language)
        self.fields = fields_of(self.values)
        self.is_specific = _SPECIFIC.take(self.fields)
        """Which are authors, sources, publishers, class codes or keywords."""
        self.counts = self._counts.records_with(self.values)
        """How many indexed records have it."""

    def retrieved(self) -> tuple[Ints, Ints, Floats]:
        """Return records, keyphrases, and shares of a value's indexed records that carry those."""
        telling = (self.is_specific & (self.counts <= _MOST_RECORDS)).nonzero()[0]
        positions, keyphrases, carrying = self._counts.keyphrases_with(self.values.take(telling))
        values = telling.take(positions)
        shares = carrying / (self.counts.take(values) + SMOOTHING)
        return self.records.take(values), keyphrases, shares
