from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from indexer.management.base import KeycoCommand
from indexer.services.db.files import naming
from keyco.errors import KeycoError
from keyco.scratch import scratch_folder
from keyco.text.languages import LANGUAGES, language_code
from keyco.text.treebanks import candidate_accuracy, read_treebank, train_tagger


class Command(KeycoCommand):
    help = "Train a tagger, and list stop words, from a Universal Dependencies treebank."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("language", help="such as es")
        parser.add_argument("paths", nargs="+", type=Path, metavar="path", help="a CoNLL-U file")
        parser.add_argument(
            "--output", required=True, type=Path, metavar="FOLDER", help="for KEYCO_TAGGERS to name"
        )
        parser.add_argument("--test", type=Path, metavar="FILE", help="a CoNLL-U file to score on")

    def handle(self, *args: Any, **options: Any) -> None:
        language = language_code(options["language"])
        if not language:
            raise KeycoError(f"unknown language; choose from {', '.join(LANGUAGES)}")
        sentences = [sentence for path in options["paths"] for sentence in read_treebank(path)]
        tests = list(read_treebank(options["test"])) if options["test"] else []
        self.say(f"Training on {len(sentences):,} sentences.")
        options["output"].mkdir(parents=True, exist_ok=True)
        with naming(options["output"]), scratch_folder(options["output"]) as folder:
            tagger = train_tagger(sentences, language, folder)
            for file in list(folder.iterdir()):
                file.replace(options["output"] / file.name)
        if tests:
            accuracy = candidate_accuracy(tagger, tests)
            self.stdout.write(f"Nouns and adjectives told from the rest: {accuracy:.1%}")
        self.say(f"To use it, set KEYCO_TAGGERS={options['output']} and train the domains again.")
