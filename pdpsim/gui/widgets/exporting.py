"""The export entries that every figure and table has."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QWidget

from pdpsim.analysis.method import method_lines
from pdpsim.analysis.tables import TABLES
from pdpsim.commands import Shell
from pdpsim.figures import export
from pdpsim.figures.figure import Figure
from pdpsim.figures.pinning import pin_of
from pdpsim.formats.table import table_text, write_table
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.widgets.basics import action
from pdpsim.gui.widgets.prompts import choose_save_path, suggested_path
from pdpsim.model.table import Table
from pdpsim.simulation.document import Document

FIGURE_KINDS = {"png": "Picture", "svg": "Scalable picture", "pdf": "PDF"}
TABLE_KINDS = {"csv": "Comma-separated values", "xlsx": "Excel workbook", "tsv": "Tab-separated"}


def figure_actions(
    parent: QWidget,
    controller: Controller,
    figure: Figure,
    size: QSize,
    document: Document | None = None,
) -> list[QAction]:
    """Export what is on view now, at the proportions that it has on the screen.

    `document` is the model that the figure shows. An experiment's plot has none.
    """

    def save(path: Path) -> None:
        with controller.reporting(f"Saved {path.name}."):
            if figure.id:  # The command saves it too, though without this view's zoom or scale.
                controller.echo(commands.save_figure(figure.id, path))
            export.save_figure(figure, path, size)

    def copy() -> None:
        QGuiApplication.clipboard().setImage(export.to_image(figure, size))
        controller.tell("done", "Copied the figure.")

    def pin(shell: Shell) -> None:
        method = method_lines(document) if document else ()
        made = pin_of(figure, method, size=size)
        shell.simulation.editor.write(lambda notebook: notebook.with_pin(made))

    suggestion = suggested_path(controller, figure.title)
    actions = [
        action(
            parent,
            "Pin to notebook",
            lambda: controller.call(pin, lambda _: controller.pinned.emit()),
        ),
        action(parent, "Copy figure", copy),
        action(
            parent,
            "Save figure…",
            lambda: choose_save_path(parent, "Save figure", suggestion, FIGURE_KINDS, save),
        ),
    ]
    if type(figure).table is not Figure.table:
        table_id = figure.id if figure.id in TABLES else None
        actions += table_actions(parent, controller, figure.title, figure.table, table_id=table_id)
    return actions


def table_actions(
    parent: QWidget,
    controller: Controller,
    title: str,
    make: Callable[[], Table | None],
    *,
    table_id: str | None = None,
) -> list[QAction]:
    """A table may be huge, so `make` is called in the worker's thread. It must not use widgets.

    `title` goes into the suggested file name. `table_id` is what `save table` calls the table, if
    that command can save it.
    """

    def save(path: Path) -> None:
        if table_id:
            controller.echo(commands.save_table(table_id, path))
        controller.call(
            lambda shell: write_table(path, *(make() or Table([], []))),
            lambda _: controller.tell("done", f"Saved {path.name}."),
        )

    def as_text(shell: Shell) -> str:
        header, rows = make() or Table([], [])
        return table_text([header, *rows])

    def copy() -> None:
        controller.call(as_text, QGuiApplication.clipboard().setText)

    suggestion = suggested_path(controller, title)
    return [
        action(parent, "Copy table", copy),
        action(
            parent,
            "Save table…",
            lambda: choose_save_path(parent, "Save table", suggestion, TABLE_KINDS, save),
        ),
    ]
