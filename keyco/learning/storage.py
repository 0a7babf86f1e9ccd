"""Models and trainings on disk, as NumPy arrays with checksums. Nothing is pickled."""

import hashlib
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
import Stemmer
from numpy.lib.format import read_array

from keyco.arrays import Entries
from keyco.errors import KeycoError
from keyco.learning.features import feature_names
from keyco.learning.index.classifiers import Classifiers
from keyco.learning.index.factors import LatentFactors
from keyco.learning.index.idf import IdfTable
from keyco.learning.model import DomainModel
from keyco.learning.ranker.network import Ranker, bundled_ranker
from keyco.tables import ArrayState
from keyco.text.analysis import ANALYSIS_VERSION
from keyco.text.languages import LANGUAGES
from keyco.text.resources import stop_words

# A training of release 1 states neither its features nor its text analysis, and has other names
# for the arrays of its idf table.
_RELEASE_1_ARRAYS = {
    "weights.keys": "idf_table.keys",
    "weights.holders": "idf_table.df",
    "weights.records": "idf_table.records",
}
_TRAINED = "idf_table", "ranker", "classifiers", "factors"


class TrainedParameters(NamedTuple):
    """What training fixes, and adding a record leaves alone."""

    idf_table: IdfTable
    ranker: Ranker
    classifiers: Classifiers
    factors: LatentFactors
    outdated: bool
    """It was trained on other features, or on another text analysis, than this code's."""

    def empty_model(self, language: str) -> DomainModel:
        """Return a model with these parameters, and no keyphrase or record yet."""
        return DomainModel(language, self.idf_table, self.ranker, self.classifiers, self.factors)


def save(state: ArrayState, file: IO[bytes]) -> None:
    np.savez(file, allow_pickle=False, **dict(state.arrays()))


def load(state: ArrayState, file: IO[bytes]) -> None:
    """Fill a new object from what `save` wrote."""
    with arrays_of(file) as arrays:
        state.restore(arrays)


def save_ranker(ranker: Ranker, file: IO[bytes]) -> None:
    """Write a ranker that can be bundled."""
    _save_versioned(ranker.arrays(), file)


def save_training(model: DomainModel, file: IO[bytes]) -> None:
    _save_versioned(chain(*(getattr(model, name).arrays(f"{name}.") for name in _TRAINED)), file)


def read_training(file: IO[bytes]) -> TrainedParameters:
    """Return what `save_training` wrote, as far as this code can use it.

    A ranker that was fitted on other features gives way to the bundled one. An idf table always
    serves: an n-gram that the text analysis now hashes differently counts as unseen.
    """
    present_features = feature_names()
    with arrays_of(file) as stored:
        arrays = {_RELEASE_1_ARRAYS.get(name, name): array for name, array in stored.items()}
        same_features = tuple(arrays.get("feature_names", ())) == present_features
        outdated = not same_features or arrays["analysis_version"] != ANALYSIS_VERSION
        trained = TrainedParameters(
            IdfTable(), bundled_ranker(), Classifiers(), LatentFactors(), bool(outdated)
        )
        for name in _TRAINED if same_features else ["idf_table"]:
            getattr(trained, name).restore(arrays, f"{name}.")
    return trained


@cache
def code_fingerprint() -> str:
    """Return a fingerprint of the code and data that a saved model's arrays depend on."""
    library = Path(__file__).parents[1]
    digest = hashlib.blake2b(digest_size=6)
    for pattern in (
        "*.py",
        "plain/*.py",
        "text/*.py",
        "text/data/section_*",
        "text/data/*.homographs",
        "graphs/*.py",
        "learning/**/*.py",
        "learning/**/*.npz",
    ):
        for path in sorted(library.glob(pattern)):
            digest.update(path.read_bytes())
    words = (f"{code}:{word}" for code in LANGUAGES for word in sorted(stop_words(code)))
    digest.update(" ".join([Stemmer.version(), *words]).encode())
    return digest.hexdigest()


def _save_versioned(arrays: Iterable[tuple[str, Entries]], file: IO[bytes]) -> None:
    np.savez(
        file,
        allow_pickle=False,
        feature_names=np.array(feature_names()),
        analysis_version=np.array(ANALYSIS_VERSION),
        **dict(arrays),
    )


@contextmanager
def arrays_of(file: IO[bytes]) -> Iterator[Mapping[str, Entries]]:
    """Give the file's arrays by name. One that the block misses counts as damage too."""
    try:
        with zipfile.ZipFile(file) as archive:
            yield {name.removesuffix(".npy"): _read(archive, name) for name in archive.namelist()}
    except Exception as error:  # Damage shows as any of a dozen errors of zipfile and NumPy.
        raise KeycoError(f"the saved model is damaged: {error}") from error


def _read(archive: zipfile.ZipFile, name: str) -> Entries:
    with archive.open(name) as member:
        array = read_array(member, allow_pickle=False)
        # The checksum is only compared at the end, which a damaged header may stop short of.
        if member.read(1):
            raise ValueError(f"{name} is longer than its header says")
    return array
