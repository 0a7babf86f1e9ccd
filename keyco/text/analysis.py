"""One record's text, analysed once for every method."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from keyco.arrays import Entries, Flags, Ints, expand_ranges, find, firsts
from keyco.keyphrases import tidy
from keyco.plain import plain_form
from keyco.records import Record
from keyco.suggestions import Span
from keyco.text.boilerplate import boilerplate
from keyco.text.tagging import Tag, tagger_for
from keyco.text.terms import LetterCase, lexicon, phrase_hashes, without_stop_words
from keyco.text.tokens import BREAK, number_sentences, tokenize, tokenize_with_offsets

ANALYSIS_VERSION = 4
"""Raise it when a text gets other terms, tags or n-grams: stored trainings are then redone."""

MAX_CANDIDATE_TOKENS = 12
MAX_PHRASE_TERMS = 8
MAX_WORD_LENGTH = 80

_AT_ONCE = 16
"""The arrays of more texts than this would not fit in the processor's cache."""
_FORMULA = "="
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n(?![ \t]*[a-z])")
_BREAKS = re.compile(r"\0[\s\0]*")

T = TypeVar("T")


class Runs(NamedTuple):
    """Runs of consecutive terms."""

    starts: Ints
    lengths: Ints

    def where(self, kept: Flags | Ints) -> "Runs":
        return Runs(self.starts[kept], self.lengths[kept])


@dataclass(frozen=True, eq=False)
class Analysis:
    """Arrays with an entry for each token, then arrays with an entry for each term."""

    text: str
    language: str
    tokens: list[str]
    starts: Ints
    ends: Ints
    sentences: Ints
    tags: Ints
    terms: Entries
    """Content words and punctuation; stop words are left out."""
    term_tokens: Ints
    title_terms: int

    @property
    def is_tagged(self) -> bool:
        """Without a tagger every word counts as a noun, and nothing can be extracted."""
        return tagger_for(self.language) is not None

    @cached_property
    def nominal(self) -> Flags:
        """Which tokens are nouns or adjectives, and no stop words."""
        nominal = np.zeros(len(self.tokens), np.bool_)
        nominal[self.term_tokens] = self.is_tagged
        return nominal & (self.tags <= Tag.ADJECTIVE) & (self.ends - self.starts <= MAX_WORD_LENGTH)

    @cached_property
    def acronyms(self) -> Flags:
        """Which terms are written as an acronym may be: `UNESCO`, or `Unesco` within a sentence.

        In a sentence that is all capitals, they say nothing of a word that is also written small.
        """
        terms, tokens = self.terms, self.term_tokens
        upper, sentences = terms["case"] == LetterCase.UPPER, self.sentences.take(tokens)
        small = (terms["case"] <= LetterCase.CAPITALISED) & (terms["letters"] > 1)
        in_capitals = ~find(sentences[small], sentences)[1]
        also_small = find(np.sort(terms["stem"][small]), terms["stem"])[1]
        is_name = (self.tags.take(tokens) == Tag.PROPER_NOUN) & (terms["letters"] > 3)
        is_name &= (terms["case"] == LetterCase.CAPITALISED) & ~firsts(self.sentences).take(tokens)
        is_name[: self.title_terms] = False
        acronyms: Flags = (upper & ~(in_capitals & also_small)) | is_name
        return acronyms

    @cached_property
    def candidates(self) -> Runs:
        """The longest runs of nouns and adjectives."""
        nominal = np.concatenate([[False], self.nominal, [False]])
        edges = (nominal[1:] != nominal[:-1]).nonzero()[0]
        openings, afters = edges[::2], edges[1::2]
        # Anything longer is a list without punctuation, not a phrase.
        afters = np.minimum(afters, openings + MAX_CANDIDATE_TOKENS)
        starts = self.term_tokens.searchsorted(openings)
        return Runs(starts, self.term_tokens.searchsorted(afters) - starts)

    @cached_property
    def windows(self) -> Runs:
        return windows_of(self.terms)

    @cached_property
    def window_hashes(self) -> Ints:
        return phrase_hashes(self.terms["stem"], *self.windows)

    def spans(self, runs: Runs) -> list[Span]:
        """Return where the runs stand in the text."""
        starts = self.starts[self.term_tokens[runs.starts]]
        ends = self.ends[self.term_tokens[runs.starts + runs.lengths - 1]]
        return list(zip(starts.tolist(), ends.tolist(), strict=True))

    def label(self, span: Span) -> str:
        return tidy(self.text[span[0] : span[1]])

    def sentence_at(self, offset: int) -> Span:
        """Return the span of the sentence that holds a token's offset."""
        sentence = self.sentences[self.starts.searchsorted(offset, "right") - 1]
        first, after = self.sentences.searchsorted([sentence, sentence + 1])
        last = after - 1 - (self.tokens[after - 1] == BREAK)
        return int(self.starts[first]), int(self.ends[last])


