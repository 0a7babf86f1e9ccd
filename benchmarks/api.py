"""The time of one `suggest` over HTTP, on the Linguistics test records, beside Annif's.

Usage: python -m benchmarks.api [--annif FOLDER]
"""

import argparse
import http.client
import os
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from benchmarks.corpora import CORPORA, DATA
from benchmarks.installation import Installation, Visitor
from benchmarks.markdown import header, row
from keyco.formats import read_records

LINGUISTICS = CORPORA["linguistics"]
TEMPORARY = Path(tempfile.gettempdir())
ANNIF = Path(os.environ.get("ANNIF_VENV", TEMPORARY / "annif-peer"), "bin/annif")
WARM_UP = 20


@dataclass(frozen=True)
class Endpoint:
    address: str
    project_id: str
    token: str = ""


@contextmanager
def keyco_project() -> Iterator[Endpoint]:
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder, "home")) as keyco:
        keyco.run("import_records", "linguistics", LINGUISTICS.train)
        server = keyco.serve("--no-worker")
        Visitor(server.url).join(server.first_admin_link)
        token = keyco.run("create_token", "admin").stdout.strip()
        yield Endpoint(urlsplit(server.url).netloc, "linguistics", token)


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
            yield Endpoint(f"127.0.0.1:{port}", "ensemble")
        finally:
            process.terminate()


def milliseconds(project: Endpoint, texts: list[str]) -> list[float]:
    """Send the texts one after another, each over a new connection, and time each answer."""
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    if project.token:
        headers["Authorization"] = f"Bearer {project.token}"
    times = []
    for text in texts:
        with closing(http.client.HTTPConnection(project.address, timeout=120)) as connection:
            body = urlencode({"text": text, "limit": 10}).encode()
            started = time.perf_counter()
            connection.request("POST", f"/v1/projects/{project.project_id}/suggest", body, headers)
            response = connection.getresponse()
            answer = response.read()
            times.append(1000 * (time.perf_counter() - started))
            if response.status != 200 or b'"label"' not in answer:
                raise RuntimeError(f"{project.project_id} answered {response.status}: {answer!r}")
    return times


def texts_of(path: Path) -> list[str]:
    return [f"{record.title}. {record.abstract}" for record in read_records(path)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--annif",
        type=Path,
        default=TEMPORARY / "keyco-benchmarks/annif",
        metavar="FOLDER",
        help="holds Annif's trained projects, in a folder `linguistics` (default: %(default)s)",
    )
    trained = parser.parse_args().annif / "linguistics"
    projects = {"keyco": keyco_project()}
    if ANNIF.exists() and (trained / "projects.cfg").exists():
        projects["Annif, ensemble"] = annif_project(trained)
    else:
        print(f"Annif is left out: it needs {ANNIF} and a trained {trained}.\n")
    texts = texts_of(LINGUISTICS.train)[:WARM_UP] + texts_of(LINGUISTICS.test)
    header("one `suggest`", "median, ms", "95th percentile, ms")
    for name, started in projects.items():
        with started as project:
            times = milliseconds(project, texts)[WARM_UP:]
        slow = statistics.quantiles(times, n=20)[-1]
        row(name, f"{statistics.median(times):.1f}", f"{slow:.1f}")


if __name__ == "__main__":
    main()
