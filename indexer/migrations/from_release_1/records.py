"""Give each record the language and the metadata that its stored source holds."""

import logging
import re
from pathlib import Path
from typing import Any

from django.apps.registry import Apps
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import Count

from keyco.formats import RECORD_FORMATS, ReadOptions
from keyco.formats.changes import same_in_ascii
from keyco.formats.files import File
from keyco.formats.raw_records import RawRecord
from keyco.keyphrases import fold
from keyco.records import Record
from keyco.scratch import scratch_folder

BATCH_SIZE = 500
FIELDS = ("title", "abstract", "digest", "folded", "language", "identified_language", "metadata")
# A letter or a quotation mark in UTF-8 that was encoded again, which release 1 rightly undid.
ENCODED_TWICE = re.compile("[ÂÃÄÅÈÎÏÐÑâ][\x80-\xbf]")

logger = logging.getLogger(__name__)


def fill_records(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    from keyco.text.identification import identify_language

    domains, records, sources, reviews = (
        apps.get_model("indexer", name).objects.using(editor.connection.alias)
        for name in ("Domain", "StoredRecord", "StoredSource", "Review")
    )
    languages, last = dict(domains.values_list("pk", "language")), 0
    while batch := list(records.filter(pk__gt=last).order_by("pk")[:BATCH_SIZE]):
        pks = [row.pk for row in batch]
        stored = sources.in_bulk(pks)
        counts = dict(reviews.filter(record__in=pks).values_list("record").annotate(Count("pk")))
        with scratch_folder() as folder:
            for row in batch:
                before = {name: getattr(row, name) for name in FIELDS}
                source = stored.get(row.pk)
                if found := source and _read(source, languages[row.domain_id], folder):
                    # Each review raises the version once, as does each change of the text.
                    _fill(row, found, never_edited=row.version <= counts.get(row.pk, 0))
                if not row.language:
                    text = Record("", row.title, row.abstract).text
                    row.identified_language = identify_language(text)
                after = {name: getattr(row, name) for name in FIELDS}
                if changed := {name: new for name, new in after.items() if new != before[name]}:
                    records.filter(pk=row.pk).update(**changed)
        last = pks[-1]


def _read(source: Any, language: str, folder: Path) -> Record | None:
    file = File("source", folder / "source")
    file.path.write_bytes(source.data)
    try:
        (raw,) = RECORD_FORMATS[source.format].module.read(file, ReadOptions(language=language))
        assert isinstance(raw, RawRecord)
        return raw.finish((), source.subjects)
    except Exception:  # Whatever the reason, the record itself is whole without it.
        logger.warning("Record %s gets no metadata: its source cannot be read", source.pk)
        return None


def _fill(row: Any, found: Record, *, never_edited: bool) -> None:
    from keyco.text.corrections import is_correction

    stored = Record("", row.title, row.abstract)
    if stored.digest != found.digest:
        texts = (f"{each.title} {each.abstract}" for each in (found, stored))
        if ENCODED_TWICE.search(found.title + found.abstract):
            return
        if never_edited and same_in_ascii(*texts):
            # Release 1 misread its character set. An export would write that over the source.
            row.title, row.abstract = found.title, found.abstract
            row.digest, row.folded = found.digest, fold(found.text)
        elif not is_correction(stored, found):
            return  # Release 1 let another work take the record's place.
    row.language = row.language or found.language
    row.metadata = dict(found.metadata)