def windows_of(terms: Entries) -> Runs:
    """Return every run that no punctuation parts, up to the length of a long label."""
    positions = np.arange(len(terms))
    stops = np.append((terms["stem"] == 0).nonzero()[0], len(positions))
    room = np.minimum(stops[stops.searchsorted(positions)] - positions, MAX_PHRASE_TERMS)
    return Runs(*expand_ranges(np.ones(len(room), np.intp), room))


def analyse(record: Record, language: str) -> Analysis:
    return analyse_all([record], [language])[0]


def analyse_all(records: Sequence[Record], languages: Sequence[str]) -> list[Analysis]:
    """Analyse each record in its language. Together they cost less, with the same results."""
    return _by_language(_analyses, records, languages)


def content_terms(record: Record, language: str) -> tuple[Entries, int]:
    return content_terms_of_all([record], [language])[0]


def content_terms_of_all(
    records: Sequence[Record], languages: Sequence[str]
) -> list[tuple[Entries, int]]:
    """Return each analysis's `terms` and `title_terms` alone, which need no tagging."""
    return _by_language(_content_terms, records, languages)


def _by_language(
    step: Callable[[list[Record], str], Iterable[T]],
    records: Sequence[Record],
    languages: Sequence[str],
) -> list[T]:
    """Take the step for up to `_AT_ONCE` records of one language at a time."""
    results: dict[int, T] = {}
    for language in dict.fromkeys(languages):
        positions = [at for at, each in enumerate(languages) if each == language]
        for start in range(0, len(positions), _AT_ONCE):
            some = positions[start : start + _AT_ONCE]
            results.update(zip(some, step([records[at] for at in some], language), strict=True))
    return [results[at] for at in range(len(records))]


class _JoinedTexts:
    """The tokens and terms of several texts, laid end to end with a break after each text."""

    def __init__(self, texts: Iterable[list[str]], language: str) -> None:
        self.tokens: list[str] = []
        self.bounds: list[tuple[int, int, int]] = []
        """For each text, its first token, the break after its title, and the break after it."""
        for tokens in texts:
            first = len(self.tokens)
            self.bounds.append((first, first + tokens.index(BREAK), first + len(tokens)))
            self.tokens += tokens
            self.tokens.append(BREAK)
        terms = lexicon(language).terms(self.tokens)
        self.terms, kept = without_stop_words(terms)
        self.term_tokens = (terms["opens"].cumsum(dtype=np.intp) - 1)[kept]
        self.term_bounds: list[list[int]] = self.term_tokens.searchsorted(self.bounds).tolist()


def _content_terms(records: list[Record], language: str) -> Iterator[tuple[Entries, int]]:
    joined = _JoinedTexts((tokenize(_readable(each), language) for each in records), language)
    for first, title_end, end in joined.term_bounds:
        yield joined.terms[first:end], title_end - first


def _analyses(records: list[Record], language: str) -> Iterator[Analysis]:
    texts = [tokenize_with_offsets(_readable(record), language) for record in records]
    joined = _JoinedTexts((tokens for tokens, _, _ in texts), language)
    sentences = number_sentences(joined.tokens, language)
    if tagger := tagger_for(language):
        tags = tagger.tag(joined.tokens, [end for _, _, end in joined.bounds])
    else:
        tags = np.full(len(joined.tokens), Tag.NOUN)
    tags[joined.term_tokens[joined.terms["stem"] == 0]] = Tag.PUNCTUATION
    for at, (tokens, starts, ends) in enumerate(texts):
        first, _, end = joined.bounds[at]
        first_term, title_end, term_end = joined.term_bounds[at]
        yield Analysis(
            text=records[at].text,
            language=language,
            tokens=tokens,
            starts=starts,
            ends=ends,
            sentences=sentences[first:end] - sentences[first],
            tags=tags[first:end],
            terms=joined.terms[first_term:term_end],
            term_tokens=joined.term_tokens[first_term:term_end] - first,
            title_terms=title_end - first_term,
        )


def _readable(record: Record) -> str:
    """Return `record.text` with what names no subject blanked out, and no character moved.

    A formula becomes a punctuation mark. Boilerplate and a paragraph's end become a break.
    """
    title, abstract = plain_form(record.title), plain_form(record.abstract)
    head = _blanked(title.text, title.formulas, _FORMULA).replace(BREAK, " ")
    body = _blanked(abstract.text, abstract.formulas, _FORMULA)
    blank_lines = [match.span() for match in _BLANK_LINE.finditer(body)]
    body = _blanked(body, [*boilerplate(title.text, abstract.text), *blank_lines], BREAK)
    return head + _BREAKS.sub(lambda run: BREAK.ljust(len(run[0])), BREAK + body)


def _blanked(text: str, spans: list[Span], mark: str) -> str:
    """Replace each span by the mark and as many spaces as keep its length."""
    pieces, done = [], 0
    for start, end in sorted(spans):
        if end > (start := max(start, done)):
            pieces += [text[done:start], mark.ljust(end - start)]
            done = end
    return "".join([*pieces, text[done:]])
