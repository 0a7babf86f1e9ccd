"""Long work, done in the background."""

__all__: list[str] = []
