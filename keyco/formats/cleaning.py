"""Texts, labels and URIs as they arrive, made fit to store."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from keyco.errors import KeycoError
from keyco.keyphrases import Keyphrase, check_lengths, composed, tidy
from keyco.messages import Message
from keyco.records import Metadata

_URI = re.compile(r"<?((?:https?://|urn:|ark:/|info:)[^\s<>]+)>?")


def clean(text: str) -> str:
    """Return text that any database can store, in NFC."""
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError as error:
            before = text[max(error.start - 20, 0) : error.start]
            raise KeycoError(
                Message("a character after {before!r} is not in the file's encoding", before=before)
            ) from None
        text = composed(text)
    return text.replace("\0", " ")


def typed_text(text: str) -> str:
    """Return a text that was typed, or sent to the API, as a text file would give it."""
    return clean(text).replace("\r\n", "\n").replace("\r", "\n").strip()


def given_abstract(text: str) -> str:
    """Return a database's abstract, unless it only says that there is none."""
    return "" if text.strip("[]. ").lower() == "no abstract available" else text


def tidied_metadata(metadata: Mapping[str, Iterable[str]]) -> Metadata:
    """Return each name's distinct values, without the names that have none."""
    tidied = {}
    for name, values in metadata.items():
        if kept := tuple(filter(None, map(_tidied, values))):
            tidied[clean(name)] = tuple(dict.fromkeys(kept)) if len(kept) > 1 else kept
    return tidied


@lru_cache(maxsize=2**12)
def _tidied(value: str) -> str:
    return " ".join(clean(value).split())


@lru_cache(maxsize=2**13)
def keyed(label: str, uri: str) -> tuple[str, Keyphrase]:
    """Return a subject's identity and its keyphrase. A label that is a URI is taken as one."""
    label = tidy(clean(label))
    uri = clean(uri).strip().removeprefix("<").removesuffix(">")
    if label == uri or (not uri and (uri := as_uri(label))):
        label = ""
    check_lengths(label, uri)
    keyphrase = Keyphrase(label, uri)
    return keyphrase.key, keyphrase


def as_uri(text: str) -> str:
    """Return the URI that the text is, bare or in angle brackets, or else nothing."""
    match = _URI.fullmatch(text.strip())
    return match[1] if match else ""


def is_uri(text: str) -> bool:
    """Tell whether text from a place that is meant for a URI has the shape of one."""
    return bool(re.fullmatch(r"[A-Za-z][\w+.-]*:[^\s<>]+", text))
