"""JSON Lines: keyco's own records, and Annif's (`text`, `subjects`, `document_id`)."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

from keyco.codings import coding_of, with_coding
from keyco.errors import KeycoError
from keyco.formats.entries import ReadOptions, Refusal, Unreadable, at_line
from keyco.formats.files import File
from keyco.formats.outputs import Output, Target
from keyco.formats.plain_text import title_and_abstract
from keyco.formats.raw_records import RawRecord, Scheme, Subject
from keyco.keyphrases import Keyphrase
from keyco.messages import Message

_SPREAD_OVER_LINES = re.compile(r'\s*(\[\s*\{|\{\s*\n\s*")')


def read(file: File, options: ReadOptions) -> Iterator[RawRecord | Refusal]:
    if _SPREAD_OVER_LINES.match(file.head):
        yield from _read_whole(file)
        return
    for number, line in file.lines():
        position = at_line(number)
        try:
            yield _raw_record(json.loads(line), position)
        except json.JSONDecodeError as error:
            yield file.refusal(position, _cause(error))
        except (KeycoError, RecursionError, ValueError) as error:
            yield file.refusal(position, error)


def write(outputs: Iterable[Output], target: Target) -> None:
    target.stream.writelines(target.rendered(outputs, partial(_line, language=target.language)))


def _read_whole(file: File) -> Iterator[RawRecord | Refusal]:
    """Read an array of records, or one indented record."""
    try:
        value = json.loads(file.text())
    except json.JSONDecodeError as error:
        raise Unreadable(_cause(error), at_line(error.lineno)) from error
    except (RecursionError, ValueError) as error:
        raise Unreadable(Message("it cannot be read ({cause})", cause=error)) from error
    for number, item in enumerate(value if isinstance(value, list) else [value], 1):
        position = Message("record {number}", number=number)
        try:
            yield _raw_record(item, position)
        except KeycoError as error:
            yield file.refusal(position, error)


def _cause(error: json.JSONDecodeError) -> str:
    return Message(
        "it is not whole, valid JSON ({cause} at column {column})",
        cause=error.msg.removesuffix(" at"),
        column=error.colno,
    )


def _raw_record(value: object, position: str) -> RawRecord:
    if not isinstance(value, dict):
        raise KeycoError(Message("it is not a JSON object"))
    fields = {name.lower(): content for name, content in value.items()}
    metadata = _metadata(given) if (given := fields.get("metadata")) else {}
    # Annif keeps a document's title among its metadata.
    for name in ("title", "abstract"):
        if name in metadata and name not in fields:
            fields[name] = "\n".join(metadata.pop(name))
    title, abstract = _text(fields.get("title"), "title"), _text(fields.get("abstract"), "abstract")
    if text := _text(fields.get("text"), "text"):
        title, abstract = (
            (title, abstract or text) if title else title_and_abstract(abstract or text)
        )
    schemes = [] if fields.get("machine_made") else _schemes(fields)
    identifier = _text(fields.get("id", fields.get("document_id")), "id")
    language = _text(fields.get("language"), "language")
    return RawRecord(position, identifier, title, abstract, language, schemes, metadata=metadata)


def _metadata(fields: object) -> dict[str, list[str]]:
    """A bare value counts as a list of one, and whatever is not text is kept as its JSON."""
    if not isinstance(fields, dict):
        raise KeycoError(
            Message("metadata must be an object, which maps each name to a list of texts")
        )
    return {
        name: [
            each if isinstance(each, str) else json.dumps(each, ensure_ascii=False)
            for each in (values if isinstance(values, list) else [values])
            if each is not None
        ]
        for name, values in fields.items()
    }


def _schemes(fields: Mapping[str, object]) -> list[Scheme]:
    uris = fields.get("uris")
    if uris and not fields.get("keyphrases"):
        return [Scheme("keyphrases", _subjects(uris, None, "uris"))]
    return [
        Scheme(name, _coded(_subjects(fields[name], uris, name), fields.get("codings")))
        if name == "keyphrases"
        else Scheme(name, _subjects(fields[name], None, name))
        for name in ("keyphrases", "subjects", "keywords")
        if fields.get(name)
    ]


def _coded(subjects: Sequence[tuple[str, str]], codings: object) -> Sequence[Subject]:
    if not codings:
        return subjects
    if not (isinstance(codings, list) and len(codings) == len(subjects)):
        raise KeycoError(Message("codings must be a list as long as keyphrases"))
    return [
        with_coding(Keyphrase(*subject), coding) if coding else subject
        for subject, coding in zip(subjects, codings, strict=True)
    ]


def _text(value: object, name: str) -> str:
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, int) and not isinstance(value, bool):
        return str(value)
    raise KeycoError(
        Message("{name} must be text, not {value}", name=name, value=json.dumps(value)[:40])
    )


def _subjects(labels: object, uris: object, name: str) -> list[tuple[str, str]]:
    if not isinstance(labels, list):
        raise KeycoError(Message("{name} must be a list", name=name))
    if uris and not (isinstance(uris, list) and len(uris) == len(labels)):
        raise KeycoError(Message("uris must be a list as long as {name}", name=name))
    parallel = uris if uris and isinstance(uris, list) else [""] * len(labels)
    return [
        (_text(label.get("label"), "a label"), _text(label.get("uri"), "a URI"))
        if isinstance(label, dict)
        else (_text(label, "a keyphrase"), _text(uri, "a URI"))
        for label, uri in zip(labels, parallel, strict=True)
    ]


def _line(output: Output, language: str) -> bytes:
    record = output.record
    fields: dict[str, object] = {
        "id": record.id,
        "title": record.title,
        "abstract": record.abstract,
        "language": record.language or language,
        "keyphrases": [keyphrase.label or keyphrase.uri for keyphrase in record.keyphrases],
    }
    if any(keyphrase.uri for keyphrase in record.keyphrases):
        fields["uris"] = [keyphrase.uri or None for keyphrase in record.keyphrases]
    if any(codings := [coding_of(keyphrase) or None for keyphrase in record.keyphrases]):
        fields["codings"] = codings
    if record.metadata:
        fields["metadata"] = dict(record.metadata)
    if made := record.provenance:
        fields |= {"machine_made": True, "scores": [round(score, 4) for score in made.scores]}
    line = json.dumps(fields, ensure_ascii=False)
    # Many readers split lines at these too, although JSON allows them in a string.
    for separator in "\x85\u2028\u2029":
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return f"{line}\n".encode()
