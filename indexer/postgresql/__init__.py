"""Django's PostgreSQL backend, with plans that do not need fresh statistics."""
