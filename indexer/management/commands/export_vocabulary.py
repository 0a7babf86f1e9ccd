from typing import Any

from indexer.management.base import output_file
from indexer.management.exports import ExportCommand
from indexer.services.domains import find_domain
from indexer.services.transfer.exporting import export_vocabulary
from indexer.services.vocabulary.skos import exported_vocabulary
from keyco.formats import VOCABULARY_FORMATS


class Command(ExportCommand):
    help = "Write a domain's vocabulary as SKOS."
    formats = VOCABULARY_FORMATS

    def handle(self, *args: Any, **options: Any) -> None:
        domain = find_domain(options["domain"])
        name = options["output"]
        format = self.format_of(name, options["format"])
        count = exported_vocabulary(domain).count()
        with output_file(name) as file:
            refusals = export_vocabulary(domain, file, format, filename=name)
        self.say_written(count - len(refusals), "keyphrase", name)
        self.refuse(refusals)
