"""Training a tagger, and listing stop words, from a Universal Dependencies treebank."""

import gzip
import tempfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pycrfsuite

from keyco.errors import KeycoError
from keyco.keyphrases import label_key
from keyco.text.tagging import (
    EDGE,
    FOR_NEXT,
    FOR_PREVIOUS,
    OWN,
    Tag,
    Tagger,
    TaggerWeights,
    features_of,
)

_TAGS = {
    "NOUN": Tag.NOUN,
    "PROPN": Tag.PROPER_NOUN,
    "ADJ": Tag.ADJECTIVE,
    "NUM": Tag.NUMBER,
    "VERB": Tag.VERB,
    "AUX": Tag.VERB,
    "ADP": Tag.PREPOSITION,
    "DET": Tag.DETERMINER,
    "CCONJ": Tag.CONJUNCTION,
    "PUNCT": Tag.PUNCTUATION,
}
_CLOSED_CLASSES = {"ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"}
_COLUMNS = 10


class Word(NamedTuple):
    form: str
    universal_tag: str
    tag: Tag


Sentence = list[Word]


def read_treebank(path: Path) -> Iterator[Sentence]:
    """Yield the sentences of a CoNLL-U file, which may be gzipped."""
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig", errors="replace") as file:
            lines = list(enumerate(file, 1))
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise KeycoError(f"{path}: the file is damaged: {error}") from error
    for filled, block in groupby(lines, lambda line: bool(line[1].strip())):
        rows = [_row(path, number, line) for number, line in block if filled and line[0] != "#"]
        if rows:
            yield list(_words(rows))


def _row(path: Path, number: int, line: str) -> list[str]:
    row = line.split("\t")
    if len(row) != _COLUMNS or not row[0][:1].isdigit() or not row[1].strip():
        raise KeycoError(f"{path}, line {number}: not a CoNLL-U line of {_COLUMNS} columns")
    return row


def _words(rows: list[list[str]]) -> Iterator[Word]:
    """Yield words as they are written: a fused one, such as `du`, takes its first part's tag."""
    heads = {row[6] for row in rows}
    fused_form, fused_end = "", ""
    for number, form, _, universal, _, traits, head, relation, *_ in rows:
        if "-" in number:
            fused_form, fused_end = form, number.partition("-")[2]
        elif "." not in number:
            tag = _TAGS.get(universal, Tag.OTHER)
            if universal == "VERB" and ("VerbForm=Part" in traits or "VerbForm=Ger" in traits):
                # `applied` in `applied linguistics` belongs to the phrase, as an adjective does.
                is_bare = relation == "acl" and number not in heads and head != "0"
                tag = Tag.ADJECTIVE if relation == "amod" or is_bare else Tag.PARTICIPLE
            if fused_form or not fused_end:
                yield Word((fused_form or form).replace("’", "'"), universal, tag)
            fused_form, fused_end = "", "" if number == fused_end else fused_end


def train_tagger(sentences: Sequence[Sentence], language: str, folder: Path) -> Tagger:
    """Write the language's tagger and stop words into the folder."""
    if not sentences:
        raise KeycoError("the treebank holds no sentence")
    with fitted_crf(sentences) as crf:
        weights = weights_of(crf)
    folder.mkdir(parents=True, exist_ok=True)
    words = "".join(f"{word}\n" for word in _closed_class_words(sentences))
    (folder / f"{language}.stopwords").write_text(words, "utf-8")
    weights.save(folder / f"{language}.tagger")
    return Tagger(weights)


@contextmanager
def fitted_crf(sentences: Sequence[Sentence]) -> Iterator[pycrfsuite.Tagger]:
    """Give CRFsuite's own model, fitted on the sentences, until the block ends."""
    settings = {"c1": 0.08, "c2": 0.05, "max_iterations": 100}
    trainer = pycrfsuite.Trainer(params=settings, verbose=False)
    for number, sentence in enumerate(sentences):
        forms, tags = [word.form for word in sentence], [f"{word.tag:d}" for word in sentence]
        trainer.append(crf_features(forms), tags)
        # Catalogues hold titles in capitals, which treebanks hardly do.
        if recase := {0: str.upper, 1: str.capitalize}.get(number % 12):
            trainer.append(crf_features([recase(form) for form in forms]), tags)
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(f"{folder}/model")
        crf = pycrfsuite.Tagger()
        with crf.open(f"{folder}/model"):
            yield crf


def weights_of(crf: pycrfsuite.Tagger) -> TaggerWeights:
    fitted = crf.info()
    rows = {name: row for row, name in enumerate(sorted({f for f, _ in fitted.state_features}))}
    states, transitions = np.zeros((len(rows), len(Tag))), np.zeros((len(Tag), len(Tag)))
    for (feature, tag), weight in fitted.state_features.items():
        states[rows[feature], int(tag)] = weight
    for (before, after), weight in fitted.transitions.items():
        transitions[int(before), int(after)] = weight
    return TaggerWeights(list(rows), states, transitions)


def crf_features(forms: list[str]) -> list[list[str]]:
    """Return each token's features, as CRFsuite takes them."""
    by_token = [features_of(form) for form in [EDGE, *forms, EDGE]]
    return [
        [*own[OWN], *before[FOR_NEXT], *after[FOR_PREVIOUS]]
        for before, own, after in zip(by_token, by_token[1:], by_token[2:], strict=False)
    ]


def _closed_class_words(sentences: Iterable[Sentence]) -> list[str]:
    """List the words that are mostly of a closed class, and hardly ever a noun as `or` is."""
    tags: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for word in sentence:
            tags[label_key(word.form)][word.universal_tag] += 1
    return sorted(
        word
        for word, seen in tags.items()
        if word.replace("'", "").isalpha()
        and sum(seen[tag] for tag in _CLOSED_CLASSES) >= max(2, seen.total() / 2)
        and seen["NOUN"] + seen["PROPN"] < seen.total() / 10
    )


def candidate_accuracy(tagger: Tagger, sentences: Iterable[Sentence]) -> float:
    """Return the share of words that it rightly tells as a noun or adjective, or as neither."""
    verdicts = [
        (found <= Tag.ADJECTIVE) == (word.tag <= Tag.ADJECTIVE)
        for sentence in sentences
        for found, word in zip(tagger.tag([w.form for w in sentence]), sentence, strict=True)
    ]
    return float(sum(verdicts) / max(1, len(verdicts)))
