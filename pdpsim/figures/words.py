"""The reading model: the display in its font, and the letters and words that compete for it."""

from collections.abc import Iterator
from math import dist

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from pdpsim.figures.figure import LEFT, RIGHT, draw_text, number
from pdpsim.figures.parts import Part, PartFigure
from pdpsim.figures.theme import Theme
from pdpsim.model.table import Table
from pdpsim.programs.ia import readout
from pdpsim.programs.ia.font import ENDS, POSITIONS, PRESENT, RANDOM, STROKES
from pdpsim.programs.ia.kernel import FIRST_LETTER
from pdpsim.simulation.edits.reading import reader_in
from pdpsim.simulation.snapshot import Snapshot

Stroke = tuple[int, int]
"""A position, and a stroke's number."""
MOST_WORDS, MOST_LETTERS = 30, 6
_KEY = "pale bars: the peak"


class WordsFigure(PartFigure):
    id = "words"
    title = "letters and words"
    least_size = (560, 300)

    def __init__(self, snapshot: Snapshot) -> None:
        self.run = reader_in(snapshot.document)
        self.fields = readout.fields_of(self.run)
        self._earlier = snapshot.document.timeline.earlier
        self.pointed: Stroke | None = None
        self._glyphs: list[QRectF] = []
        self._rows: dict[int, QRectF] = {}

    def table(self) -> Table:
        return readout.units_table(self.run)

    def paint(self, painter: QPainter, rect: QRectF, theme: Theme) -> None:
        em, self._rows = theme.em, {}
        rect = rect.adjusted(em, 0.4 * em, -em, -0.3 * em)
        line, width = 1.45 * em, rect.width() / 5.9
        top, bottom = rect.top() + line, rect.bottom() - line
        tall = max(em, min(1.1 * width, 0.5 * (bottom - top)))
        columns = [QRectF(rect.x() + k * width, top, width - 0.7 * em, tall) for k in range(4)]
        self._glyphs = [_glyph_box(column) for column in columns]
        for position, column in enumerate(columns):
            self._paint_glyph(painter, self._glyphs[position], 0, position, theme)
            below = QRectF(column.x(), column.bottom() + 0.4 * em, column.width(), 0)
            below.setBottom(bottom - line * bool(self.earlier()))
            self._paint_pool(painter, below, position, theme)
        words = QRectF(QPointF(rect.x() + 4.15 * width, top), QPointF(rect.right(), bottom))
        heading = QRectF(words.x(), rect.y(), words.width(), line)
        if len(self.fields) > 1:
            self._paint_later_field(painter, heading, theme)
            heading.translate(0, 3.4 * line)
            words.setTop(heading.bottom())
        self._paint_pool(painter, words, readout.WORDS, theme)
        known = len(readout.pool(self.run, readout.WORDS))
        draw_text(painter, heading, f"Words (of {known:,})", theme.muted, LEFT)
        heading = QRectF(rect.x(), rect.y(), 4 * width, line)
        draw_text(painter, heading, self._caption(0), self._ink_of(0, theme), LEFT)
        foot = QRectF(rect.x(), bottom, rect.width(), line)
        if self._rows and theme.width_of(self.verdict() + _KEY, 1.2) < foot.width():
            draw_text(painter, foot, _KEY, theme.muted, RIGHT)
        above = QRectF(rect.x(), bottom - line, 4 * width, line)
        draw_text(painter, above, self.earlier(), theme.muted, LEFT)
        painter.setFont(theme.font(bold=True))
        draw_text(painter, foot, self.verdict(), theme.ink, LEFT)

    def verdict(self) -> str:
        if not (choice := readout.choice_of(self.run)):
            return ""
        now, best = readout.chance_right(self.run), self.run.state.best_choice[0]
        return f"{choice.right} or {choice.wrong}? Right {best:.1%} at best, and {now:.1%} now"

    def earlier(self) -> str:
        """The best that the last few displays did with the same forced choice, the latest first."""
        choice = self.run.program.traits(self.run)["choice"] if self.verdict() else None
        results = [
            f"{run.traits.get('display')} {run.curve.high.max():.1%}"
            for run in reversed(self._earlier)
            if choice and run.curve.length and run.traits.get("choice") == choice
        ]
        return f"Earlier, at best: {', '.join(results[:3])}" if results else ""

    @property
    def _field_on_show(self) -> int:
        return max(0, sum(onset <= self.run.epoch for onset, _ in self.fields) - 1)

    def _ink_of(self, field: int, theme: Theme) -> str:
        return theme.ink if field == self._field_on_show else theme.muted

    def _caption(self, field: int) -> str:
        if not self.fields:
            return "Type four letters after Show, and press Enter"
        onset = self.fields[field][0]
        if field == len(self.fields) - 1:
            return f"From cycle {onset:,}"
        last = self.fields[field + 1][0] - 1
        return f"Cycles {onset:,} to {last:,}"

    def _paint_later_field(self, painter: QPainter, heading: QRectF, theme: Theme) -> None:
        field, height = max(1, self._field_on_show), 2.1 * heading.height()
        draw_text(painter, heading, self._caption(field), self._ink_of(field, theme), LEFT)
        step = min(0.95 * height, heading.width() / POSITIONS)
        for position in range(POSITIONS):
            box = _glyph_box(QRectF(heading.x() + position * step, heading.bottom(), step, height))
            self._paint_glyph(painter, box, field, position, theme)

    def _paint_glyph(
        self, painter: QPainter, box: QRectF, field: int, position: int, theme: Theme
    ) -> None:
        """A stroke is solid if it is there, faint if not, and a smudge if it cannot be seen."""
        trial, thick = self.run.state.trial, max(2.0, box.width() / 13)
        detectors = trial.fields[field, position] * (field < len(self.fields))
        is_random = chr(trial.text[field, position]) == RANDOM
        if is_random and field == self._field_on_show:
            seen = self.run.arrays.activation[:FIRST_LETTER]
            detectors = seen.reshape(POSITIONS, 2, STROKES)[position]
        hidden = ~detectors.any(axis=0) & detectors.any() | trial.rubbed[position] & (field == 0)
        present = (detectors[PRESENT] > 0) & ~hidden
        pointed = [self.pointed == (position, k) and not field for k in range(STROKES)]
        for chosen, colour, width in (
            (hidden, theme.fixed, 2.4 * thick),
            (~hidden, theme.border, 1),
            (present, theme.ink, thick),
            (pointed, theme.accent, 0.6 * thick),
        ):
            painter.setPen(QPen(QColor(colour), width, c=Qt.PenCapStyle.RoundCap))
            for stroke, is_chosen in zip(_strokes(box), chosen, strict=True):
                if is_chosen:
                    painter.drawLine(stroke)
        if is_random and not detectors.any():
            draw_text(painter, box, RANDOM, theme.ink)

    def contenders(self, pool: int, most: int) -> list[int]:
        """Those that have risen above 0, the highest peak first; and a forced choice's letters."""
        units, state = np.array(readout.pool(self.run, pool)), self.run.state
        asked = units[state.trial.choice[1:]].tolist() if state.trial.choice[0] == pool else []
        risen = units[state.peak[units] > max(0, self.run.config.word.rest * (pool == POSITIONS))]
        ranked = risen[np.argsort(-state.peak[risen], kind="stable")][:most].tolist()
        kept = list(dict.fromkeys([*asked, *ranked]))[:most]
        return sorted(kept, key=lambda unit: -state.peak[unit])

    def _paint_pool(self, painter: QPainter, rect: QRectF, pool: int, theme: Theme) -> None:
        em, is_words, run = theme.em, pool == readout.WORDS, self.run
        level, line = run.config.word if is_words else run.config.letter, 1.4 * em
        low, high = min(0, level.low), max(0.01, level.high)
        most = max(0, min(MOST_WORDS if is_words else MOST_LETTERS, int(rect.height() / line)))
        for k, unit in enumerate(self.contenders(pool, most)):
            row = self._rows[unit] = QRectF(rect.x(), rect.y() + k * line, rect.width(), line - 2)
            bar = row.adjusted((3.8 if is_words else 1.2) * em, 0, 0, 0)
            value = run.arrays.activation[unit]
            painter.fillRect(bar, QColor(theme.tile))
            for amount, shade in (max(0, run.state.peak[unit]), 0.3), (value, 0.7 * np.sign(value)):
                zero, end = (bar.width() * np.interp(x, (low, high), (0, 1)) for x in (0, amount))
                filled = QRectF(bar.x() + min(zero, end), bar.y(), abs(end - zero), bar.height())
                painter.fillRect(filled, theme.shade(shade))
            name = readout.name_of(run, unit).upper()
            draw_text(painter, row.adjusted(2, 0, 0, 0), name, theme.ink, LEFT)
            draw_text(painter, row.adjusted(0, 0, -2, 0), number(value), theme.ink, RIGHT)
            if self.selected and self.selected.unit == unit:
                painter.setPen(QPen(QColor(theme.accent), 2))
                painter.drawRect(row.adjusted(-1, 0, 0, 0))

    def stroke_at(self, point: QPointF) -> Stroke | None:
        """The nearest one, in the first field."""
        for position, box in enumerate(self._glyphs if self.fields else []):
            margin = box.width() / 6
            if box.adjusted(-margin, -margin, margin, margin).contains(point):
                gaps = [_distance(point, stroke) for stroke in _strokes(box)]
                return position, int(np.argmin(gaps))
        return None

    def middle_of(self, stroke: Stroke) -> QPointF:
        return list(_strokes(self._glyphs[stroke[0]]))[stroke[1]].center()

    def part_at(self, point: QPointF) -> Part | None:
        # With the gaps between the bars, so that no click falls through.
        units = (u for u, row in self._rows.items() if row.adjusted(0, -2, 0, 2).contains(point))
        return next((Part("activation", unit) for unit in units), None)

    def rect_of(self, part: Part) -> QRectF | None:
        return self._rows.get(part.unit)


def _glyph_box(room: QRectF) -> QRectF:
    height = 0.84 * min(room.height(), room.width() / 0.72)
    box = QRectF(0, 0, 0.72 * height, height)
    box.moveCenter(room.center())
    return box


def _strokes(box: QRectF) -> Iterator[QLineF]:
    across, down = box.width() / 2, box.height() / 2
    for x0, y0, x1, y1 in ENDS:
        yield QLineF(x0 * across, y0 * down, x1 * across, y1 * down).translated(box.topLeft())


def _distance(point: QPointF, stroke: QLineF) -> float:
    """Its very ends are left out, since other strokes meet it there."""
    along = (stroke.pointAt(share) for share in np.linspace(0.15, 0.85, 15).tolist())
    return min(dist((point.x(), point.y()), (at.x(), at.y())) for at in along)
