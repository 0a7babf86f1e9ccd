"""Keyphrase suggestions for bibliographic records. The names here are the library's interface."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from keyco.errors import KeycoError as KeycoError
    from keyco.evaluation.lambdas import tune as tune
    from keyco.evaluation.scoring import evaluate as evaluate
    from keyco.explanations.reasons import explain as explain
    from keyco.formats import read_records as read_records
    from keyco.formats import read_vocabulary as read_vocabulary
    from keyco.graphs.coranking import Lambdas as Lambdas
    from keyco.keyphrases import Keyphrase as Keyphrase
    from keyco.learning.model import DomainModel as DomainModel
    from keyco.learning.rescoring.rescorer import add_encoder as add_encoder
    from keyco.learning.training import train as train
    from keyco.methods import METHODS as METHODS
    from keyco.methods import Options as Options
    from keyco.methods import suggest as suggest
    from keyco.methods import suggest_all as suggest_all
    from keyco.records import Record as Record
    from keyco.text.encoder import Encoder as Encoder

# Imported on first use, so that a command that only needs `keyco.records` does not load SciPy.
_MODULES = {
    "DomainModel": "learning.model",
    "Encoder": "text.encoder",
    "KeycoError": "errors",
    "Keyphrase": "keyphrases",
    "Lambdas": "graphs.coranking",
    "METHODS": "methods",
    "Options": "methods",
    "Record": "records",
    "add_encoder": "learning.rescoring.rescorer",
    "evaluate": "evaluation.scoring",
    "explain": "explanations.reasons",
    "read_records": "formats",
    "read_vocabulary": "formats",
    "suggest": "methods",
    "suggest_all": "methods",
    "train": "learning.training",
    "tune": "evaluation.lambdas",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'keyco' has no attribute {name!r}")
    return getattr(import_module(f"keyco.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
