from argparse import ArgumentParser
from typing import Any

from indexer.management.base import output_file
from indexer.management.transfers import ExportCommand
from indexer.models import RecordStatus
from indexer.services.domains import find_domain
from indexer.services.records.reading import records_with_status
from indexer.services.transfer.exporting import export_records
from keyco.formats import RECORD_FORMATS


class Command(ExportCommand):
    help = "Write a domain's records, with their current keyphrases."
    formats = RECORD_FORMATS

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--status", choices=RecordStatus.values, default="", help="only these records"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        domain, name = find_domain(options["domain"]), options["output"]
        format = self.format_of(name, options["format"])
        count = records_with_status(domain, options["status"]).count()
        created: list[str] = []
        with output_file(name) as file, self.progress("Exporting") as progress:
            refusals = export_records(
                domain,
                file,
                format,
                filename=name,
                status=options["status"],
                progress=progress,
                on_created=created.append,
            )
        self.say_written(count - len(refusals), "record", name)
        self.say_created(len(created))
        self.refuse(refusals)
