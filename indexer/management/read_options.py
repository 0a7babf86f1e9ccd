"""The options of the commands that read files of records."""

from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from keyco.formats import RECORD_FORMATS, ROLES, ReadOptions


def add_read_options(parser: ArgumentParser, format_option: str = "--format") -> None:
    """Add the options that say how to read files of records."""
    parser.add_argument(
        format_option,
        dest="format",
        default="",
        help=f"if it is not recognised: {', '.join(RECORD_FORMATS)}",
    )
    parser.add_argument(
        "--subjects",
        default="",
        metavar="NAME",
        help="the scheme or keyword field to take the keyphrases from",
    )
    parser.add_argument(
        "--column",
        action="append",
        default=[],
        type=_column,
        metavar="ROLE=NAME",
        help=f"a table's column for one of: {', '.join(ROLES)}; may be repeated",
    )
    parser.add_argument(
        "--separator", default="", metavar="TEXT", help="between the keyphrases in a table's cell"
    )
    parser.add_argument(
        "--header-row", type=int, metavar="N", help="a table's header row; the first row is 1"
    )


def read_options(options: Any, language: str) -> ReadOptions:
    return ReadOptions(
        options["format"],
        language,
        options["subjects"],
        dict(options["column"]),
        options["separator"],
        options["header_row"],
    )


def _column(text: str) -> tuple[str, str]:
    role, equals, name = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"write {text!r} as ROLE=NAME, such as title=TI")
    return role.strip(), name
