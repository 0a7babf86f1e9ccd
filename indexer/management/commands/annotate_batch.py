import json
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from indexer.management.base import output_file
from indexer.management.method_options import (
    add_limit_option,
    add_method_options,
    method_options,
    positive,
    share,
)
from indexer.management.read_options import add_read_options, read_options
from indexer.management.transfers import TransferCommand
from indexer.models import Domain
from indexer.services.domains import find_domain
from indexer.services.records.reading import records_with_status, stored_records
from indexer.services.suggestions.annotating import Annotated, Request, annotate_here
from indexer.services.suggestions.annotating_jobs import annotate_on_queue
from indexer.services.suggestions.stored_suggestions import storing
from keyco.errors import KeycoError
from keyco.formats import RECORD_FORMATS, Refusal, write_suggestions
from keyco.formats.writing import compressed, format_for
from keyco.methods import DEFAULT_METHOD, METHODS, method_named
from keyco.progress import Progress
from keyco.records import Record

SUGGESTIONS = "suggestions"
_FIT_SUGGESTIONS = ("jsonl", "text")
"""Formats whose extensions suit a file of suggestions too."""


class Command(TransferCommand):
    help = (
        "Suggest keyphrases for the records of files, which are not stored. Without files, "
        "for the domain's pending records, and store them for the review."
    )
    reading_suffices = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        writable = ", ".join(name for name, each in RECORD_FORMATS.items() if each.writable)
        add = parser.add_argument
        add("domain", help="the domain's short name")
        add("paths", nargs="*", type=Path, metavar="path", help="a file, a folder or an archive")
        add("--method", default=DEFAULT_METHOD, help=", ".join(METHODS))
        add_limit_option(parser)
        add("--threshold", type=share, default=0.0, help="the lowest score to keep")
        add("--output", default="-", metavar="FILE", help="instead of standard output")
        add("--format", dest="output_format", help=f"{SUGGESTIONS} (the default), {writable}")
        where = parser.add_mutually_exclusive_group()
        where.add_argument("--jobs", type=positive, default=1, help="processes on this machine")
        where.add_argument("--queue", action="store_true", help="let the workers do it")
        add_read_options(parser, format_option="--input-format")
        add_method_options(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        domain = find_domain(options["domain"])
        method_named(options["method"], options["limit"])
        request = Request(
            options["method"], options["limit"], options["threshold"], method_options(options)
        )
        name = str(options["output"])
        format = _output_format(name, options["output_format"])
        if any(_is_within(name, path) for path in options["paths"]):
            raise KeycoError(f"{name} is an input, or inside one: write the output elsewhere")
        self.refusals: list[Refusal] = []
        self.annotated = 0
        unwritten: list[Refusal] = []
        created: list[str] = []
        with (
            self.progress("Annotating") as progress,
            output_file(name) as file,
            closing(self._annotated(domain, request, options, progress)) as annotated,
        ):
            if format == SUGGESTIONS:
                _write_lines(annotated, file, name)
            else:
                unwritten = write_suggestions(
                    annotated,
                    file,
                    format,
                    filename=name,
                    language=domain.language,
                    on_created=created.append,
                )
        self.say_written(self.annotated - len(unwritten), "record", name)
        self.say_created(len(created))
        self.refuse(self.refusals + unwritten)

    def _annotated(
        self, domain: Domain, request: Request, options: Any, progress: Progress
    ) -> Annotated:
        from_files = bool(options["paths"])
        records = self._read(domain, options) if from_files else stored_records(domain, "pending")
        if options["queue"]:
            idle = "No worker is taking the batch yet: is `keyco worker` or `keyco serve` running?"
            annotated = annotate_on_queue(domain, records, request, lambda: self.say(idle))
        else:
            annotated = annotate_here(domain, records, request, options["jobs"])
        total = None if from_files else records_with_status(domain, "pending").count()
        with closing(annotated):
            for pair in annotated if from_files else storing(domain, annotated):
                yield pair
                self.annotated += 1
                progress(self.annotated, total)

    def _read(self, domain: Domain, options: Any) -> Iterator[Record]:
        usable = False
        how = replace(read_options(options, domain.language), needs_keyphrases=False)
        for entry in self.read_files(options["paths"], how):
            if isinstance(entry, Refusal):
                self.refusals.append(entry)
            else:
                usable = True
                yield entry.record
        if not usable:
            raise KeycoError(str(self.refusals[0]) if self.refusals else "the files hold no record")


def _is_within(output: str, source: Path) -> bool:
    return output != "-" and Path(output).resolve().is_relative_to(Path(source).resolve())


def _output_format(name: str, format: str | None) -> str:
    """A name such as `out.mrc` asks for its format; one that names none gets the suggestions."""
    if format:
        return format if format == SUGGESTIONS else format_for(name, format)
    bare = name.lower() if name.lower().endswith(".tar.gz") else name.lower().removesuffix(".gz")
    meant = [each for each in RECORD_FORMATS.values() if bare.endswith(each.extensions)]
    if all(each.name in _FIT_SUGGESTIONS for each in meant):
        return SUGGESTIONS
    if not any(each.writable for each in meant):
        raise KeycoError(
            f"{name}: keyco cannot write {meant[0].title}; choose another name, or give --format"
        )
    return format_for(name)


def _write_lines(annotated: Annotated, file: IO[bytes], name: str) -> None:
    with compressed(file, name) as stream:
        for record, ranking in annotated:
            line: dict[str, object] = {"id": record.id, "suggestions": ranking.as_json()}
            if ranking.expected_f1 is not None:
                line["expected_f1"] = ranking.expected_f1
            stream.write(f"{json.dumps(line, ensure_ascii=False)}\n".encode())
