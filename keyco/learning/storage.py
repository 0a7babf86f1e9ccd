"""Models on disk, as NumPy arrays with checksums. Nothing is pickled."""

import hashlib
import zipfile
from functools import cache
from pathlib import Path
from typing import IO

import numpy as np
import Stemmer
from numpy.lib.format import read_array

from keyco.arrays import Entries
from keyco.errors import KeycoError
from keyco.learning.ranker import Ranker, bundled_ranker
from keyco.learning.weights import Weights
from keyco.tables import Stored
from keyco.text.resources import stop_words


class Training(Stored):
    """What training fixes, and adding a record leaves alone."""

    STATE = ("weights", "ranker")

    def __init__(self, weights: Weights | None = None, ranker: Ranker | None = None) -> None:
        self.weights, self.ranker = weights or Weights(), ranker or Ranker()


def save(stored: Stored, file: IO[bytes]) -> None:
    np.savez(file, allow_pickle=False, **dict(stored.arrays()))


def load(stored: Stored, file: IO[bytes]) -> None:
    """Fill a new object from what `save` wrote."""
    try:
        with zipfile.ZipFile(file) as archive:
            arrays = {
                name.removesuffix(".npy"): _read(archive, name) for name in archive.namelist()
            }
        stored.restore(arrays)
    except Exception as error:  # Damage shows as any of a dozen errors of zipfile and NumPy.
        raise KeycoError(f"the saved model is damaged: {error}") from error


def _read(archive: zipfile.ZipFile, name: str) -> Entries:
    with archive.open(name) as member:
        array = read_array(member, allow_pickle=False)
        # The checksum is only compared at the end, which a damaged header may stop short of.
        if member.read(1):
            raise ValueError(f"{name} is longer than its header says")
    return array


def read_training(file: IO[bytes]) -> Training:
    """Return a saved training. A ranker fitted on an earlier release's evidence is replaced."""
    training, bundled = Training(), bundled_ranker()
    load(training, file)
    return (
        training if training.ranker.descends_from(bundled) else Training(training.weights, bundled)
    )


@cache
def edition(language: str) -> str:
    """Return a fingerprint of the code and data that a saved model's arrays depend on."""
    library = Path(__file__).parents[1]
    digest = hashlib.blake2b(digest_size=6)
    for pattern in (
        "*.py",
        "text/*.py",
        "text/data/*.homographs",
        "graphs/*.py",
        "learning/*.py",
        "learning/*.npz",
    ):
        for path in sorted(library.glob(pattern)):
            digest.update(path.read_bytes())
    digest.update(" ".join([Stemmer.version(), *sorted(stop_words(language))]).encode())
    return digest.hexdigest()
