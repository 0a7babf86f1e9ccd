"""What every server and worker does at intervals, so that nothing stays or grows for ever."""

from datetime import timedelta

from django.contrib.sessions.models import Session
from django.db.models import Q
from django.utils import timezone

from indexer.models import Invitation, Job, JobFile
from indexer.services.db.vacuuming import vacuum_if_due
from indexer.services.domains import remove_leftovers

TIDY_SECONDS = 3600
FILES_KEPT = timedelta(days=7)
LONGEST_UPLOAD = timedelta(hours=1)


def erase_deleted() -> None:
    """Finish what a deletion could not: it ran on another machine, or was held up or killed."""
    vacuum_if_due()
    remove_leftovers()


def tidy() -> None:
    """Delete what has expired, and what a killed server or command left behind."""
    now = timezone.now()
    Job.objects.filter(status=Job.Status.PREPARING, created_at__lt=now - LONGEST_UPLOAD).delete()
    # Nobody asked for an embedding, and any review with a new keyphrase may start one.
    Job.objects.filter(Q(chunk=True) | Q(kind="embed"), finished_at__lt=now - FILES_KEPT).delete()
    for file in JobFile.objects.filter(job__finished_at__lt=now - FILES_KEPT):
        file.delete()
    Invitation.objects.filter(expires_at__lt=now).delete()
    Session.objects.filter(expire_date__lt=now).delete()
