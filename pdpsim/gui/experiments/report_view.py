"""A report as a page that scrolls, and that is brought up to date in place."""

import html
from collections.abc import Sequence
from itertools import groupby

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QContextMenuEvent, QPalette
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QMenu, QScrollArea, QVBoxLayout, QWidget

from pdpsim.figures.export import USUAL_SIZE
from pdpsim.figures.report import PlotFigure
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.widgets.basics import plain_label, pop_up, set_submenus
from pdpsim.gui.widgets.chart_view import ChartView
from pdpsim.gui.widgets.exporting import figure_actions, table_actions
from pdpsim.model.report import Part, Plot, Report, Sheet
from pdpsim.model.table import Table

_PLOT_HEIGHT = 22
"""In ems."""


class SheetView(QLabel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self._controller = controller
        self.sheet = Sheet("", [], [])

    def show_sheet(self, sheet: Sheet) -> None:
        self.sheet, theme = sheet, self._controller.theme

        def row(cells: Sequence[str], style: str, *, wrap: bool = False) -> str:
            style += f"padding: 3px {theme.em}px 3px 6px;"
            # A number and its interval stay on one line, and prose wraps.
            texts = (c if wrap or len(c) > 26 else c.replace(" ", "\xa0") for c in cells)
            texts = (html.escape(text).replace("–", "\u2060–\u2060") for text in texts)
            return "<tr>" + "".join(f'<td style="{style}">{text}</td>' for text in texts) + "</tr>"

        stripes = f"background-color: {theme.tile};", ""
        rows = "".join(row(cells, stripes[k % 2]) for k, cells in enumerate(sheet.rows))
        header = row(sheet.header, f"color: {theme.muted}; vertical-align: bottom;", wrap=True)
        self.setAccessibleName(sheet.title)
        table = f'<table width="100%" cellspacing="0">{header}{rows}</table>'
        self.setText(f"<b>{html.escape(sheet.title)}</b>{table}")

    def export_actions(self) -> list[QAction]:
        title, header, rows = self.sheet
        return table_actions(self.window(), self._controller, title, lambda: Table(header, rows))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        pop_up(self, event.globalPos(), self.export_actions())


class PlotView(ChartView):
    def show_plot(self, plot: Plot, caption: str) -> None:
        self._captioned = PlotFigure(plot, caption)
        legend = max(0, len(plot.lines) - 4) * 1.3
        self.setFixedHeight(round((_PLOT_HEIGHT + legend) * self.controller.theme.em))
        self.show_figure(PlotFigure(plot))

    def export_actions(self) -> list[QAction]:
        self._captioned.zoom = self.zoom
        return figure_actions(self.window(), self.controller, self._captioned, USUAL_SIZE)


class ReportView(QScrollArea):
    def __init__(self, controller: Controller) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName("Results")
        self._controller = controller
        self.report = Report("", [])
        self.views: list[QWidget] = []
        self.heading = plain_label(role="heading")
        controller.theme_changed.connect(self._fill)

    def show_report(self, report: Report) -> None:
        before, self.report = self.report, report
        if [*map(type, before.parts)] != [*map(type, report.parts)]:
            self._lay_out(report.parts)
        self._fill()

    def exportable(self) -> list[SheetView | PlotView]:
        return [view for view in self.views if isinstance(view, SheetView | PlotView)]

    def list_exports(self, menu: QMenu, first: Sequence[tuple[str, list[QAction]]]) -> None:
        """Fill a menu with a submenu for each of these, and then for each table and plot."""
        own = [(view.accessibleName(), view.export_actions()) for view in self.exportable()]
        set_submenus(menu, [*first, *own])

    def _lay_out(self, parts: Sequence[Part]) -> None:
        page, self.views = QWidget(), []
        page.setBackgroundRole(QPalette.ColorRole.Base)
        column = QVBoxLayout(page)
        column.setContentsMargins(16, 12, 16, 12)
        column.setSpacing(12)
        self.heading = plain_label(role="heading", wrap=True)
        column.addWidget(self.heading)
        for are_plots, group in groupby(parts, lambda part: isinstance(part, Plot)):
            box = QHBoxLayout() if are_plots else QVBoxLayout()
            column.addLayout(box)
            for part in group:
                self.views.append(self._view_for(part))
                box.addWidget(self.views[-1])
        column.addStretch()
        self.setWidget(page)

    def _view_for(self, part: Part) -> QWidget:
        if isinstance(part, str):
            label = plain_label(wrap=True)
            label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            return label
        return (PlotView if isinstance(part, Plot) else SheetView)(self._controller)

    def _fill(self) -> None:
        self.heading.setText(self.report.title)
        for view, part in zip(self.views, self.report.parts, strict=True):
            match view, part:
                case PlotView(), Plot():
                    view.show_plot(part, self.report.caption)
                case SheetView(), Sheet():
                    view.show_sheet(part)
                case QLabel(), str():
                    view.setText(part)
