"""A thesaurus as a table whose header names SKOS properties, as Opentheso's and SKOS Play's do."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from keyco.errors import KeycoError
from keyco.formats.cleaning import as_uri, clean, is_uri
from keyco.formats.entries import ReadOptions, Refusal, Unreadable
from keyco.formats.files import File
from keyco.formats.skos.properties import PREFIXES, PropertyColumn, as_resource, property_column
from keyco.formats.tabular import delimited
from keyco.formats.tabular.cell_lists import PLACEHOLDERS
from keyco.formats.tabular.formulas import unguarded
from keyco.formats.tabular.headers import HEADER_WITHIN
from keyco.formats.tabular.names import plain
from keyco.formats.tabular.rows import Row, Sheet
from keyco.formats.vocabularies import VocabularyEntry
from keyco.keyphrases import label_key, tidy
from keyco.messages import Message
from keyco.thesauri import statements as skos
from keyco.thesauri.concepts import concept_of
from keyco.thesauri.minted_uris import mint
from keyco.thesauri.statements import NAMESPACES, Description, Statement, literal, ordered

_OF_SUBJECTS = ("uri", "concepturi", "iri", "rdfabout", "id", "identifier", "concept", "url")
_LABELS = (skos.SYNONYM, skos.HIDDEN)
_TRUE = ("true", "1", "vrai", "wahr", "yes", "oui", "ja", "x")


def read(file: File, options: ReadOptions) -> Iterator[VocabularyEntry | Refusal]:
    if options.format == "skos-xlsx":
        from keyco.formats.tabular import xlsx

        with xlsx.opened(file) as (sheets, _):
            tables = [table for sheet in sheets if (table := _Concepts.under_header(sheet))]
    else:
        sheets = [Sheet(delimited.rows(file, d), delimiter=d) for d in delimited.DELIMITERS]
        found = [table for sheet in sheets if (table := _Concepts.under_header(sheet))]
        tables = sorted(found, key=lambda table: -len(table.columns))[:1]
    if not tables:
        raise Unreadable(
            Message("no header names a column skos:prefLabel, as in skos:prefLabel@fr")
        )
    # A link may lead to a later row, or to another sheet.
    subjects: defaultdict[str, set[str]] = defaultdict(set)
    for table in tables:
        table.name_rows(subjects, options.language)
    for table in tables:
        yield from table.entries(subjects, file)


class _Concepts:
    """The rows under one header."""

    def __init__(self, sheet: Sheet, above: Sequence[Row], header: Row, rows: list[Row]) -> None:
        self.sheet, self.header = sheet, header
        self.rows = [row for row in rows if row.cells != header.cells]
        declared = (row.cells for row in above if len(row.cells) > 2)
        self.prefixes = PREFIXES | {
            name.strip(": "): uri.strip("<> ")
            for word, name, uri, *_ in declared
            if plain(word) == "prefix"
        }
        self.columns = [
            property_column(name, place, self.prefixes) for place, name in enumerate(header.cells)
        ]
        names = [plain(name) for name in header.cells]
        self.naming = [names.index(name) for name in _OF_SUBJECTS if name in names]
        self.has_uris = not {"uri", "concepturi", "iri"}.isdisjoint(names)
        counts = Counter(cell.strip() for row in self.rows for cell in row.cells)
        # Once, `NA` may be a synonym of North America.
        self.placeholders = {each for each in PLACEHOLDERS if counts[each] > 1}
        self.hashed = "arkid" in names or any("##" in cell for cell in counts)
        self.subjects: list[str] = []

    @classmethod
    def under_header(cls, sheet: Sheet) -> "_Concepts | None":
        filled = (row for row in sheet.rows if not row.is_empty)
        above: list[Row] = []
        for row in islice(filled, HEADER_WITHIN):
            short = (cell for cell in row.cells if len(cell) < 100)
            if any(
                property_column(cell, 0, PREFIXES).predicate == skos.PREFERRED for cell in short
            ):
                return cls(sheet, above, row, list(filled))
            above.append(row)
        return None

    def name_rows(self, subjects: defaultdict[str, set[str]], language: str) -> None:
        """Find each row's subject, and note it under the row's ids and preferred labels."""
        for row in self.rows:
            cells = self._cells(row)
            ids = [cells[place] for place in self.naming if cells[place]]
            labels = [
                literal(skos.PREFERRED, tidy(cell), column.language)
                for column, cell in zip(self.columns, cells, strict=False)
                if cell and column.predicate == skos.PREFERRED
            ]
            subject = next(filter(None, (as_resource(each, self.prefixes) for each in ids)), "")
            if labels and not subject:
                subject = mint(concept_of(Description("", tuple(labels)), language).label)
            self.subjects.append(subject)
            for name in (*ids, *(label.value for label in labels)):
                subjects[label_key(name)].add(subject)

    def entries(
        self, subjects: dict[str, set[str]], file: File
    ) -> Iterator[VocabularyEntry | Refusal]:
        for row, subject in zip(self.rows, self.subjects, strict=True):
            position = self.sheet.position(row.number)
            if row.unended and (row.fault or len(row.cells) < len(self.columns)):
                raise Unreadable(Message("the file breaks off in this row"), position)
            try:
                self._check(row, subject)
                statements, unknown = self._statements(row, subject, subjects)
            except KeycoError as error:
                yield file.refusal(position, error)
                continue
            for name in unknown:
                reason = Message(
                    "the link to {name!r} is left out: it is no URI, and names no one row",
                    name=name[:80],
                )
                yield file.refusal(position, reason)
            for description in _descriptions(subject, statements):
                yield VocabularyEntry(position, description)

    def _cells(self, row: Row) -> list[str]:
        cells = [cell and unguarded(cell).strip() for cell in row.cells]
        cells = ["" if cell in self.placeholders else cell for cell in cells]
        return cells + [""] * (len(self.columns) - len(cells))

    def _check(self, row: Row, subject: str) -> None:
        if row.fault:
            raise KeycoError(row.fault)
        if any(map(str.strip, row.cells[len(self.columns) :])):
            raise KeycoError(Message("it has more cells than the header"))
        given = self._cells(row)[self.naming[0]] if self.has_uris else ""
        if given and not as_resource(given, self.prefixes):
            raise KeycoError(Message("{given!r} is not a URI", given=given[:80]))
        if not subject:
            raise KeycoError(Message("it has no label and no URI"))

    def _statements(
        self, row: Row, subject: str, subjects: dict[str, set[str]]
    ) -> tuple[list[Statement], list[str]]:
        """Return what a row says, and the links that lead nowhere."""
        statements, unknown = [], []
        filled = [pair for pair in zip(self.columns, self._cells(row), strict=False) if pair[1]]
        by_uri = {column.predicate for column, _ in filled if not column.by_id}
        for column, cell in filled:
            if column.place in self.naming and as_resource(cell, self.prefixes) == subject:
                continue
            if column.by_id and column.predicate in by_uri:  # Opentheso gives each link twice.
                continue
            for value in self._values(column, clean(cell)):
                if not column.is_link:
                    statements.append(self._statement(column, value))
                elif target := self._target(column, value, subjects):
                    statements.append(Statement(column.predicate, target))
                else:
                    unknown.append(value)
        return statements, unknown

    def _values(self, column: PropertyColumn, cell: str) -> list[str]:
        pattern = "##"
        if column.separator:
            pattern = re.escape(column.separator)
        elif column.is_link and re.match(r"<?\w+:\S", cell):
            pattern = r"##|[;|\s]+|,(?=\s|<?\w+:)"
        elif column.is_link or column.predicate in _LABELS:
            pattern = r"##|\n" if self.hashed else r"[;|\n]"
        return [value.strip() for value in re.split(pattern, cell) if value.strip()]

    def _statement(self, column: PropertyColumn, value: str) -> Statement:
        if column.predicate == skos.DEPRECATED:
            truth = "true" if value.lower() in _TRUE else "false"
            return Statement(column.predicate, truth, f"^{PREFIXES['xsd']}boolean")
        if column.datatype:
            return Statement(column.predicate, value, f"^{column.datatype}")
        if not (column.language or column.is_text) and as_uri(value):
            return Statement(column.predicate, as_uri(value))
        return literal(column.predicate, value, column.language)

    def _target(self, column: PropertyColumn, value: str, subjects: dict[str, set[str]]) -> str:
        if column.predicate == skos.TYPE and not is_uri(value.strip("<>")):
            return NAMESPACES["skos"] + value[:1].upper() + value[1:].replace(" ", "")
        named = subjects.get(label_key(value), set())
        return as_resource(value, self.prefixes) or (next(iter(named)) if len(named) == 1 else "")


def _descriptions(subject: str, statements: list[Statement]) -> Iterator[Description]:
    """A row is a concept unless it has another type.

    On a concept's row, Opentheso's `skos:member` lists the collections that hold it.
    """
    concept = Statement(skos.TYPE, skos.CONCEPT)
    if all(each.predicate != skos.TYPE for each in statements):
        statements = [*statements, concept]
    if concept in statements:
        for each in statements:
            if each.predicate == skos.MEMBER:
                yield Description(each.value, (Statement(skos.MEMBER, subject),))
        statements = [each for each in statements if each.predicate != skos.MEMBER]
    yield Description(subject, ordered(statements))
