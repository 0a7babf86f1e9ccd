"""Imports of records and vocabularies: read everything, work out the changes, then write them."""

from indexer.services.transfer.importing.records import import_records
from indexer.services.transfer.importing.undoing import undo_import
from indexer.services.transfer.importing.vocabulary import import_vocabulary

__all__ = ["import_records", "import_vocabulary", "undo_import"]
