"""What the commands that read and write catalogue files share: their reports."""

from collections.abc import Iterator, Sequence

from indexer.management.base import STANDARD_OUTPUT, KeycoCommand
from indexer.services.transfer.table_report import table_facts, titled
from keyco.errors import KeycoError
from keyco.formats import (
    Entry,
    Paths,
    ReadOptions,
    Refusal,
    Table,
    read,
)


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
        where = "standard output" if name in STANDARD_OUTPUT else name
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
