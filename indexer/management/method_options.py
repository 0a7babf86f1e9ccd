"""The statistical methods' options, for the commands that run a method."""

from argparse import ArgumentParser
from typing import Any

from keyco.methods.options import SELECTIONS, Options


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
