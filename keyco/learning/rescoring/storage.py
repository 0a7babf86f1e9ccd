"""What training fixes of an encoder's part, as NumPy arrays. Nothing is pickled."""

from pathlib import Path
from typing import IO

import numpy as np

from keyco.learning.embeddings import Semantics, Whitening
from keyco.learning.ranker.network import Network
from keyco.learning.storage import arrays_of

BUNDLED = Path(__file__).with_name("bundled.npz")
RESCORER_VERSION = 1
"""Raise it when the features change: a stored rescorer then gives way to the bundled one."""


def bundled_rescorer() -> Network:
    """Return the rescorer of new and small domains, from which every other starts."""
    rescorer = Network()
    with np.load(BUNDLED) as arrays:
        rescorer.restore(arrays)
    return rescorer


def save_rescoring(semantics: Semantics, file: IO[bytes]) -> None:
    arrays = [*semantics.labels.whitening.arrays("whitening."), *semantics.rescorer.arrays()]
    np.savez(file, allow_pickle=False, version=np.array(RESCORER_VERSION), **dict(arrays))


def read_rescoring(file: IO[bytes]) -> tuple[Whitening, Network]:
    whitening, rescorer = Whitening(), bundled_rescorer()
    with arrays_of(file) as arrays:
        whitening.restore(arrays, "whitening.")
        if arrays["version"] == RESCORER_VERSION:
            rescorer.restore(arrays)
    return whitening, rescorer
