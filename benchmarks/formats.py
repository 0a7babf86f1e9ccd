"""Time each reader and writer on a small and a large input.

Usage: python -m benchmarks.formats [--small 100] [--large 10000]

The records are generated, seeded, with 150 words and 8 keyphrases each. Times are CPU seconds of
this process, once the format's libraries are loaded.
"""

import argparse
import json
import random
import tempfile
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from openpyxl import Workbook

from benchmarks.markdown import header, row
from keyco.formats import (
    RECORD_FORMATS,
    VOCABULARY_FORMATS,
    ReadOptions,
    read_records,
    read_vocabulary,
    write_records,
    write_vocabulary,
)
from keyco.keyphrases import Keyphrase
from keyco.records import Record
from keyco.thesauri import statements as skos
from keyco.thesauri.statements import Description, Statement, literal, ordered

# For each format that keyco cannot write from nothing: its start, a record, a subject, its end.
TEMPLATES = {
    "tei": (
        "<teiCorpus>",
        "<TEI><teiHeader><fileDesc><titleStmt><title>{r.title}</title></titleStmt>"
        "<publicationStmt><idno>{r.id}</idno></publicationStmt></fileDesc><profileDesc>"
        '<abstract>{r.abstract}</abstract><textClass><keywords scheme="s">{subjects}</keywords>'
        "</textClass></profileDesc></teiHeader></TEI>\n",
        "<term>{k.label}</term>",
        "</teiCorpus>",
    ),
    "mods": (
        "<modsCollection>",
        "<mods><identifier>{r.id}</identifier><titleInfo><title>{r.title}</title></titleInfo>"
        "<abstract>{r.abstract}</abstract>{subjects}</mods>\n",
        "<subject><topic>{k.label}</topic></subject>",
        "</modsCollection>",
    ),
    "dc": (
        '<all xmlns:dc="http://purl.org/dc/elements/1.1/">',
        "<one><dc:identifier>{r.id}</dc:identifier><dc:title>{r.title}</dc:title>"
        "<dc:description>{r.abstract}</dc:description>{subjects}</one>\n",
        "<dc:subject>{k.label}</dc:subject>",
        "</all>",
    ),
    "unimarc-xml": (
        "<collection>",
        "<record><leader>00000nam  2200000   450 </leader>"
        '<controlfield tag="001">{r.id}</controlfield>'
        '<datafield tag="200"><subfield code="a">{r.title}</subfield></datafield>'
        '<datafield tag="330"><subfield code="a">{r.abstract}</subfield></datafield>'
        "{subjects}</record>\n",
        '<datafield tag="606"><subfield code="a">{k.label}</subfield></datafield>',
        "</collection>",
    ),
    "ris": (
        "",
        "TY  - JOUR\nID  - {r.id}\nTI  - {r.title}\nAB  - {r.abstract}\n{subjects}ER  - \n",
        "KW  - {k.label}\n",
        "",
    ),
    "annif-tsv": ("", "{r.title} {r.abstract}\t{subjects}\n", "<{k.uri}> ", ""),
}
GOING_BACK = {"tei": "tei", "unimarc-xml": "unimarc-xml", "unimarc": "unimarc-xml"}
"""The formats that are written from a source, and that source's format."""
VOCABULARY_LINES = {
    "annif-tsv": ("", "<{k.uri}>\t{k.label}\n"),
    "annif-csv": ("uri,label_fr\n", "{k.uri},{k.label}\n"),
    "skos-csv": ("URI,skos:prefLabel@fr,skos:broader\n", "{k.uri},{k.label},{k.broader[0]}\n"),
    "list": ("", "{k.label}\n"),
}


