"""Where each language's tagger and word lists are found."""

import os
from functools import cache
from pathlib import Path

BUNDLED = Path(__file__).with_name("data")


def resource(language: str, kind: str) -> Path | None:
    """Return the user's file from the folder `KEYCO_TAGGERS`, else the bundled one, if any."""
    folders = filter(None, [os.environ.get("KEYCO_TAGGERS"), BUNDLED])
    paths = (Path(folder, f"{language}.{kind}") for folder in folders)
    return next(filter(Path.is_file, paths), None)


@cache
def _word_list(language: str, kind: str) -> frozenset[str]:
    path = resource(language, kind)
    return frozenset(path.read_text("utf-8").split() if path else ())


def stop_words(language: str) -> frozenset[str]:
    """Return the closed-class words, case-folded."""
    return _word_list(language, "stopwords")


def homographs(language: str) -> frozenset[str]:
    """Return the stop words that can be nouns as well: `son`, `IT`, `Waren`."""
    return _word_list(language, "homographs")


def abbreviations(language: str) -> frozenset[str]:
    """Return the words, case-folded, after which a full stop does not end the sentence."""
    return _word_list(language, "abbreviations")
