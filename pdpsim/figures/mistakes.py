"""A gallery of the pictures that the network gets wrong, with the largest error first."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from pdpsim.analysis.confusion import Answers, answering
from pdpsim.analysis.handwriting import Hand, pictured_input
from pdpsim.figures.figure import LEFT, Figure, draw_text
from pdpsim.figures.pictures import draw_framed, fitted
from pdpsim.figures.theme import Theme
from pdpsim.model.errors import PdpError
from pdpsim.model.steps import finish
from pdpsim.model.table import Row, Table
from pdpsim.programs.base.run import Run
from pdpsim.simulation.snapshot import Snapshot

_TILE_WIDTH, _TILE_HEIGHT, _HEADING = 6.4, 5.5, 1.9  # In ems.


def has_gallery(run: Run) -> bool:
    return run.program.takes_targets and pictured_input(run.network) is not None


def tiles_in(rect: QRectF, em: float) -> tuple[int, int]:
    """How many rows and columns fit."""
    rows = int((rect.height() / em - _HEADING) / _TILE_HEIGHT)
    return max(1, rows), max(1, int(rect.width() / em / _TILE_WIDTH))


class Gallery(Figure):
    """Its spots are indices into the answers' rows."""

    id = "mistakes"
    title = "mistakes"

    def __init__(self, answers: Answers, hand: Hand, first_row: int = 0) -> None:
        self.answers, self._hand, self._first_row = answers, hand, first_row
        self._boxes: dict[int, QRectF] = {}

    def table(self) -> Table:
        answers = self.answers
        classes = ["target", "predicted"] * bool(answers.classes)
        rows: list[Row] = [
            [self._name(k), *self._classes(k), float(answers.results.pss[k])]
            for k in answers.mistakes
        ]
        return Table(["pattern", *classes, "pss"], rows)

    def describe(self, index: int) -> str:
        classes = self._classes(index)
        words = f": target {classes[0]}, predicted {classes[1]}" if classes else ""
        return f"{self._name(index)}{words}, pss {self.answers.results.pss[index]:.3f}"

    def spot_at(self, point: QPointF) -> int | None:
        return next((index for index, box in self._boxes.items() if box.contains(point)), None)

    def rect_of(self, index: int) -> QRectF:
        return self._boxes.get(index, QRectF())

    def paint(self, painter: QPainter, rect: QRectF, theme: Theme) -> None:
        answers, em, (rows, columns) = self.answers, theme.em, tiles_in(rect, theme.em)
        heading = f"{answers.set_name}: {len(answers.mistakes):,} of {len(answers.rows):,} wrong"
        if len(answers.mistakes):
            heading += ", worst first" + " (target → predicted)" * bool(answers.classes)
        painter.setFont(theme.font(0.88))
        line = QRectF(rect.x() + 0.7 * em, rect.y(), rect.width() - em, _HEADING * em)
        draw_text(painter, line, heading, theme.muted, LEFT)
        width, height = rect.width() / columns, (rect.height() - line.height()) / rows
        self._boxes = {}
        painter.setFont(theme.font(0.85))
        shown = answers.mistakes[self._first_row * columns :][: rows * columns]
        for k, index in enumerate(shown.tolist()):
            x, y = rect.x() + k % columns * width, line.bottom() + k // columns * height
            self._boxes[index] = tile = QRectF(x + 1, y, width - 2, height - 2)
            picture = self._hand.picture(answers.run.patterns.inputs[answers.rows[index]])
            box = fitted(picture.shape, tile.adjusted(4, 4, -4, -1.4 * em))
            draw_framed(painter, box, picture, theme)
            caption = " → ".join(self._classes(index)) or self._name(index)
            draw_text(painter, QRectF(x, box.bottom(), width, 1.4 * em), caption, theme.ink)

    def _name(self, index: int) -> str:
        return self.answers.run.patterns.names[int(self.answers.rows[index])]

    def _classes(self, index: int) -> list[str]:
        answers = self.answers
        sides = (answers.wanted, answers.predicted) if answers.classes else ()
        return [answers.class_name(int(side[index])) for side in sides]


def gallery(snapshot: Snapshot) -> Figure:
    if not has_gallery(snapshot.run):
        raise PdpError("a gallery needs targets, and inputs with a shape: set shape input 8 8")
    return Gallery(finish(answering(snapshot.run)), Hand.of(snapshot.network, snapshot.patterns))
