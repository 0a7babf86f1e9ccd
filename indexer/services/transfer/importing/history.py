"""The numbered list of a domain's imports of records."""

from collections.abc import Sequence

from django.db.models import Max, QuerySet

from indexer.models import Domain, Job, RecordImport
from indexer.services.db.locking import locked
from keyco.errors import KeycoError
from keyco.messages import Message


def imports_of(domain: Domain) -> QuerySet[RecordImport]:
    """Return them newest first, without their reports, which may be long."""
    return domain.imports.defer("report", "undo_report").order_by("-number")


def begin_import(domain: Domain, files: Sequence[str], job: Job | None) -> RecordImport:
    with locked(domain):
        if job and (resumed := domain.imports.filter(job=job).first()):
            return resumed
        return domain.imports.create(
            number=domain.imports.aggregate(last=Max("number", default=0))["last"] + 1,
            job=job,
            username=job.user.get_username() if job and job.user else "",
            files=[name.encode(errors="replace").decode() for name in files],
        )


def check_not_undone(record_import: RecordImport) -> None:
    if RecordImport.objects.filter(pk=record_import.pk, stopped=True).exists():
        raise KeycoError(Message("This import was undone while it ran."))


def find_import(domain: Domain, number: int | None = None) -> RecordImport:
    """Return the import with this number, or else the latest that has not been undone."""
    imports = imports_of(domain)
    if (latest := imports.first()) is None:
        raise KeycoError(Message("{slug} has no import of records to undo", slug=domain.slug))
    if number is None:
        if standing := imports.filter(undone_at=None).first():
            return standing
        raise KeycoError(
            Message("every import of records into {slug} has been undone", slug=domain.slug)
        )
    if not 1 <= number <= latest.number:
        raise KeycoError(
            Message(
                "{slug} has no import {number}; its latest is {latest}",
                slug=domain.slug,
                number=number,
                latest=latest.number,
            )
        )
    return imports.get(number=number)
