"""Reading what is typed into a search box."""

import re

from keyco.keyphrases import fold

QUOTATION_MARKS = '"“”„«»'
PUNCTUATION = ",;:.?!"
MAX_TERMS = 30

_TERM = re.compile(
    rf"[{QUOTATION_MARKS}]([^{QUOTATION_MARKS}]*)[{QUOTATION_MARKS}]"
    r"|(?<!\S)'(.+?)'(?!\S)"
    rf"|([^\s{QUOTATION_MARKS}]+)"
)


def search_terms(text: str) -> list[str]:
    """Return the words, and each phrase in quotation marks, without case or accents."""
    terms = (
        (phrase or quoted).strip() or word.strip(PUNCTUATION)
        for phrase, quoted, word in _TERM.findall(fold(text))
    )
    return [term for term in terms if term][:MAX_TERMS]


def bare(text: str) -> str:
    """Return the text without the quotation marks around it, and the punctuation around those."""
    return text.strip(f"{PUNCTUATION} ").strip(f"{QUOTATION_MARKS} ")


def exact_forms(text: str) -> list[str]:
    """Return the folded labels that the text names in full, with or without its quotation marks."""
    return [fold(text), " ".join(search_terms(text))]
