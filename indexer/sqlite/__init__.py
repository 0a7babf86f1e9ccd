"""Django's SQLite backend: private, fair to writers, and readable on a full disk."""
