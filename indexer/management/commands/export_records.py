import hashlib
import shutil
from argparse import ArgumentParser
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO, Any

from django.utils import timezone

from indexer.management.base import output_file
from indexer.management.receipts import wait_for_receipt
from indexer.management.transfers import ExportCommand
from indexer.models import Delivery, Domain, RecordStatus
from indexer.services.domains import find_domain
from indexer.services.records.search import Search, find_records
from indexer.services.records.times import parse_time
from indexer.services.transfer.deliveries import DeliveryOrder, deliver, deliveries_of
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
        domain, name = find_domain(options["domain"]), options["output"]
        format = self.format_of(name, options["format"])
        since = None if options["since"] is None else self._moment(options["since"])
        if options["undelivered"]:
            order = DeliveryOrder(format, extension_for(format, name), options["status"], since)
            report = self._deliver(domain, order, name)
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

    def _deliver(self, domain: Domain, order: DeliveryOrder, name: str) -> ExportReport:
        exists = _is_file(name)
        earlier = _delivery_in(domain, Path(name)) if exists else None
        with self.progress("Exporting") as progress:
            hand_over = partial(_hand_over, name)
            delivery, report = deliver(domain, order, hand_over=hand_over, progress=progress)
        if delivery:
            self.say_written(delivery.count, "record", name)
            self.say(f"That is delivery {delivery.number}.")
            if earlier:
                self.say(f"It replaces delivery {earlier.number}, which the Export page still has.")
        elif exists:
            self.say(f"There is nothing to deliver, so {name} stays as it was.")
        else:
            self.say("There is nothing to deliver.")
        return report


def _is_file(name: str) -> bool:
    return name not in ("-", "/dev/stdout") and Path(name).is_file()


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


def _delivery_in(domain: Domain, path: Path) -> Delivery | None:
    """Return the delivery that this file is."""
    same_size = deliveries_of(domain).filter(size=path.stat().st_size, erased=False)
    if not same_size.exists():
        return None
    with path.open("rb") as file:
        return same_size.filter(sha256=hashlib.file_digest(file, "sha256").hexdigest()).first()
