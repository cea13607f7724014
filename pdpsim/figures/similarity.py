"""The cluster tree, the map on principal components, and the distance matrix."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from pdpsim.analysis.hidden.items import chosen_view
from pdpsim.analysis.hidden.similarity import Frame, Similarity, comparing
from pdpsim.figures.chart import Axis, Chart, Scale, Series
from pdpsim.figures.figure import Figure, Notice, draw_number
from pdpsim.figures.marks import draw_lines, draw_pixels
from pdpsim.figures.readout import Reading
from pdpsim.figures.scales import ITEM_PITCH, written
from pdpsim.figures.side_by_side import MOST_ACROSS, SideBySide
from pdpsim.figures.theme import LIGHT, Theme
from pdpsim.model.arrays import Floats
from pdpsim.model.steps import finish
from pdpsim.model.values import listing
from pdpsim.model.views import SimilarityKind
from pdpsim.simulation.snapshot import Snapshot

MOST_EXPORTED_NAMES = 160
TITLES = {"tree": "cluster tree", "map": "similarity map", "distances": "distance matrix"}


def _kinds(found: Similarity) -> dict[str, int]:
    """A colour for each value of the colouring label. A set has the same one as its curve."""
    kinds = list(dict.fromkeys(filter(None, found.items.kinds)))
    order = found.sets if set(kinds) <= set(found.sets) else kinds
    return {kind: order.index(kind) for kind in kinds}


def _dots(points: Floats, number: int | None, label: str = "", names: Sequence[str] = ()) -> Series:
    """Once the colours run out, they come again as rings."""
    dash = (number or 0) // len(LIGHT.series) % 2
    return Series(points[:, 0], points[:, 1], label, number, "points", dash, names=names)


def _item_axis(found: Similarity, order: Sequence[int], direction: int) -> Axis:
    """The items at 0, 1, 2 and so on; or, to read downward, at 0, -1, -2."""
    kinds, items = _kinds(found), found.items
    at = {float(direction * place): item for place, item in enumerate(order)}
    return Axis(
        low=min(at) - 0.5,
        high=max(at) + 0.5,
        names={place: items.names[item] for place, item in at.items()},
        lists_items=True,
        colours={p: kinds[items.kinds[item]] for p, item in at.items() if items.kinds[item]},
    )


class TreeChart(Chart):
    """The leaves are on the left. A branch has a colour for as long as all its leaves share it."""

    def __init__(self, found: Similarity, frame: Frame) -> None:
        self.names, self.tree = found.names, frame.tree
        highest = max(each.tree.joins[-1].height for each in found.frames)
        across = Axis("distance", low=0, high=1.04 * highest or 1)
        super().__init__([], across, _item_axis(found, self.tree.leaves, -1))
        tips: dict[tuple[int, ...], tuple[float, float, int | None]] = {
            (leaf,): (0, -row, self.y.colours.get(-row))
            for row, leaf in enumerate(self.tree.leaves)
        }
        self._lines: dict[int | None, list[tuple[float, ...]]] = {}
        self._forks = []
        for height, first, second in self.tree.joins:
            ends = tips.pop(first), tips.pop(second)
            middle, shared = (ends[0][1] + ends[1][1]) / 2, ends[0][2] == ends[1][2]
            colour = ends[0][2] if shared else None
            for x, y, own in ends:
                self._lines.setdefault(own, []).append((x, y, height, y))
            self._lines.setdefault(colour, []).append((height, ends[0][1], height, ends[1][1]))
            tips[first + second] = height, middle, colour
            self._forks.append((height, middle))

    def paint(self, painter: QPainter, rect: QRectF, theme: Theme) -> None:
        low, high = (self.zoom or self.whole_ranges())[1]
        is_crowded = rect.height() - 3.5 * theme.em < ITEM_PITCH * theme.em * (high - low)
        hint = " (enlarge or zoom for every name)" * bool(
            is_crowded and rect.width() > 26 * theme.em
        )
        self.x = replace(self.x, label=f"distance{hint}")
        super().paint(painter, rect, theme)

    def paint_data(self, painter: QPainter, x: Scale, y: Scale, theme: Theme) -> None:
        width = float(np.clip(abs(y.pixels(1) - y.pixels(0)) / 4, 0.8, theme.em / 7))
        for colour, lines in self._lines.items():
            ink = QColor(theme.ink) if colour is None else theme.series_colour(colour)
            painter.setPen(QPen(ink, width))
            ends = np.array(lines, float)
            ends[:, ::2], ends[:, 1::2] = x.pixels(ends[:, ::2]), y.pixels(ends[:, 1::2])
            draw_lines(painter, ends)

    def read(self, point: QPointF) -> list[Reading]:
        """The nearest join."""
        if not self.scales:
            return []
        (x, y), forks = self.scales, np.array(self._forks)
        across, down = x.pixels(forks[:, 0]), y.pixels(forks[:, 1])
        k = int(np.hypot(across - point.x(), down - point.y()).argmin())
        height, *sides = self.tree.joins[k]
        one, other = (listing([self.names[leaf] for leaf in side], most=4) for side in sides)
        join = Reading(f"distance {written(height, 3)}", spot=QPointF(across[k], down[k]))
        return [join, Reading(f"from {one}"), Reading(f"to {other}")]


class MapChart(Chart):
    """A trail is where an item's earlier activations lie in this epoch's plane."""

    def __init__(self, found: Similarity, frame: Frame) -> None:
        plane, kinds = found.planes[frame], _kinds(found)
        self._paths = _paths(found, frame)
        self._colours = [kinds.get(kind, None if kinds else 0) for kind in found.items.kinds]
        series = []
        for colour in dict.fromkeys(self._colours):
            rows = [k for k, own in enumerate(self._colours) if own == colour]
            series.append(
                _dots(self._paths[-1, rows], colour, names=[found.names[k] for k in rows])
            )
        every = np.vstack([_paths(found, each).reshape(-1, 2) for each in found.frames])
        low, high = every.min(axis=0), every.max(axis=0)
        margin = 0.12 * (high - low).max() or 1
        labels = [f"component {k + 1} ({share:.0%})" for k, share in enumerate(plane.shares)]
        if plane.is_turned or len(found.places) > 1:  # Those in a row need equal margins.
            labels = [f"components 1 and 2 ({plane.shares.sum():.0%})", ""]
        x, y = (Axis(labels[k], low=low[k] - margin, high=high[k] + margin) for k in (0, 1))
        super().__init__(series, x, y, is_map=True)

    def paint_data(self, painter: QPainter, x: Scale, y: Scale, theme: Theme) -> None:
        pixels = np.stack([x.pixels(self._paths[..., 0]), y.pixels(self._paths[..., 1])], axis=-1)
        for item, colour in enumerate(self._colours if len(pixels) > 1 else ()):
            ink = QColor(theme.muted) if colour is None else theme.series_colour(colour)
            ink.setAlphaF(0.55)
            painter.setPen(QPen(ink, theme.em / 10, c=Qt.PenCapStyle.FlatCap))
            draw_lines(painter, np.hstack([pixels[:-1, item], pixels[1:, item]]))
        super().paint_data(painter, x, y, theme)

    def read(self, point: QPointF) -> list[Reading]:
        """The nearest item's name. Its coordinates alone mean nothing."""
        return super().read(point)[:1]


