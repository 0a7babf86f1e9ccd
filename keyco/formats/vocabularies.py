"""Reading and writing vocabularies, whatever their format."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import IO

from keyco.errors import KeycoError
from keyco.formats.entries import ParsedVocabulary, ReadOptions, Refusal, Unreadable
from keyco.formats.files import File
from keyco.formats.folders import Paths, found_files
from keyco.formats.raw_records import clean, keyed, known_language
from keyco.formats.registry import VOCABULARY_FORMATS, named, recognise
from keyco.formats.writing import format_for, opened_target
from keyco.keyphrases import MAX_LABEL_LENGTH, Keyphrase, label_key, tidy
from keyco.progress import Progress, silent


@dataclass(frozen=True, slots=True)
class Concept:
    """What every reader of vocabularies yields."""

    position: str
    keyphrase: Keyphrase
    languages: tuple[str, ...] = ()
    """The tags of its preferred labels."""


def read_vocabulary(
    paths: Paths,
    options: ReadOptions | None = None,
    progress: Progress = silent,
) -> ParsedVocabulary:
    """Read a vocabulary from files, folders and archives. Progress is counted in files.

    A bad entry is a refusal. A file that cannot be read to its end raises `KeycoError`, since
    a part of an edition must not pass for the whole.
    """
    options = options or ReadOptions()
    keyphrases: dict[str, Keyphrase] = {}
    languages: set[str] = set()
    formats: set[str] = set()
    refusals: list[Refusal] = []
    listed: list[tuple[str, ...]] = []
    with found_files(paths, lambda path: False) as files:
        for done, file in enumerate(files, 1):
            if isinstance(file, Refusal):
                raise KeycoError(str(file))
            name, items = _read(file, options)
            formats.add(name)
            listed.append(tuple({i.keyphrase.key: i for i in items if isinstance(i, Concept)}))
            for item in items:
                if isinstance(item, Refusal):
                    refusals.append(item)
                    continue
                key = item.keyphrase.key
                known = keyphrases.get(key)
                keyphrases[key] = _merged(known, item.keyphrase) if known else item.keyphrase
                languages.update(item.languages)
            progress(done, len(files))
    codes = sorted({known_language(tag) for tag in languages} - {""})
    return ParsedVocabulary(
        tuple(keyphrases.values()),
        tuple(codes),
        tuple(sorted(formats)),
        tuple(refusals),
        tuple(listed),
    )


def write_vocabulary(
    keyphrases: Iterable[Keyphrase],
    file: IO[bytes],
    format: str,
    *,
    filename: str = "",
    language: str = "",
) -> list[Refusal]:
    """Write a vocabulary, and return the keyphrases that the format cannot hold.

    `broader`, `related` and `successor` name other keyphrases by their `key`.
    """
    module = VOCABULARY_FORMATS[format_for(filename, format, VOCABULARY_FORMATS)].module
    with opened_target(file, format, filename, language) as target:
        module.write(keyphrases, target)
    return target.refusals


def _read(file: File, options: ReadOptions) -> tuple[str, list[Concept | Refusal]]:
    try:
        if not file.head.strip():
            raise Unreadable("the file is empty")
        name = options.format or recognise(file, VOCABULARY_FORMATS).name
        form = named(name, VOCABULARY_FORMATS)
        items = list(_checked(form.module.read(file, replace(options, format=name)), file))
    except Unreadable as error:
        raise KeycoError(str(file.refusal(error.position, error))) from error
    except UnicodeError as error:
        raise KeycoError(str(file.refusal("", error))) from error
    if not any(isinstance(item, Concept) for item in items):
        cause = items[0] if items else file.refusal("", f"it holds no keyphrase as {form.title}")
        raise KeycoError(str(cause))
    return name, items


def _checked(items: Iterable[Concept | Refusal], file: File) -> Iterator[Concept | Refusal]:
    for item in items:
        if isinstance(item, Refusal):
            yield item
            continue
        try:
            yield Concept(item.position, _tidied(item.keyphrase), item.languages)
        except KeycoError as error:
            yield file.refusal(item.position, error)


def _tidied(keyphrase: Keyphrase) -> Keyphrase:
    key, bare = keyed(keyphrase.label, keyphrase.uri)
    if not key:
        raise KeycoError("it has no label and no URI")
    synonyms: dict[str, str] = {}
    for synonym in map(clean, keyphrase.synonyms):
        synonyms.setdefault(label_key(synonym), tidy(synonym))
    unwanted = ("", label_key(bare.label))
    return replace(
        keyphrase,
        label=bare.label,
        uri=bare.uri,
        synonyms=tuple(
            text
            for same, text in synonyms.items()
            if same not in unwanted and len(text) <= MAX_LABEL_LENGTH
        ),
        note=clean(keyphrase.note).strip(),
        notation=clean(keyphrase.notation).strip(),
    )


def _merged(first: Keyphrase, second: Keyphrase) -> Keyphrase:
    """Join two descriptions of one concept, as files that are parts of a thesaurus give them."""
    label = first.label or second.label
    synonyms = (*first.synonyms, second.label, *second.synonyms)
    return _tidied(
        replace(
            first,
            label=label,
            synonyms=synonyms,
            note=first.note or second.note,
            notation=first.notation or second.notation,
            broader=tuple(dict.fromkeys(first.broader + second.broader)),
            related=tuple(dict.fromkeys(first.related + second.related)),
            deprecated=first.deprecated or second.deprecated,
            successor=first.successor or second.successor,
        )
    )
