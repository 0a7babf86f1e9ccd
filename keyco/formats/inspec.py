"""Hulth's Inspec corpus: `ID.abstr`, with `ID.contr` and `ID.uncontr` beside it."""

import re
from collections.abc import Iterator
from pathlib import Path

from keyco.formats.entries import ReadOptions
from keyco.formats.files import File
from keyco.formats.raw_records import RawRecord, Scheme, labelled

_SCHEMES = ("contr", "uncontr")


def recognises(file: File) -> bool:
    return file.suffix == ".abstr"


def is_companion(path: Path) -> bool:
    return path.suffix[1:] in _SCHEMES and path.with_suffix(".abstr").is_file()


def read(file: File, options: ReadOptions) -> Iterator[RawRecord]:
    # A wrapped title goes on after a tab; the abstract starts at the margin.
    title, *abstract = re.split(r"\n(?![\t ])", file.text().strip(), maxsplit=1)
    paths = {name: file.path.with_suffix(f".{name}") for name in _SCHEMES}
    schemes = [
        Scheme(name, labelled(file.beside(path).text().split(";")))
        for name, path in paths.items()
        if path.is_file()
    ]
    text = " ".join("".join(abstract).split())
    yield RawRecord("", file.path.stem, " ".join(title.split()), text, "en", schemes)
