"""The layout of DEFT-2016: `txt/ID.txt`, and `ref` with `ID<TAB>keyphrase;keyphrase` lines."""

import re
from collections.abc import Container, Iterable, Iterator
from pathlib import Path

from keyco.errors import KeycoError
from keyco.formats.entries import ReadOptions, Refusal, Unreadable, at_line
from keyco.formats.files import File
from keyco.formats.outputs import Output, Target, file_name
from keyco.formats.plain_text import title_and_abstract
from keyco.formats.raw_records import RawRecord, Scheme, Subject, labelled
from keyco.keyphrases import composed
from keyco.messages import Message

_REF = re.compile(r"ref(\.(txt|tsv|csv))?|.+\.ref", re.IGNORECASE)
# Beside `ref`, which has no room for a mark: DEFT's scoring tools take all of it for keyphrases.
_MARK = "machine_made"
_MARK_TEXT = b"The keyphrases in ref are suggestions by keyco. No indexer has reviewed them.\n"
_MARK_OF_SOME = b"keyco chose the keyphrases of these records. No indexer has reviewed them.\n"


def recognises(file: File) -> bool:
    name = file.path.name
    return name == "ref" or (bool(_REF.fullmatch(name)) and (file.path.parent / "txt").is_dir())


def is_companion(path: Path) -> bool:
    if path.name == "txt":
        return path.is_dir() and any(
            _REF.fullmatch(other.name) and other.is_file() for other in path.parent.iterdir()
        )
    beside_texts = path.name in ("pre", _MARK) and (path.parent / "txt").is_dir()
    return path.suffix == ".pre" or beside_texts


def read(file: File, options: ReadOptions) -> Iterator[RawRecord | Refusal]:
    if not _REF.fullmatch(file.path.name) and file.suffix == ".txt":
        yield _raw_record(file, [])
        return
    if not (folder := file.path.parent / "txt").is_dir():
        raise Unreadable(Message("there is no txt folder beside it"))
    texts = {
        composed(path.stem): path for path in sorted(folder.glob("[!.]*.[tT][xX][tT]"), key=str)
    }
    subjects: dict[str, list[Subject]] = {}
    has_semicolons = any(";" in line for _, line in file.lines())
    for number, line in file.lines():
        name, labels = _ref_line(composed(line), texts, has_semicolons=has_semicolons)
        identifier = _identifier(name, texts)
        if identifier in texts:
            subjects.setdefault(identifier, []).extend(labelled(labels))
        else:
            yield file.refusal(
                at_line(number), Message("there is no txt/{id}.txt for it", id=identifier[:200])
            )
    if (mark := file.path.parent / _MARK).exists():
        lines = mark.read_text("utf-8", errors="replace").split("\n")
        # A mark that names no record is about them all.
        marked = {_identifier(composed(line), texts) for line in lines} & texts.keys()
        subjects = {name: each for name, each in subjects.items() if marked and name not in marked}
    for identifier, path in texts.items():
        text = file.beside(path)
        try:
            yield _raw_record(text, subjects.get(identifier, []))
        except (Unreadable, OSError, UnicodeError) as error:
            yield text.refusal("", error)


def write(outputs: Iterable[Output], target: Target) -> None:
    with target.archive() as add:
        lines, marked = [], []
        for output, (name, text, line) in target.rendered(outputs, lambda o: (o, _parts(o))):
            add(f"txt/{name}", text.encode())
            lines.append(line)
            if output.record.provenance:
                marked.append(f"{name}\n")
        if marked:
            some = _MARK_OF_SOME + "".join(marked).encode()
            add(_MARK, _MARK_TEXT if len(marked) == len(lines) else some)
        add("ref", "".join(lines).encode())


def _identifier(name: str, texts: Container[str]) -> str:
    name = name.strip().strip('"')
    return name if name in texts else name.removesuffix(".txt").removesuffix(".pre")


def _ref_line(line: str, texts: Container[str], *, has_semicolons: bool) -> tuple[str, list[str]]:
    """Return a line's name and labels. Unless semicolons list them, each has its own column."""
    name, tab, labels = line.strip().partition("\t")
    if not tab and _identifier(name, texts) not in texts:  # Saved again as CSV
        name, labels, *_ = (*re.split("[;,]", name, maxsplit=1), "")
    labels = (labels.strip().partition("\t")[0] if has_semicolons else labels).strip()
    # A spreadsheet quotes a cell that holds its separator.
    if re.fullmatch(r'"([^"]|"")*"', labels):
        labels = labels[1:-1].replace('""', '"')
    return name, re.split("[;\t]", labels)


def _raw_record(text: File, subjects: list[Subject]) -> RawRecord:
    content = text.text()
    untitled = content.startswith("\n") and content.strip().count("\n") == 0
    title, abstract = ("", content.strip()) if untitled else title_and_abstract(content)
    return RawRecord(
        "", text.path.stem, title, abstract, "", [Scheme("ref", subjects)], file=text.name
    )


def _parts(output: Output) -> tuple[str, str, str]:
    record = output.record
    name = f"{record.id}.txt"
    if file_name(record.id) != record.id:
        raise KeycoError(Message("its id cannot be the name of a file"))
    labels = [keyphrase.label or keyphrase.uri for keyphrase in record.keyphrases]
    for label in labels:
        if ";" in label:
            raise KeycoError(
                Message(
                    "the keyphrase {label!r} holds a semicolon, which ends one in ref", label=label
                )
            )
    joined = ";".join(labels)
    # The closing semicolon keeps a label's own quotes from passing for a spreadsheet's.
    line = f"{name}\t{joined};\n" if joined.startswith('"') else f"{name}\t{joined}\n"
    title = " ".join(record.title.split())
    # Only a single line after an empty one is known to be an abstract without a title.
    abstract = record.abstract if title else " ".join(record.abstract.split())
    return name, f"{title}\n{abstract}\n", line
