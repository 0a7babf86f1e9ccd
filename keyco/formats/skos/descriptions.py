"""From an RDF file's triples to a description of each resource."""

import hashlib
import sys
from collections import defaultdict
from collections.abc import Iterator

from pyoxigraph import Literal, NamedNode, Quad

from keyco.formats.entries import Unreadable
from keyco.messages import Message
from keyco.thesauri.concepts import MAY_BE_RESOURCES, concept_of, is_concept
from keyco.thesauri.minted_uris import mint
from keyco.thesauri.statements import Description, Statement, Triple, ordered, prefixed

_PLAIN = "http://www.w3.org/2001/XMLSchema#string"
MAX_COPIES = 20
"""A blank node is copied to each statement that leads to it, up to this many times the file."""


class Graph:
    """A file's statements, by subject."""

    def __init__(self) -> None:
        self._said: defaultdict[str, list[Statement]] = defaultdict(list)
        self._room = 0

    def add(self, quad: Quad) -> None:
        predicate, value = prefixed(quad.predicate.value), quad.object
        if isinstance(value, Literal):
            language = value.language or ""
            datatype = _PLAIN if language else value.datatype.value
            tag = f"@{language}" if datatype == _PLAIN else f"^{datatype}"
            statement = Statement(predicate, value.value, sys.intern(tag))
        else:
            statement = Statement(predicate, _name(value))
        self._said[_name(quad.subject)].append(statement)
        self._room += MAX_COPIES

    def descriptions(self, language: str) -> Iterator[Description]:
        """Blank nodes, and labels and notes that are resources, are nested where they are used."""
        named = {
            subject: mint(concept_of(self._description(subject, {}), language).label)
            for subject, said in self._said.items()
            if subject.startswith("_:") and is_concept(tuple(said))
        }
        nesting = [
            (subject, each.value)
            for subject, said in self._said.items()
            for each in said
            if self._nests(each)
        ]
        outer = {subject for subject, _ in nesting}
        inner = {value for _, value in nesting if value not in named}
        for subject in (subject for subject in self._said if subject not in inner):
            statements = (
                self._description(subject, named).statements
                if subject in outer
                else ordered(self._said[subject])
            )
            if subject.startswith("_:") and subject not in named:
                digest = hashlib.blake2b(repr(statements).encode(), digest_size=12).hexdigest()
                named[subject] = f"_:{digest}"
            yield Description(named.get(subject, subject), statements)

    def _description(self, subject: str, named: dict[str, str]) -> Description:
        statements = (
            self._with_nested(each, named) if self._nests(each) else each
            for each in self._said[subject]
        )
        return Description(subject, ordered(statements))

    def _nests(self, statement: Statement) -> bool:
        predicate, value, tag, _ = statement
        if tag:
            return False
        if predicate in MAY_BE_RESOURCES and value in self._said:
            return not is_concept(tuple(self._said[value]))
        return value.startswith("_:")

    def _with_nested(self, statement: Statement, named: dict[str, str]) -> Statement:
        """Number the blank nodes from 0, since the parser's names differ from run to run."""
        if statement.value in named:
            return statement._replace(value=named[statement.value])
        nodes, names = [statement.value], {statement.value: "_:0"}
        if not statement.value.startswith("_:"):
            names[statement.value] = statement.value
        nested: list[Triple] = []
        for node in nodes:
            for predicate, value, tag, _ in self._said.get(node, ()):
                blank = not tag and value.startswith("_:")
                if blank and value not in names and value not in named:
                    names[value] = f"_:{len(names)}"
                    nodes.append(value)
                name = named.get(value) or names[value] if blank else value
                nested.append((names[node], predicate, name, tag))
        self._room -= len(nested)
        if self._room < 0:
            raise Unreadable(
                Message("its blank nodes are shared by too many statements: give them URIs")
            )
        return Statement(statement.predicate, names[statement.value], "", tuple(sorted(nested)))


def _name(term: object) -> str:
    """Return one string for all the statements that name a resource, to save memory."""
    return sys.intern(term.value if isinstance(term, NamedNode) else str(term))
