"""How tables were read, and what became of their other rows and columns."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from django.utils.translation import gettext as _

from keyco.formats import Table
from keyco.messages import Message

TableFacts = Mapping[str, str | int]


def table_facts(tables: Sequence[Table]) -> TableFacts:
    """Return plain values, which a job can store, for tables that were read to their end."""
    placeholders = sum((table.placeholders for table in tables), Counter[str]())
    open_ends = [
        Message("{place} ({cell!r})", place=each.place, cell=each.open_end)
        for each in tables
        if each.open_end
    ]
    return {
        "header_rows": _distinct(str(table.header_row) for table in tables),
        "delimiters": _distinct(_shown(table.delimiter) for table in tables),
        "separators": _distinct(_shown(table.separator) for table in tables),
        "metadata": _distinct(
            name if name == table.columns.found[place] else f"{name}={table.columns.found[place]}"
            for table in tables
            for place, name in table.kept.items()
        ),
        "machine_made": _distinct(
            name
            for table in tables
            for place, name in table.passed_over.items()
            if place in table.columns.machine_made
        ),
        "passed_over": _distinct(
            name or f"#{place + 1}"
            for table in tables
            for place, name in table.passed_over.items()
            if place not in table.columns.machine_made
        ),
        "sheets": _distinct(name for table in tables for name in table.unread_sheets),
        "rows_above": sum(table.rows_above for table in tables),
        "empty_rows": sum(table.empty_rows for table in tables),
        "repeated_headers": sum(table.repeated_headers for table in tables),
        "short_rows": sum(table.short_rows for table in tables),
        "placeholders": _distinct(f"{cell} ({count})" for cell, count in placeholders.items()),
        "open_ends": Message("{cells}", cells=open_ends),
    }


def titled(facts: TableFacts) -> list[tuple[str, str | int]]:
    titles = {
        "header_rows": _("Header row"),
        "delimiters": _("Between cells"),
        "separators": _("Between keyphrases"),
        "metadata": _("Columns kept as metadata"),
        "machine_made": _("Columns passed over as machine-made"),
        "passed_over": _("Other columns passed over"),
        "sheets": _("Sheets passed over, hidden or without a header"),
        "rows_above": _("Rows above the header"),
        "empty_rows": _("Empty rows"),
        "repeated_headers": _("Rows that repeat the header"),
        "short_rows": _("Rows read with fewer cells than the header"),
        "placeholders": _("Cells read as empty"),
        "open_ends": _("Last cell that may be cut off, as no line break ends it"),
    }
    return [(title, facts[name]) for name, title in titles.items() if facts.get(name)]


def _distinct(values: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(filter(None, values)))


def _shown(separator: str) -> str:
    return separator and f'"{separator}"'.replace("\t", "\\t")
