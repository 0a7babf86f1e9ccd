"""The geometry of a line chart. `quality/chart.html` turns it into SVG.

Coordinates are whole numbers or strings, since a template would write a float as 1,5 in French.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from django.utils.formats import number_format

LEFT, RIGHT, TOP, BOTTOM = 52, 500, 26, 232
COLOURS = 6


@dataclass(frozen=True, slots=True)
class Axis:
    title: str
    ticks: Sequence[float]
    """Ascending. The first and the last are the ends of the axis."""
    write: Callable[[float], str]

    def place(self, value: float, start: int, end: int) -> int:
        low, high = self.ticks[0], self.ticks[-1]
        return round(start + (end - start) * ((value - low) / (high - low) if high > low else 0.5))


@dataclass(frozen=True, slots=True)
class Series:
    name: str
    points: Sequence[tuple[float, float | None]]
    """A point without a value is skipped."""
    guide: bool = False
    """Not data, but a line to compare it with."""


@dataclass(frozen=True, slots=True)
class Mark:
    x: int
    y: int
    text: str


@dataclass(frozen=True, slots=True)
class Line:
    name: str
    style: str
    marks: tuple[Mark, ...]

    @property
    def points(self) -> str:
        return " ".join(f"{mark.x},{mark.y}" for mark in self.marks)


@dataclass(frozen=True, slots=True)
class Chart:
    title: str
    caption: str
    x_title: Mark
    y_title: Mark
    x_ticks: tuple[Mark, ...]
    y_ticks: tuple[Mark, ...]
    lines: tuple[Line, ...]
    width: int = RIGHT + 30
    height: int = BOTTOM + 44
    right: int = RIGHT


def draw(title: str, caption: str, x: Axis, y: Axis, series: Iterable[Series]) -> Chart:
    return Chart(
        title,
        caption,
        x_title=Mark((LEFT + RIGHT) // 2, BOTTOM + 38, x.title),
        y_title=Mark(0, TOP - 14, y.title),
        x_ticks=tuple(Mark(x.place(at, LEFT, RIGHT), BOTTOM + 19, x.write(at)) for at in x.ticks),
        y_ticks=tuple(Mark(LEFT, y.place(at, BOTTOM, TOP), y.write(at)) for at in y.ticks),
        lines=tuple(_line(each, place, x, y) for place, each in enumerate(series)),
    )


def _line(series: Series, place: int, x: Axis, y: Axis) -> Line:
    style = f"colour-{place % COLOURS}{' dashed' if place >= COLOURS else ''}"
    marks = tuple(
        Mark(x.place(a, LEFT, RIGHT), y.place(b, BOTTOM, TOP), f"{x.write(a)}: {y.write(b)}")
        for a, b in series.points
        if b is not None
    )
    return Line(series.name, "guide dashed" if series.guide else style, marks)


def round_ticks(highest: float) -> list[float]:
    """Return up to six round values, from zero to at least `highest`."""
    highest = highest or 1
    unit = 10.0 ** math.floor(math.log10(highest / 5))
    step = next(unit * size for size in (1, 2, 5, 10) if highest / (unit * size) <= 5 + 1e-9)
    return [step * count for count in range(math.ceil(highest / step - 1e-9) + 1)]


def share_axis(title: str, highest: float = 1) -> Axis:
    return Axis(title, round_ticks(max(highest, 0.05)), lambda share: f"{100 * share:.0f} %")


def number(value: float) -> str:
    return number_format(f"{round(value, 2):g}")
