"""What everyone sees of a keyphrase, derived from the vocabulary's three layers.

`loading` reads the layers of the keyphrases that bear on each other, `keyphrases.derive` is the
pure function, and `storing` writes what differs.
"""
