"""Long work, done in the background by workers."""
