import json
from argparse import ArgumentParser
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Any

from indexer.management.base import output_file
from indexer.management.method_options import add_limit_option, add_method_options, method_options
from indexer.management.read_options import add_read_options, read_options
from indexer.management.transfers import TransferCommand
from indexer.services.domains import find_domain
from indexer.services.quality.evaluating import evaluate_domain, render_report
from keyco.errors import KeycoError
from keyco.evaluation.summary import summarise
from keyco.formats import Entry, Refusal
from keyco.methods import DEFAULT_METHOD, METHODS
from keyco.records import Record


class Command(TransferCommand):
    help = (
        "Score methods against the keyphrases of the files' records or, without files, by "
        "cross-validation on the domain's own."
    )
    reading_suffices = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("domain", help="the domain's short name")
        add("paths", nargs="*", type=Path, metavar="path", help="a file, a folder or an archive")
        add("--method", action="append", help=f"{', '.join(METHODS)}, or all; may be repeated")
        add_limit_option(parser)
        add("--sweeps", action="store_true", help="also sweep both λ, as --report does")
        add("--json", action="store_true", help="print everything as JSON, not the tables")
        add("--report", type=Path, metavar="FILE", help="also write an HTML report with charts")
        add_read_options(parser)
        add_method_options(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        domain = find_domain(options["domain"])
        report = options["report"]
        methods = options["method"] or [DEFAULT_METHOD]
        if report and any(report.resolve() == path.resolve() for path in options["paths"]):
            raise KeycoError(f"{report} is an input: the report would replace it")
        records, refusals = self._read(domain.language, options) if options["paths"] else (None, [])
        with ExitStack() as stack:
            # Opened first, so that a wrong path is refused before the work and not after it.
            file = stack.enter_context(output_file(report)) if report else None
            with self.progress("Evaluating", unit="rankings") as progress:
                evaluation = evaluate_domain(
                    domain,
                    records,
                    methods=list(METHODS) if "all" in methods else methods,
                    limit=options["limit"],
                    options=method_options(options),
                    sweeps=options["sweeps"] or bool(report),
                    progress=progress,
                )
            if file:
                file.write(render_report(domain, evaluation))
        as_json = options["json"]
        self.stdout.write(json.dumps(asdict(evaluation)) if as_json else summarise(evaluation))
        self.refuse(refusals)

    def _read(self, language: str, options: Any) -> tuple[list[Record], list[Refusal]]:
        items = list(self.read_files(options["paths"], read_options(options, language)))
        records = [item.record for item in items if isinstance(item, Entry)]
        refusals = [item for item in items if isinstance(item, Refusal)]
        if refusals and not records:
            raise KeycoError(str(refusals[0]))
        unscored = sum(not record.keyphrases for record in records)
        if 0 < unscored < len(records):
            self.say(f"Records without keyphrases, which are not scored: {unscored:,}.")
        return records, refusals
