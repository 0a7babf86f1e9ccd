"""A table's columns of keyphrases, and of other keywords."""

import re
from collections import Counter
from collections.abc import Sequence

from keyco.errors import KeycoError
from keyco.formats.cleaning import as_uri
from keyco.formats.entries import Doubt, ReadOptions, Table
from keyco.formats.mesh import headings
from keyco.formats.raw_records import Scheme
from keyco.formats.tabular import metadata
from keyco.formats.tabular.cell_lists import PLACEHOLDERS, SOLR, paired, split
from keyco.formats.tabular.columns import Places, column
from keyco.formats.tabular.rows import Row
from keyco.formats.tabular.separators import exporter_of, separators
from keyco.messages import Message


class KeywordFields:
    """Splits the cells of each field, by the separator that a sample of rows shows."""

    def __init__(self, table: Table, sample: Sequence[Row], options: ReadOptions) -> None:
        self.table = table
        self.options = options
        self.columns = columns = table.columns
        self.found = columns.found
        self.name_counts = Counter(columns.found)
        self.exporter = exporter_of(columns.found)
        self.main = columns.mapping.get("keyphrases", "")
        self.fields = {self.main: columns.roles["keyphrases"]} if self.main else {}
        self.fields |= columns.other_subjects
        self.picked_place = column(columns.found, options.subjects)
        # DSpace tags values with a default language, so a row may have them under any.
        picked = options.subjects or "keyphrases" in options.columns
        self.fallbacks = [
            name
            for name in columns.other_subjects
            if not picked and name.partition("[")[0] == self.main.partition("[")[0]
        ]
        self.separators = {self.main: options.separator} if options.separator else {}
        table.separator = options.separator if self.main else ""
        for name, places in self.fields.items():
            cells = [r.cells[p].strip() for r in sample for p in places if p < len(r.cells)]
            self._separator(name, [cell for cell in cells if cell and cell not in PLACEHOLDERS])

    def subjects(self, cells: Sequence[str], uris: str) -> tuple[list[Scheme], list[str]]:
        """Return a row's subjects by field, and the labels that are kept as its `keywords`."""
        schemes = []
        keywords: list[str] = []
        if uris and not self.main:
            separator = self.options.separator or ("|" if "|" in uris else ";")
            subjects = [each for each in paired([], uris, separator) if each[1].strip()]
            is_picked = self.picked_place in self.columns.roles["uris"]
            schemes.append(Scheme(self.columns.mapping["uris"], subjects, is_picked=is_picked))
        for name, places in self.fields.items():
            subjects = self._of_field(name, places, cells, uris if name == self.main else "")
            for other in self.fallbacks if name == self.main else ():
                subjects = subjects or self._of_field(other, self.fields[other], cells, "")
            is_picked = self.picked_place in places
            schemes.append(
                Scheme(name, subjects, on_request=name != self.main, is_picked=is_picked)
            )
            if places[0] in self.columns.metadata:
                keywords += (label for label, _ in subjects)
        return schemes, keywords

    def _of_field(
        self, name: str, places: Places, cells: Sequence[str], uris: str
    ) -> list[tuple[str, str]]:
        filled = [cells[place] for place in places if cells[place]]
        separator = self.separators.get(name) or self._separator(name, filled, late=True)
        try:
            labels = [item.strip() for cell in filled for item in split(cell, separator)]
        except KeycoError:
            if name == self.main:
                raise
            labels = filled
        subjects = paired(labels, uris, separator)
        if separator == "||":
            pairs = [(*metadata.without_authority(label), uri) for label, uri in subjects]
            subjects = [(label, uri or as_uri(key)) for label, key, uri in pairs]
        is_mesh = "mesh" in name.lower() or "*" in "".join(filled)
        if is_mesh and not self.exporter.is_keyco:  # keyco's own labels mean what they say.
            return [
                (heading, uri)
                for label, uri in subjects
                for heading in ([label] if uri else headings(label))
            ]
        return subjects

    def _separator(self, name: str, cells: Sequence[str], *, late: bool = False) -> str:
        """Settle a field's separator, unless no cell shows one yet.

        A comma that comes `late`, after a sample with none, is part of a heading. So is one in a
        field with a column for each keyphrase.
        """
        if name in self.separators or (late and not re.search(r"[;|#^\[(]", "".join(cells))):
            return self.separators.get(name, ";")
        readings = separators(cells, name, self.exporter)
        numbered = len({self.found[place].partition("[")[0] for place in self.fields[name]}) > 1
        if late or numbered or self.name_counts[name] > 1:
            readings = [each for each in readings if each != ","]
        if len(readings) > 1 and name == self.main and self.options.needs_keyphrases:
            raise self._doubt(name, cells, *readings)
        if readings:
            self.separators[name] = readings[0]
            if name == self.main:
                self.table.separator = "," if readings[0] == SOLR else readings[0]
        return readings[0] if readings else ";"

    def _doubt(self, name: str, cells: Sequence[str], first: str, second: str) -> Doubt:
        cell = next((c for c in cells if split(c, first) != split(c, second)), cells[0])
        one, other = (
            " + ".join(f"“{item.strip()[:60]}”" for item in split(cell, each)[:5])
            for each in (first, second)
        )
        return Doubt(
            self.table.place,
            Message(
                "a cell of {name!r} may be {one} or {other}; choose with --separator "
                '"{first}" or --separator "{second}"',
                name=name,
                one=one,
                other=other,
                first=first,
                second=second,
            ),
            "separator",
            {first: one, second: other},
        )
