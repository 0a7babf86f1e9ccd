"""Imports as jobs. A dry run comes first, as the preview; its files then go to the real one."""

import json
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any

from indexer.models import Job
from indexer.services.automatic.after_imports import options_after_import
from indexer.services.jobs.files import input_paths
from indexer.services.jobs.scheduling import start_job_once
from indexer.services.transfer.importing import import_records, import_vocabulary, undo_import
from indexer.services.transfer.importing.history import find_import
from indexer.services.transfer.importing.reports import Report
from indexer.services.transfer.importing.stages import OneBar
from indexer.services.transfer.importing.transactions import complete_training
from indexer.services.transfer.importing.undoing import can_undo_import
from keyco.errors import KeycoError
from keyco.formats import Doubt, Entry, ReadOptions, read
from keyco.formats.files import File
from keyco.messages import edited, to_json
from keyco.plain import plain
from keyco.progress import Progress

_SHOWN = 5
# Refusals may come before the first records.
_LOOKED_AT = 200


def run_import_records(job: Job, progress: Progress) -> object:
    params = job.params
    options = ReadOptions(
        params.get("format", ""),
        job.domain.language,
        params.get("subjects", ""),
        params.get("columns", {}),
        params.get("separator", ""),
        params.get("header_row"),
        needs_keyphrases=not params.get("pending"),
    )
    with input_paths(job) as paths:
        result = _result(
            job,
            paths,
            lambda: import_records(
                job.domain.slug,
                [File(path.name, path) for path in paths],
                options,
                pending=params.get("pending", False),
                replace=params.get("replace", False),
                id_prefix=params.get("id_prefix", ""),
                job=job,
                dry_run=params["dry_run"],
                stages=OneBar(progress, 2 if params["dry_run"] else 3),
            ),
            preview=lambda: _first_records(paths, options, params.get("id_prefix", "")),
        )
    if not params["dry_run"] and (lane := options_after_import(job.domain.slug)):
        start_job_once("auto_index", job.domain, job.user, lane)
    return result


def run_undo_import(job: Job, progress: Progress) -> object:
    number = job.params["number"]
    if can_undo_import(find_import(job.domain, number)):
        undo_import(job.domain, number, OneBar(progress, 2))
    else:  # An earlier attempt got as far as the training, or another job came first.
        complete_training(job.domain, OneBar(progress, 1))
    return {"report": find_import(job.domain, number).undo_report}


def run_import_vocabulary(job: Job, progress: Progress) -> object:
    params = job.params
    options = ReadOptions(params.get("format", ""), job.domain.language)
    with input_paths(job) as paths:
        return _result(
            job,
            paths,
            lambda: import_vocabulary(
                job.domain.slug,
                paths,
                options,
                thesaurus=params.get("thesaurus", ""),
                complete=params.get("complete", False),
                dry_run=params["dry_run"],
                stages=OneBar(progress, 1 if params["dry_run"] else 3),
            ),
        )


def _result(
    job: Job, paths: Sequence[Path], run: Callable[[], Report], preview: Callable[[], object] = dict
) -> object:
    """Run an import. A preview outlives an error, since it is where the options are put right."""
    folder = os.path.commonpath([path.parent for path in paths]) + os.sep
    result: dict[str, Any] = {}
    try:
        if job.params["dry_run"]:
            result["preview"] = preview()
        result["report"] = asdict(run())
    except KeycoError as error:
        if not job.params["dry_run"]:
            message = edited(str(error), lambda text: text.replace(folder, ""))
            raise KeycoError(message) from error
        result["error"] = str(error)
        if isinstance(error, Doubt):
            result["doubt"] = {
                "place": str(error.place),
                "option": error.option,
                "readings": list(error.readings.items()),
            }
    # Files are named as they were uploaded, without the folder that they were unpacked in.
    return json.loads(json.dumps(to_json(result)).replace(json.dumps(folder)[1:-1], ""))


def _first_records(paths: Sequence[Path], options: ReadOptions, id_prefix: str) -> object:
    items = []
    # The import itself reports a wrong option; the choices are still wanted here.
    with suppress(KeycoError):
        for item in islice(read(paths, options), _LOOKED_AT):
            items.append(item)
    entries = [item for item in items if isinstance(item, Entry)]
    tables = [item.table.columns for item in items if item.table]
    return {
        "records": [
            {
                "id": id_prefix + entry.record.id,
                "title": plain(entry.record.title)[:300],
                "abstract": plain(entry.record.abstract)[:400],
                "keyphrases": [each.label or each.uri for each in entry.record.keyphrases],
            }
            for entry in entries[:_SHOWN]
        ],
        "columns": list(dict.fromkeys(name for table in tables for name in table.found if name)),
        "mapping": tables[0].mapping if tables else {},
    }
