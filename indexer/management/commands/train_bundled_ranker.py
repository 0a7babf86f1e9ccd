from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from indexer.management.base import KeycoCommand, output_file
from keyco.errors import KeycoError
from keyco.formats import read_records
from keyco.learning.bundling import fit_bundled_ranker
from keyco.learning.rescoring.bundling import fit_bundled_rescorer
from keyco.learning.storage import save, save_ranker
from keyco.records import Record
from keyco.text.encoder import Encoder


class Command(KeycoCommand):
    help = "Rebuild the ranker that ships with keyco, from the training parts of several corpora."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="path", help="one corpus each")
        parser.add_argument("--output", required=True, metavar="FILE")
        parser.add_argument(
            "--encoder", metavar="NAME_OR_FOLDER", help="rebuild the rescorer instead, with this"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        corpora = [_corpus(path) for path in options["paths"]]
        if options["encoder"]:
            with self.progress("Gathering examples") as progress:
                rescorer = fit_bundled_rescorer(corpora, Encoder(options["encoder"]), progress)
            with output_file(options["output"]) as file:
                save(rescorer, file)
            return
        with self.progress("Gathering examples") as progress:
            ranker = fit_bundled_ranker(corpora, progress)
        with output_file(options["output"]) as file:
            save_ranker(ranker, file)


def _corpus(path: Path) -> list[Record]:
    records = [record for record in read_records(path) if record.keyphrases]
    if not records or not records[0].language:
        raise KeycoError(f"{path}: the records must have keyphrases, and state their language")
    return records