def _paths(found: Similarity, frame: Frame) -> Floats:
    """As [time, item, axis], ending at this frame."""
    shape, plane = frame.activations.shape, found.planes[frame]
    past = [f for f in found.trail if f.epoch < frame.epoch and f.activations.shape == shape]
    return np.array([plane.place(each.activations) for each in (*past, frame)])


def _farthest(found: Similarity) -> float:
    return max(float(frame.distances.max()) for frame in found.frames) or 1.0


class DistanceChart(Chart):
    """In the order of the last tree, so that its clusters show as pale blocks."""

    def __init__(self, found: Similarity, frame: Frame) -> None:
        order = found.tree.leaves
        self.values = frame.distances[np.ix_(order, order)]
        self.farthest, across = _farthest(found), _item_axis(found, order, 1)
        super().__init__([], across, _item_axis(found, order, -1), is_map=True)

    def paint_data(self, painter: QPainter, x: Scale, y: Scale, theme: Theme) -> None:
        count, shares = len(self.values), self.values / self.farthest
        across, down = x.pixels(np.arange(count + 1) - 0.5), y.pixels(0.5 - np.arange(count + 1))
        whole = QRectF(QPointF(across[0], down[0]), QPointF(across[-1], down[-1]))
        draw_pixels(painter, whole, theme.shade_all(shares))
        if (side := across[1] - across[0]) >= 2 * theme.em:
            rows, columns = (
                np.flatnonzero(s.shows(d * np.arange(count))) for s, d in ((y, -1), (x, 1))
            )
            for row in rows:
                for column in columns:
                    ink = theme.shade_and_ink(shares[row, column])[1]
                    box = QRectF(across[column], down[row], side, side)
                    draw_number(painter, box, self.values[row, column], ink)

    def read(self, point: QPointF) -> list[Reading]:
        if not self.scales:
            return []
        column, row = (
            round(self.scales[0].value(point.x())),
            round(-self.scales[1].value(point.y())),
        )
        if not (row in self.x.names and column in self.x.names):
            return []
        pair = f"{self.x.names[row]} to {self.x.names[column]}"
        return [Reading(f"{pair}: {written(self.values[row, column], 4)}")]


_CHARTS: dict[str, Callable[[Similarity, Frame], Chart]] = {
    "tree": TreeChart,
    "map": MapChart,
    "distances": DistanceChart,
}


def similarity_figure(found: Similarity) -> Chart:
    show = found.view.show
    parts = [
        (heading, _CHARTS[show](found, frame) if frame else Notice(excuse))
        for heading, frame, excuse in found.places
    ]
    legend = [_dots(np.zeros((0, 2)), number, kind) for kind, number in _kinds(found).items()]
    figure = SideBySide(found.caption, parts, legend, found.view)
    figure.farthest = _farthest(found) if show == "distances" else None
    figure.least_size = _least_size(found)
    tables = {"tree": found.tree_table, "map": found.map_table, "distances": found.distances_table}
    figure.id, figure.title, figure.make_table = show, TITLES[show], tables[show]
    return figure


def _least_size(found: Similarity) -> tuple[int, int]:
    names = LIGHT.em * len(found.names) if len(found.names) <= MOST_EXPORTED_NAMES else 0
    width, height = {
        "tree": (240, names + 120),
        "map": (380, 440),
        "distances": (max(240, names + 100), max(240, names + 180)),
    }[found.view.show]
    rows = 1 if len(found.places) <= MOST_ACROSS else 2
    return width * -(-len(found.places) // rows), height * rows


def _maker(show: SimilarityKind) -> Callable[[Snapshot], Figure]:
    def make(snapshot: Snapshot) -> Figure:
        view = replace(chosen_view(snapshot.document), show=show)
        return similarity_figure(finish(comparing(snapshot.document, view)))

    return make


SIMILARITY_FIGURES = {
    "tree": _maker("tree"),
    "map": _maker("map"),
    "distances": _maker("distances"),
}
