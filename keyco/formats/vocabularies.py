"""Reading and writing vocabularies, whatever their format."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import IO, NamedTuple

from keyco.errors import KeycoError
from keyco.formats.cleaning import clean, keyed
from keyco.formats.entries import ReadOptions, Refusal, Unreadable
from keyco.formats.files import File
from keyco.formats.folders import Paths, found_files
from keyco.formats.outputs import Target
from keyco.formats.registry import VOCABULARY_FORMATS, named, recognise
from keyco.formats.writing import compressed, format_for
from keyco.keyphrases import Keyphrase, check_lengths
from keyco.messages import Message
from keyco.progress import Progress, silent
from keyco.text.languages import LANGUAGES
from keyco.thesauri import statements as skos
from keyco.thesauri.concepts import is_concept, key_of, keyphrases_of, links_of, text_of, texts_of
from keyco.thesauri.minted_uris import mint, minted_label
from keyco.thesauri.statements import Description, Statement, language_of, literal, ordered

_NAMELESS = mint("")
_LABELS = {skos.PREFERRED, "skosxl:prefLabel", "rdfs:label"}


class VocabularyEntry(NamedTuple):
    """What every reader of vocabularies yields."""

    position: str
    description: Description


@dataclass(frozen=True)
class ParsedVocabulary:
    """All that some vocabulary files say."""

    descriptions: Mapping[str, Description]
    """By key. Entries with no URI that differ only in case are keyed by their minted URIs."""
    language: str
    """The one that was asked for."""
    formats: tuple[str, ...]
    refusals: tuple[Refusal, ...]

    @cached_property
    def keyphrases(self) -> tuple[Keyphrase, ...]:
        return tuple(keyphrases_of(self.descriptions, self.language))

    @cached_property
    def concepts(self) -> tuple[str, ...]:
        """The keys of the descriptions that are of concepts."""
        return tuple(key for key, each in self.descriptions.items() if is_concept(each.statements))

    @cached_property
    def languages(self) -> tuple[str, ...]:
        """Those of the concepts' preferred labels, if keyco can work in them."""
        concepts = (self.descriptions[key].statements for key in self.concepts)
        tags = {text.tag for said in concepts for text in texts_of(said)[skos.PREFERRED]}
        return tuple(sorted(LANGUAGES.keys() & map(language_of, tags)))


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
    found: dict[str, Description] = {}
    formats: set[str] = set()
    refusals: list[Refusal] = []
    with found_files(paths, lambda path: False) as files:
        for done, file in enumerate(files, 1):
            if isinstance(file, Refusal):
                raise KeycoError(str(file))
            name, descriptions, refused = _read(file, options)
            formats.add(name)
            refusals += refused
            for subject, said in descriptions:
                joined = ordered(found[subject].statements + said) if subject in found else said
                found[subject] = Description(subject, joined)
            progress(done, len(files))
    keys = [key_of(subject) for subject in found]
    sharing = Counter(keys)
    by_key = {
        key if sharing[key] == 1 else description.subject: description
        for key, description in zip(keys, found.values(), strict=True)
    }
    return ParsedVocabulary(by_key, options.language, tuple(sorted(formats)), tuple(refusals))


def write_vocabulary(
    descriptions: Iterable[Description], file: IO[bytes], format: str, *, filename: str = ""
) -> list[Refusal]:
    """Write descriptions, and return those that the format cannot hold."""
    module = VOCABULARY_FORMATS[format_for(filename, format, VOCABULARY_FORMATS)].module
    with compressed(file, filename) as stream:
        target = Target(stream, format, filename.lower(), "")
        module.write(descriptions, target)
    return target.refusals


def listed(
    position: str, uri: str, labels: Iterable[tuple[str, str]], notation: str = ""
) -> VocabularyEntry:
    """Describe a row of a list: a URI, preferred labels each after its language, or both."""
    statements = [Statement(skos.TYPE, skos.CONCEPT)]
    subject = ""
    for language, text in labels:
        bare = keyed(text, uri)[1]
        subject = subject or bare.uri or (bare.label and mint(bare.label))
        if bare.label:
            statements.append(literal(skos.PREFERRED, bare.label, language.replace("_", "-")))
    if notation := clean(notation).strip():
        statements.append(literal(skos.NOTATION, notation))
    if not (subject := subject or keyed("", uri)[1].uri):
        raise KeycoError(Message("it has no label and no URI"))
    return VocabularyEntry(position, Description(subject, ordered(statements)))


def _read(file: File, options: ReadOptions) -> tuple[str, list[Description], list[Refusal]]:
    try:
        if not file.head.strip():
            raise Unreadable(Message("the file is empty"))
        name = options.format or recognise(file, VOCABULARY_FORMATS).name
        form = named(name, VOCABULARY_FORMATS)
        items = list(_checked(form.module.read(file, replace(options, format=name)), file))
    except Unreadable as error:
        raise KeycoError(str(file.refusal(error.position, error))) from error
    except UnicodeError as error:
        raise KeycoError(str(file.refusal("", error))) from error
    descriptions = [item for item in items if isinstance(item, Description)]
    refusals = [item for item in items if isinstance(item, Refusal)]
    if not any(is_concept(each.statements) for each in descriptions):
        cause = refusals or [
            file.refusal("", Message("it holds no keyphrase as {format}", format=form.title))
        ]
        raise KeycoError(str(cause[0]))
    return name, descriptions, refusals


def _checked(
    items: Iterable[VocabularyEntry | Refusal], file: File
) -> Iterator[Description | Refusal]:
    for item in items:
        if isinstance(item, Refusal):
            yield item
            continue
        try:
            _check(item.description)
        except KeycoError as error:
            yield file.refusal(item.position, error)
        else:
            yield item.description


def _check(description: Description) -> None:
    """Refuse a label or a URI that no keyphrase can have."""
    if description.subject == _NAMELESS:
        raise KeycoError(Message("it has no label and no URI"))
    for subject in (description.subject, *(other for _, other in links_of(description))):
        check_lengths(label := minted_label(subject), "" if label else subject)
    for statement in description.statements:
        if statement.predicate in _LABELS and (text := text_of(statement)):
            check_lengths(text.text)
