"""Django's SQLite backend, with a private file and writers that wait in line."""
