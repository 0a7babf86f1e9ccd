"""Finding the title in a text that came in one piece."""

from keyco.plain import plain, plain_form
from keyco.text.tokens import number_sentences, tokenize_with_offsets

MAX_TITLE_LENGTH = 300


def split_title(text: str, language: str) -> tuple[str, str]:
    """Return the first line or sentence and the rest, or no title if neither stands out.

    One character of white space parts the two, and is in neither.
    """
    end = _title_end(text, language)
    return (text[:end], text[end + 1 :]) if end else ("", text)


def _title_end(text: str, language: str) -> int:
    """Return the offset of the white space after the title, or 0 if no title stands out."""
    form = plain_form(text)
    plain_end = _plain_title_end(form.text, language)
    if plain_end in (0, len(form.text)):
        return plain_end and len(text)
    end = form.original_span(plain_end, plain_end + 1)[0]
    # A cut between a tag and its closing tag, or inside a command, would turn them into text.
    is_clean = plain(text[:end]) == form.text[:plain_end]
    return end if text[end].isspace() and is_clean else 0


def _plain_title_end(text: str, language: str) -> int:
    head = text[:MAX_TITLE_LENGTH]
    if "\n" in head:
        return head.index("\n")
    tokens, _, ends = tokenize_with_offsets(head, language)
    length = int((number_sentences(tokens, language) == 0).sum())
    if length == len(tokens):
        return len(text) if text == head else 0
    end = int(ends[length - 1])
    return end if text[end].isspace() else 0
