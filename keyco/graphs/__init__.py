"""Topics, the domain graph, the unified graph of both, and the walks over them."""
