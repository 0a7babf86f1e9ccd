"""The database's plumbing: bulk writes, locks, the change log, migrations and backups."""
