"""The options of the commands that run a method."""

from argparse import ArgumentParser, ArgumentTypeError
from contextlib import suppress
from typing import Any

from keyco.methods.options import SELECTIONS, Options
from keyco.suggestions import AUTO, Limit

_MAX_NUMBER = 10_000


def add_limit_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--limit",
        type=_limit,
        default=10,
        help="suggestions per record (default: 10), or auto: up to where the expected F1 peaks",
    )


def _limit(text: str) -> Limit:
    if text.lower() == AUTO:
        return AUTO
    try:
        return positive(text)
    except ArgumentTypeError as error:
        raise ArgumentTypeError(f"{error}; or give auto") from None


def positive(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= _MAX_NUMBER:
        raise ArgumentTypeError(f"give a whole number of at least 1; the limit is {_MAX_NUMBER:,}")
    return int(text)


def share(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (number := float(text)) <= 1:
            return number
    raise ArgumentTypeError(f"{text!r} is not a number from 0 to 1, such as 0.5")


def add_method_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("statistical methods")
    group.add_argument(
        "--min-words", type=int, default=1, metavar="N", help="drop shorter candidates"
    )
    group.add_argument(
        "--select", choices=SELECTIONS, default="", help="build candidates from these words only"
    )
    group.add_argument(
        "--cutoff",
        type=float,
        help="for --select: the share of the words kept (tfidf), their lowest frequency, or the "
        "half-width of the band around the transition point; by default "
        + ", ".join(f"{cutoff:g}" for cutoff in SELECTIONS.values()),
    )


def method_options(options: Any) -> Options:
    return Options(options["min_words"], options["select"], options["cutoff"])
