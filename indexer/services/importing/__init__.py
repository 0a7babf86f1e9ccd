"""Imports of records and vocabularies: read everything, work out the changes, then write them."""

from indexer.services.importing.records import import_records
from indexer.services.importing.vocabulary import import_vocabulary

__all__ = ["import_records", "import_vocabulary"]
