"""Results for people to read: paragraphs, tables and plots, as text or as Markdown."""

import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pdpsim.model.arrays import Floats

_WIDTH = 100


class Sheet(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


class Line(NamedTuple):
    label: str
    x: Sequence[float] | Floats
    y: Sequence[float] | Floats
    colour: int
    published: bool = False
    band: tuple[Floats, Floats] | None = None
    """The ends of each point's interval."""
    dash: int = 0


@dataclass(frozen=True)
class Plot:
    title: str
    x_label: str
    y_label: str
    lines: Sequence[Line]
    kind: Literal["steps", "line", "line+points"] = "line+points"
    log_x: bool = False
    log_y: bool = False
    top: float | None = None
    marks: Mapping[float, str] = field(default_factory=dict)
    """Labelled lines across the plot, at these values of x."""
    whole_x: bool = True


Part = str | Sheet | Plot


@dataclass(frozen=True)
class Report:
    title: str
    parts: Sequence[Part]
    caption: str = ""
    """The seeds and the settings, to go with a plot that is saved on its own."""

    @property
    def plots(self) -> list[Plot]:
        return [part for part in self.parts if isinstance(part, Plot)]

    def __str__(self) -> str:
        texts = [
            part if isinstance(part, str) else _aligned(part)
            for part in self.parts
            if not isinstance(part, Plot)
        ]
        return "\n\n".join([self.title, *texts])

    def markdown(self, picture: Callable[[Plot], str]) -> str:
        """Without the title. `picture` gives the address of each plot's file."""

        def written(part: Part) -> str:
            if isinstance(part, str):
                return textwrap.fill(_escaped(part), _WIDTH, break_on_hyphens=False)
            if isinstance(part, Plot):
                return f"![{_escaped(part.title)}]({picture(part)})"
            rows = [part.header, ["---"] * len(part.header), *part.rows]
            lines = [f"| {' | '.join(map(_escaped, row))} |" for row in rows]
            return "\n".join([f"**{_escaped(part.title)}**", "", *lines])

        return "\n\n".join(map(written, self.parts))


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*|<\[\]])", r"\\\1", text)


def _aligned(sheet: Sheet) -> str:
    widths = [max(map(len, column)) for column in zip(sheet.header, *sheet.rows, strict=True)]
    rows = [sheet.header, ["-" * width for width in widths], *sheet.rows]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "\n".join([sheet.title, *lines])
