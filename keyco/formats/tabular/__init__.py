"""Tables: what CSV, TSV and Excel share, and the reader of each."""
