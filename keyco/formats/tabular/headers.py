"""Finding the header among the first rows of a table."""

from collections.abc import Sequence
from statistics import median_low

from keyco.formats.entries import Doubt, Place, ReadOptions
from keyco.formats.tabular import names
from keyco.formats.tabular.rows import Row
from keyco.messages import Message

HEADER_WITHIN = 30
"""How many rows may hold the header, after a title or notes."""

_SEVERAL_NAMES = 2
"""One known name in a row may be a record's own word, such as the keyphrase `Texte`."""
_OF_TEXTS = frozenset((*names.OF_ROLES["title"], *names.OF_ROLES["abstract"]))


def known_names(row: Row, options: ReadOptions) -> int:
    """Count the cells that name a column, as is usual or as the user did.

    Without a title, an abstract or a name of the user's among them, none counts.
    """
    named = {names.plain(name) for name in options.columns.values()} - {""}
    short = [cell for cell in row.cells if 0 < len(cell) <= names.LONGEST_NAME]
    cells = names.spelled_out(short)
    given = {cell for cell in cells if named and names.plain(cell) in named}
    usual = {cell for cell in cells if names.is_usual(cell)}
    of_texts = any(names.stem_and_language(cell)[0] in _OF_TEXTS for cell in usual)
    return len(given | usual) if given or of_texts else 0


def header_among(rows: Sequence[Row], place: Place, options: ReadOptions) -> int:
    """Return the index of the header among rows that are not empty.

    Two things point to a header: it has the most known names, and it is the first row as full as
    the rest. Where they point to two rows, and each makes sense, the user is asked.
    """
    known = [known_names(row, options) for row in rows[:HEADER_WITHIN]]
    filled = [sum(bool(cell.strip()) for cell in row.cells) for row in rows]
    if not any(known):
        # Notes above a short table may outnumber its rows, so its last two count as well.
        return _first_as_full(filled, max(median_low(filled), min(filled[-2:])))
    named = max(range(len(known)), key=lambda index: (known[index], filled[index]))
    full = _first_as_full(filled, median_low(filled[named:]))
    # Rows above it that are too full for a title: it may be a record under one of them.
    rivals = [index for index in range(full, named) if filled[index] >= filled[named]]
    if not rivals:
        below = named + 1  # A header may be given twice, as codes and as words.
        twice = below + 1 < len(known) and known[below] == filled[below] >= _SEVERAL_NAMES
        if twice and rows[below].cells != rows[named].cells:
            raise _doubt(place, rows[named], rows[below])
        return named
    rival = rivals[0]
    all_names = known[named] == filled[named]
    if known[named] < _SEVERAL_NAMES and not all_names and not options.columns:
        return rival
    rival_all_names = known[rival] == filled[rival] >= _SEVERAL_NAMES
    if all_names and not rival_all_names:
        return named
    # One full row without a known name is a caption, or groups the columns. More may be a table.
    under_a_caption = len(rivals) == 1 and not known[rival]
    mostly_names = known[named] > filled[named] / 2
    if under_a_caption and mostly_names:
        return named
    raise _doubt(place, rows[rival], rows[named])


def _first_as_full(filled: Sequence[int], cells: int) -> int:
    return next(index for index, count in enumerate(filled) if count >= cells)


def _doubt(place: Place, first: Row, second: Row) -> Doubt:
    one, other = (
        " | ".join(" ".join(cell.split())[:30] for cell in row.cells[:6]) for row in (first, second)
    )
    return Doubt(
        place,
        Message(
            "the header may be row {first} ({one}) or row {second} ({other}); choose with "
            "--header-row {first} or --header-row {second}",
            first=first.number,
            one=one,
            second=second.number,
            other=other,
        ),
        "header_row",
        {str(first.number): one, str(second.number): other},
    )
