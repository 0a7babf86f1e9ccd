import shutil
from argparse import ArgumentParser
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO, Any

from django.utils import timezone

from indexer.management.base import STANDARD_OUTPUT, output_file
from indexer.management.exports import ExportCommand
from indexer.management.receipts import wait_for_receipt
from indexer.models import Domain, RecordStatus
from indexer.services.domains import find_domain
from indexer.services.records.search import Search, find_records
from indexer.services.records.times import parse_time
from indexer.services.transfer.deliveries import DeliveryOptions, deliver
from indexer.services.transfer.exporting import ExportReport, export_records, extension_for
from keyco.errors import KeycoError
from keyco.formats import RECORD_FORMATS


class Command(ExportCommand):
    help = "Write a domain's records, with their current keyphrases."
    formats = RECORD_FORMATS

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--status", choices=RecordStatus.values, default="", help="only these records"
        )
        parser.add_argument(
            "--since",
            metavar="TIME",
            help="only those whose keyphrases were changed in keyco since then, such as "
            f"'2026-03-31 14:30'; without an offset, in {timezone.get_current_timezone_name()}",
        )
        parser.add_argument(
            "--undelivered",
            action="store_true",
            help="only those whose change no delivery holds yet; the file is recorded as the next",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        domain = find_domain(options["domain"])
        name = options["output"]
        format = self.format_of(name, options["format"])
        since = None if options["since"] is None else self._moment(options["since"])
        if options["undelivered"]:
            extension, status = extension_for(format, name), options["status"]
            wanted = DeliveryOptions(format, extension, status, since, replaces=_path(name))
            report = self._deliver(domain, wanted, name)
        else:
            pks = find_records(domain, Search(status=options["status"], changed_since=since))
            with output_file(name) as file, self.progress("Exporting") as progress:
                report = export_records(domain, pks, file, format, filename=name, progress=progress)
            self.say_written(len(report.written), "record", name)
        self.say_created(report.created)
        self.refuse(report.refusals)

    def _moment(self, text: str) -> datetime:
        moment = parse_time(text)
        self.say(f"Changes since {moment.isoformat(' ', 'seconds')} ({moment.tzinfo}).")
        return moment

    def _deliver(self, domain: Domain, options: DeliveryOptions, name: str) -> ExportReport:
        existed = _is_file(name)
        with self.progress("Exporting") as progress:
            hand_over = partial(_hand_over, name)
            report = deliver(domain, options, hand_over=hand_over, progress=progress)
        if delivery := report.delivery:
            self.say_written(delivery.count, "record", name)
            self.say(f"That is delivery {delivery.number}.")
            if report.uncollected:
                self.say(
                    f"It repeats the records of delivery {report.uncollected.number}, whose file "
                    "was still there. Move or delete each file once the catalogue has loaded it."
                )
        elif existed:
            self.say(f"There is nothing to deliver, so {name} stays as it was.")
        else:
            self.say("There is nothing to deliver.")
        return report.export


def _path(name: str) -> Path | None:
    return None if name in STANDARD_OUTPUT else Path(name)


def _is_file(name: str) -> bool:
    return (path := _path(name)) is not None and path.is_file()


def _hand_over(name: str, whole: IO[bytes], count: int) -> None:
    """An empty file takes no other's place: that may be a delivery that is not collected yet."""
    if not count and _is_file(name):
        return
    try:
        with output_file(name) as file:
            shutil.copyfileobj(whole, file)
            wait_for_receipt(file)
    except BrokenPipeError:
        raise KeycoError("the reader left before the end, so nothing is delivered") from None
