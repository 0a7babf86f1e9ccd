"""The time of an API call, on the Linguistics test records, beside Annif's.

The two servers take turns, so that whatever else the machine does slows both.

Usage: python -m benchmarks.api [--folder DIR]
"""

import argparse
import http.client
import json
import os
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import psutil

from benchmarks.corpora import CORPORA, DATA, KEPT
from benchmarks.installation import Installation, Visitor
from benchmarks.markdown import header, row
from benchmarks.trials import Annif
from keyco.formats import read_records

LINGUISTICS = CORPORA["linguistics"]
ANNIF = Path(os.environ.get("ANNIF_VENV", Path(tempfile.gettempdir(), "annif-peer")), "bin/annif")
WARM_UP = 20
BATCH = 32
CALLS_A_TURN = 20


@dataclass(frozen=True)
class Endpoint:
    address: str
    project_id: str
    process: psutil.Process
    token: str = ""

    def cpu_seconds(self) -> float:
        return sum(self.process.cpu_times()[:2])


@dataclass(frozen=True)
class Call:
    operation: str
    media_type: str
    body: str


@contextmanager
def keyco_project() -> Iterator[Endpoint]:
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder, "home")) as keyco:
        keyco.run("import_records", "linguistics", LINGUISTICS.train)
        server = keyco.serve("--no-worker")
        Visitor(server.url).join(server.first_admin_link)
        token = keyco.run("create_token", "admin").stdout.strip()
        yield Endpoint(
            urlsplit(server.url).netloc, "linguistics", psutil.Process(server.process.pid), token
        )


@contextmanager
def annif_project(folder: Path) -> Iterator[Endpoint]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen(
        [ANNIF, "run", "--host", "127.0.0.1", "--port", str(port)],
        cwd=folder,
        env=os.environ | {"NLTK_DATA": str(DATA / "tools/nltk_data"), "RUST_LOG": "error"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            if not any("running on" in line for line in process.stderr or ()):
                raise RuntimeError(f"Annif did not start in {folder}")
            yield Endpoint(f"127.0.0.1:{port}", "ensemble", psutil.Process(process.pid))
        finally:
            process.terminate()


def suggest(text: str) -> Call:
    form = urlencode({"text": text, "limit": 10})
    return Call("suggest", "application/x-www-form-urlencoded", form)


def suggest_batch(texts: Sequence[str]) -> Call:
    documents = [{"text": text} for text in texts]
    return Call("suggest-batch?limit=10", "application/json", json.dumps({"documents": documents}))


def milliseconds(project: Endpoint, call: Call) -> float:
    """Time a call over a new connection."""
    path = f"/v1/projects/{project.project_id}/{call.operation}"
    headers = {"Content-Type": call.media_type}
    if project.token:
        headers["Authorization"] = f"Bearer {project.token}"
    with closing(http.client.HTTPConnection(project.address, timeout=120)) as connection:
        started = time.perf_counter()
        connection.request("POST", path, call.body.encode(), headers)
        response = connection.getresponse()
        answer = response.read()
        taken = 1000 * (time.perf_counter() - started)
    if response.status != 200 or b'"label"' not in answer:
        raise RuntimeError(f"{project.project_id} answered {response.status}: {answer!r}")
    return taken


def compare(title: str, projects: Mapping[str, Endpoint], calls: Sequence[Call]) -> None:
    times: dict[str, list[float]] = {name: [] for name in projects}
    before = {name: project.cpu_seconds() for name, project in projects.items()}
    for start in range(0, len(calls), CALLS_A_TURN):
        for name, project in projects.items():
            times[name] += [milliseconds(project, c) for c in calls[start : start + CALLS_A_TURN]]
    header(title, "median, ms", "95th percentile, ms", "the server's CPU ms, mean")
    for name, project in projects.items():
        slow = statistics.quantiles(times[name], n=20, method="inclusive")[-1]
        cpu = 1000 * (project.cpu_seconds() - before[name]) / len(calls)
        row(name, f"{statistics.median(times[name]):.1f}", f"{slow:.1f}", f"{cpu:.1f}")


def texts_of(path: Path) -> list[str]:
    return [f"{record.title}. {record.abstract}" for record in read_records(path)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--folder",
        type=Path,
        default=KEPT,
        help="keeps Annif's trained projects (default: %(default)s)",
    )
    annif = Annif(LINGUISTICS, parser.parse_args().folder.resolve() / "annif" / LINGUISTICS.name)
    annif.train()
    known, new = texts_of(LINGUISTICS.train), texts_of(LINGUISTICS.test)
    with keyco_project() as ours, annif_project(annif.folder) as theirs:
        projects = {"Annif": theirs, "keyco": ours}
        for project, text in product(projects.values(), known[:WARM_UP]):
            milliseconds(project, suggest(text))
        compare("one `suggest`", projects, list(map(suggest, new)))
        batches = (known[start : start + BATCH] for start in range(0, len(known) - BATCH, BATCH))
        compare(f"one `suggest-batch` of {BATCH}", projects, list(map(suggest_batch, batches)))


if __name__ == "__main__":
    main()
