"""What tests of real processes share: their input, and ways to hold them up or to limit them."""

import json
import os
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

SUBJECTS = ["amphore", "atelier", "villa", "monnaie", "sépulture", "mosaïque", "fibule"]


def records_text(prefix, count, *, indexed):
    lines = []
    for number in range(count):
        first, second = SUBJECTS[number % 7], SUBJECTS[number // 7 % 7]
        record = {
            "id": f"{prefix}{number}",
            "title": f"Une {first} antique",
            "abstract": f"La fouille {number} a livré une {first} et une {second}.",
            "language": "fr",
            "keyphrases": [first.title()] if indexed else [],
        }
        lines.append(f"{json.dumps(record)}\n")
    return "".join(lines)


def write_records(path, count, *, indexed):
    path.write_text(records_text(path.stem, count, indexed=indexed))
    return path


def exported_ids(installation, slug):
    lines = installation.run("export_records", slug).stdout.splitlines()
    return {json.loads(line)["id"] for line in lines}


@contextmanager
def held_at_input(installation, pipe, *arguments):
    """Start a command that reads a pipe. Once it waits there, give it and the pipe's other end."""
    os.mkfifo(pipe)
    process = installation.start(*arguments, pipe)
    with pipe.open("wb") as file:
        yield process, file


def with_file_size_limit(installation, size):
    """The installation, with processes for which a file can't grow, as on a full disk."""
    return replace(installation, program=("prlimit", f"--fsize={size}", *installation.program))


@contextmanager
def read_only(installation):
    """The installation, with a data folder that its processes can't write, even as root."""
    modes = {path: path.stat().st_mode for path in (installation.home, *files_in(installation))}
    bound = ("setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override")
    try:
        for path, mode in modes.items():
            path.chmod(mode & 0o555)
        yield replace(installation, program=(*bound * (os.geteuid() == 0), *installation.program))
    finally:
        for path, mode in modes.items():
            path.chmod(mode)


def files_in(installation):
    return set(installation.home.rglob("*"))


def running_in_group(group):
    """Return the ids of the living processes of a process group."""
    found = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, its_group = path.read_text().rpartition(")")[2].split()[:3]
        except OSError:
            continue
        if int(its_group) == group and state != "Z":
            found.append(int(path.parent.name))
    return found


def messages(stderr):
    """Return the lines that a terminal shows in the end, without finished progress bars."""
    shown = (line.rpartition("\r")[2].strip() for line in stderr.split("\n"))
    return [line for line in shown if line and not line.endswith("/s]")]
