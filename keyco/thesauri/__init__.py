"""What a thesaurus says, kept as RDF statements, and what those mean in one language."""
