"""The same imports on SQLite and on PostgreSQL, whose statistics know only the first domain.

Usage: python -m tests.servers python -m benchmarks.databases

PostgreSQL's CPU time is the command's plus the server's, so the server must be this run's own.
"""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

import psutil
import psycopg

from benchmarks.corpora import CORPORA
from benchmarks.installation import Installation
from benchmarks.markdown import header, row
from benchmarks.trials import Cost, cost_of

LINGUISTICS, INSPEC, TIB = (
    CORPORA[name].train for name in ("linguistics", "inspec-uncontr", "tib-de")
)
GND = TIB.with_name("vocabulary.tsv")
FIRST_IMPORT = "import_records", "linguistics", LINGUISTICS
IMPORTS: dict[str, tuple[str | Path, ...]] = {
    "Inspec, uncontr: 1,500 records": ("import_records", "inspec", INSPEC),
    "tib-de: its vocabulary": ("import_vocabulary", "tib", GND, "--language", "de"),
    "tib-de: 49,119 records": ("import_records", "tib", TIB),
}


def cpu_seconds(server: psutil.Process) -> float:
    """Add up the CPU time of a process and of its children, running or ended."""
    times = [process.cpu_times() for process in (server, *server.children())]
    return float(sum(t.user + t.system + t.children_user + t.children_system for t in times))


def cost_with_server(keyco: Installation, *arguments: str | Path) -> Cost:
    """Run a command. On PostgreSQL, the server's CPU time meanwhile counts too."""
    if not (url := keyco.settings.get("DATABASE_URL")):
        return cost_of(keyco, *arguments)
    with psycopg.connect(url) as connection:
        server = psutil.Process(psutil.Process(connection.info.backend_pid).ppid())
        idle, before = set(server.children()), cpu_seconds(server)
        cost = cost_of(keyco, *arguments)
        psutil.wait_procs(set(server.children()) - idle, timeout=10)
        return replace(cost, cpu=cost.cpu + cpu_seconds(server) - before)


def measure(folder: Path, url: str) -> None:
    sqlite = Installation(folder / "sqlite")
    postgresql = Installation(folder / "postgresql", {"DATABASE_URL": url})
    sqlite.run(*FIRST_IMPORT)
    postgresql.run(*FIRST_IMPORT)
    with psycopg.connect(url) as connection:
        connection.execute("ANALYZE")

    header(
        "Import", "SQLite, CPU s", "PostgreSQL", "Ratio", "SQLite, wall s", "PostgreSQL", "Ratio"
    )
    for name, command in IMPORTS.items():
        one, other = (cost_with_server(keyco, *command) for keyco in (sqlite, postgresql))
        row(name, *compared(one.cpu, other.cpu), *compared(one.wall, other.wall))


def compared(sqlite: float, postgresql: float) -> tuple[str, str, str]:
    return f"{sqlite:.1f}", f"{postgresql:.1f}", f"{postgresql / sqlite:.2f}"


def main() -> None:
    if not (url := os.environ.get("KEYCO_TEST_DATABASE_URL")):
        raise SystemExit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        measure(Path(folder), url)


if __name__ == "__main__":
    main()
