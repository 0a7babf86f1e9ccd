"""Records' texts, analysed once for every method.

Texts of one language are laid end to end, with a break after each, so that one array operation
serves them all. Each gets what it would get alone.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from keyco.arrays import Entries, Flags, Ints, expand_ranges, find, firsts, keyed, segment_ids
from keyco.keyphrases import tidy
from keyco.plain import plain_form
from keyco.records import Record
from keyco.suggestions import Span
from keyco.text.boilerplate import boilerplate
from keyco.text.identification import record_language
from keyco.text.tagging import Tag, tagger_for
from keyco.text.terms import LetterCase, lexicon, phrase_hashes, without_stop_words
from keyco.text.tokens import BREAK, number_sentences, tokenize, tokenize_with_offsets

ANALYSIS_VERSION = 4
"""Raise it when a text gets other terms, tags or n-grams: stored trainings are then redone."""

MAX_CANDIDATE_TOKENS = 12
MAX_PHRASE_TERMS = 8
MAX_WORD_LENGTH = 80

_CHARACTERS_AT_ONCE = 200_000
_FORMULA = "="
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n(?![ \t]*[a-z])")
_BREAKS = re.compile(r"\0[\s\0]*")


class Runs(NamedTuple):
    """Runs of consecutive terms."""

    starts: Ints
    lengths: Ints

    def where(self, kept: Flags | Ints) -> "Runs":
        return Runs(self.starts[kept], self.lengths[kept])


@dataclass(frozen=True, eq=False)
class ContentTerms:
    """The content words and the punctuation of some texts; stop words are left out."""

    language: str
    terms: Entries
    bounds: Ints
    """Each text's first term, and then the number of terms."""
    title_lengths: Ints

    def __len__(self) -> int:
        """Return the number of texts."""
        return len(self.title_lengths)

    @cached_property
    def lengths(self) -> Ints:
        lengths: Ints = self.bounds[1:] - self.bounds[:-1]
        return lengths

    @cached_property
    def texts(self) -> Ints:
        """The text that each term is in."""
        return segment_ids(self.lengths)

    @cached_property
    def places(self) -> Ints:
        """Each term's position in its text."""
        return np.arange(len(self.terms)) - self.bounds.take(self.texts)

    @cached_property
    def in_title(self) -> Flags:
        return self.places < self.title_lengths.take(self.texts)

    @cached_property
    def stems(self) -> Ints:
        """The low 32 bits of each term's stem, which is 0 for punctuation."""
        return self.terms["stem"].astype(np.uint32)

    @cached_property
    def windows(self) -> Runs:
        """Every run that no punctuation parts, up to the length of a long label."""
        positions, stops = np.arange(len(self.terms)), (self.stems == 0).nonzero()[0]
        room = np.minimum(stops[stops.searchsorted(positions)] - positions, MAX_PHRASE_TERMS)
        return Runs(*expand_ranges(np.ones(len(room), np.intp), room))

    @cached_property
    def window_hashes(self) -> Ints:
        return phrase_hashes(self.terms["stem"], *self.windows)


@dataclass(frozen=True, eq=False)
class Analysis(ContentTerms):
    """The terms with their tokens. From `tokens` to `tags`, arrays have an entry for each token."""

    text: str
    """The texts, each with one more character after it."""
    text_starts: list[int]
    tokens: list[str]
    starts: Ints
    ends: Ints
    sentences: Ints
    tags: Ints
    term_tokens: Ints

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
        stems = keyed(self.texts, self.stems)
        also_small = find(np.sort(stems[small]), stems)[1]
        is_name = (self.tags.take(tokens) == Tag.PROPER_NOUN) & (terms["letters"] > 3)
        is_name &= (terms["case"] == LetterCase.CAPITALISED) & ~firsts(self.sentences).take(tokens)
        acronyms: Flags = (upper & ~(in_capitals & also_small)) | (is_name & ~self.in_title)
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

    def spans(self, runs: Runs) -> list[Span]:
        """Return where the runs stand in `text`."""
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


def batches_by_language(
    records: Sequence[Record], domain_language: str, size: int
) -> Iterator[tuple[str, list[int]]]:
    """Yield a language, and the positions of up to `size` records to analyse together in it."""
    languages = [record_language(record, domain_language) for record in records]
    for language in dict.fromkeys(languages):
        batch: list[int] = []
        characters = 0
        for at in (at for at, each in enumerate(languages) if each == language):
            if len(batch) == size or characters > _CHARACTERS_AT_ONCE:
                yield language, batch
                batch, characters = [], 0
            batch.append(at)
            characters += len(records[at].title) + len(records[at].abstract)
        yield language, batch


def analyse(records: Sequence[Record], language: str) -> Analysis:
    texts = [record.text + BREAK for record in records]
    text_starts = [0, *accumulate(map(len, texts))]
    readable = "".join(_readable(record) + BREAK for record in records)
    tokens, starts, ends = tokenize_with_offsets(readable, language)
    token_bounds = starts.searchsorted(text_starts).tolist()
    content, term_tokens = _content(tokens, token_bounds, language)
    tagger, separators = tagger_for(language), [end - 1 for end in token_bounds[1:]]
    tags = tagger.tag(tokens, separators) if tagger else np.full(len(tokens), Tag.NOUN)
    tags[term_tokens[content.terms["stem"] == 0]] = Tag.PUNCTUATION
    return Analysis(
        **vars(content),
        text="".join(texts),
        text_starts=text_starts,
        tokens=tokens,
        starts=starts,
        ends=ends,
        sentences=number_sentences(tokens, language),
        tags=tags,
        term_tokens=term_tokens,
    )


def content_terms(records: Sequence[Record], language: str) -> ContentTerms:
    """Return what an analysis has of their terms, which needs no tagging."""
    return terms_of_texts(list(map(_readable, records)), language)


def terms_of_texts(texts: Sequence[str], language: str) -> ContentTerms:
    """Whatever comes before a text's first break counts as its title."""
    tokens = [tokenize(text + BREAK, language) for text in texts]
    return _content([*chain(*tokens)], [0, *accumulate(map(len, tokens))], language)[0]


def _content(
    tokens: list[str], token_bounds: list[int], language: str
) -> tuple[ContentTerms, Ints]:
    """Return the terms of the texts between these tokens, and each term's token."""
    every = lexicon(language).terms(tokens)
    terms, kept = without_stop_words(every)
    term_tokens = (every["opens"].cumsum(dtype=np.intp) - 1)[kept]
    bounds = term_tokens.searchsorted(token_bounds)
    title_ends = term_tokens.searchsorted([tokens.index(BREAK, at) for at in token_bounds[:-1]])
    return ContentTerms(language, terms, bounds, title_ends - bounds[:-1]), term_tokens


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
