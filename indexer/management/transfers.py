"""What the commands that read and write catalogue files share: options and reports."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from indexer.management.base import KeycoCommand
from indexer.services.transfer.table_report import table_facts, titled
from keyco.errors import KeycoError
from keyco.formats import (
    RECORD_FORMATS,
    ROLES,
    Entry,
    Format,
    Paths,
    ReadOptions,
    Refusal,
    Table,
    format_for,
    read,
)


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


class TransferCommand(KeycoCommand):
    def read_files(self, paths: Paths, options: ReadOptions) -> Iterator[Entry | Refusal]:
        """Read files of records, then say how the tables among them were understood."""
        tables: list[Table] = []
        for item in read(paths, options):
            if isinstance(item, Entry) and item.table and item.table not in tables[-1:]:
                tables.append(item.table)
            yield item
        for title, value in titled(table_facts(tables)):
            self.say(f"{title}: {value}")

    def say_written(self, count: int, noun: str, name: str) -> None:
        where = "standard output" if name == "-" else name
        self.say(f"Wrote {count:,} {noun}{'' if count == 1 else 's'} to {where}.")

    def say_created(self, count: int) -> None:
        """Warn against loading records that keyco made over a catalogue's own."""
        if count:
            self.say(
                f"New MARC records: {count:,}. They did not come in this format, so they are not "
                "the originals: they hold the text, the keyphrases, the authors and the imprint."
            )

    def refuse(self, refusals: Sequence[object]) -> None:
        """List what was refused, and let the exit status tell."""
        for refusal in refusals:
            self.stderr.write(f"Refused: {refusal}", style_func=str)
        if refusals:
            raise KeycoError(f"{len(refusals)} refused, as listed above")


class ExportCommand(TransferCommand):
    formats: Mapping[str, Format]
    reading_suffices = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        writable = ", ".join(name for name, each in self.formats.items() if each.writable)
        parser.add_argument("domain", help="the domain's short name")
        parser.add_argument(
            "--output", default="-", metavar="FILE", help="instead of standard output"
        )
        parser.add_argument(
            "--format", default="", help=f"if the extension does not tell: {writable}"
        )

    def format_of(self, name: str, format: str) -> str:
        """Return the format to write. Standard output takes the first, unless told otherwise."""
        default = next(iter(self.formats)) if name == "-" else ""
        return format_for(name, format or default, self.formats)