def generate(count: int) -> tuple[list[Record], list[Keyphrase]]:
    chance = random.Random(0)
    words = ["".join(chance.choices("aeioulmnrstéè", k=chance.randint(2, 10))) for _ in range(5000)]

    def text(length: int) -> str:
        return " ".join(chance.choices(words, k=length))

    uris = [f"http://example.org/{number}" for number in range(count)]
    vocabulary = [
        Keyphrase(f"{text(2)} {number}", uri, (text(2),), text(15), broader=(uris[number // 10],))
        for number, uri in enumerate(uris)
    ]
    records = [
        Record(str(number), text(10), text(140), "fr", tuple(chance.sample(vocabulary, 8)))
        for number in range(count)
    ]
    return records, vocabulary


def timed(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def lay_out(format: str, records: Sequence[Record], path: Path) -> None:
    """Make the input for a format without keyco's writers."""
    if format in TEMPLATES:
        start, record, subject, end = TEMPLATES[format]
        body = (
            record.format(r=r, subjects="".join(subject.format(k=k) for k in r.keyphrases))
            for r in records
        )
        path.write_text(start + "".join(body) + end, encoding="utf-8")
    elif format == "xlsx":
        book = Workbook(write_only=True)
        sheet = book.create_sheet()
        sheet.append(["id", "title", "abstract", "keyphrases"])
        for r in records:
            sheet.append([r.id, r.title, r.abstract, ";".join(k.label for k in r.keyphrases)])
        book.save(path)
    else:
        path.mkdir()
        text, labels, separator = (
            ("abstr", "contr", ";") if format == "inspec" else ("txt", "key", "\n")
        )
        for r in records:
            (path / f"{r.id}.{text}").write_text(r.text, encoding="utf-8")
            listed = separator.join(k.label for k in r.keyphrases)
            (path / f"{r.id}.{labels}").write_text(listed, encoding="utf-8")


def time_records(format: str, records: Sequence[Record], folder: Path) -> list[float | None]:
    path = folder / f"{format}{next(iter(RECORD_FORMATS[format].extensions), '')}"
    writing = None
    if format in GOING_BACK:
        lay_out(GOING_BACK[format], records, folder / "source")
        # As a review leaves them: one subject dropped, and one added.
        records = [
            replace(record, keyphrases=(*record.keyphrases[1:], Keyphrase("ajouté")))
            for record in read_records(folder / "source")
        ]
    if RECORD_FORMATS[format].writable:
        with path.open("wb") as file:
            writing = timed(partial(write_records, records, file, format, filename=path.name))
    else:
        lay_out(format, records, path)
    return [timed(lambda: deque(read_records(path), maxlen=0)), writing]


def description_of(keyphrase: Keyphrase) -> Description:
    statements = [
        Statement(skos.TYPE, skos.CONCEPT),
        Statement(skos.BROADER, keyphrase.broader[0]),
        literal(skos.PREFERRED, keyphrase.label, "fr"),
        literal(skos.SYNONYM, keyphrase.synonyms[0], "fr"),
        literal(skos.SCOPE_NOTE, keyphrase.note, "fr"),
    ]
    return Description(keyphrase.uri, ordered(statements))


def time_vocabulary(
    format: str, keyphrases: Sequence[Keyphrase], folder: Path
) -> list[float | None]:
    path = folder / f"vocabulary{VOCABULARY_FORMATS[format].extensions[0]}"
    writing = None
    if format in VOCABULARY_LINES:
        start, line = VOCABULARY_LINES[format]
        path.write_text(start + "".join(line.format(k=k) for k in keyphrases), encoding="utf-8")
    elif format == "skos-xlsx":
        book = Workbook()
        book.worksheets[0].append(["URI", "skos:prefLabel@fr", "skos:broader"])
        for k in keyphrases:
            book.worksheets[0].append([k.uri, k.label, k.broader[0]])
        book.save(path)
    elif format == "skos-jsonld":
        context = {"@vocab": "http://www.w3.org/2004/02/skos/core#", "@language": "fr"}
        graph = [{"@id": k.uri, "prefLabel": k.label} for k in keyphrases]
        path.write_text(json.dumps({"@context": context, "@graph": graph}), encoding="utf-8")
    else:
        descriptions = [description_of(keyphrase) for keyphrase in keyphrases]
        with path.open("wb") as file:
            writing = timed(partial(write_vocabulary, descriptions, file, format))
    return [timed(partial(read_vocabulary, [path], ReadOptions(language="fr"))), writing]


def measure(count: int) -> dict[str, list[float | None]]:
    records, vocabulary = generate(count)
    with tempfile.TemporaryDirectory() as name:
        times = {f: time_records(f, records, Path(name)) for f in RECORD_FORMATS}
        return times | {
            f"{f} (vocabulary)": time_vocabulary(f, vocabulary, Path(name))
            for f in VOCABULARY_FORMATS
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", type=int, default=100)
    parser.add_argument("--large", type=int, default=10_000)
    arguments = parser.parse_args()
    sizes = (arguments.small, arguments.large)
    measure(10)  # Loads the libraries.
    small, large = map(measure, sizes)
    header("format", *(f"{work} {n:,} (s)" for n in sizes for work in ("read", "write")))
    for name in small:
        row(name, *("–" if t is None else f"{t:.3f}" for t in small[name] + large[name]))


if __name__ == "__main__":
    main()
