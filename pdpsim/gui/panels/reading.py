"""Show the reading model a display, and watch its letters and words compete."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QHBoxLayout, QToolButton

from pdpsim.figures.words import Stroke, WordsFigure
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.commands import CommandLine
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.bridge.worker import Activity, Message
from pdpsim.gui.panels.insight.chosen import fill
from pdpsim.gui.panels.panel import Panel
from pdpsim.gui.widgets.basics import Field, plain_label, tooltip, with_properties
from pdpsim.gui.widgets.figure_view import FigureView
from pdpsim.gui.widgets.wheel import ComboBox
from pdpsim.model.values import to_integer
from pdpsim.programs.ia import font
from pdpsim.programs.ia.parameters import PUBLISHED
from pdpsim.programs.ia.readout import Choice, choice_of, fields_of
from pdpsim.simulation.edits.reading import USUAL_CYCLES
from pdpsim.simulation.snapshot import Snapshot

MASK = font.MASK * font.POSITIONS
SAMPLES = {"Word": "CAVE", "Pseudoword": "MAVE", "Letter alone": "__V_"}
SAMPLE_CHOICE, SAMPLE_MASK = Choice(2, "V", "G"), 16
_DISPLAY = (
    "Type up to four letters, and press Enter. A space or _ is nothing, # is a mask, * is a K or "
    "an R, and ? is random strokes. Click a stroke below to rub it out, and again to restore it."
)


class WordsView(FigureView):
    stroke_clicked = Signal(int, int)

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.setMouseTracking(True)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point(event.position())

    def leaveEvent(self, event: QEvent) -> None:
        self._point(QPointF(-100, -100))

    def _point(self, point: QPointF) -> None:
        if isinstance(figure := self.figure, WordsFigure):
            figure.pointed = figure.stroke_at(point)
            is_live = figure.pointed or figure.part_at(point)
            shapes = Qt.CursorShape
            self.setCursor(shapes.PointingHandCursor if is_live else shapes.ArrowCursor)
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        figure = self.painted
        if event.button() != Qt.MouseButton.LeftButton or not isinstance(figure, WordsFigure):
            return
        if stroke := figure.stroke_at(event.position()):
            self.stroke_clicked.emit(*stroke)
        elif part := figure.part_at(event.position()):
            self.controller.select(part)
            self.controller.show_panel("arithmetic")


class ReadingPanel(Panel):
    """Whatever is changed here, the model reads the display again from rest."""

    id = "reading"
    title = "Reading"
    corner = "top left"
    needs_kernel = False
    comes_forward = True
    share_of_time = 0.3

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.view, self._row = WordsView(controller), QHBoxLayout()
        self._row.setContentsMargins(12, 6, 8, 2)
        self._row.setSpacing(6)
        self.display = self._add_field("Show", _DISPLAY, 5.5)
        self.display.setMaxLength(font.POSITIONS)
        self.mask_onset = self._add_field(
            "Mask at", "The cycle at which a mask covers the display. Empty is for no mask.", 4
        )
        self.mask_onset.setPlaceholderText("never")
        self.position = with_properties(ComboBox(), accessibleName="Forced choice")
        self.position.setToolTip(tooltip("Ask which of two letters was in one place."))
        self.position.addItems(["No choice", *(f"Letter {k + 1}" for k in range(font.POSITIONS))])
        self._row.addWidget(self.position)
        self._against = plain_label("against", "muted")
        self.wrong = self._add_field("", "The wrong letter of the forced choice.", 2.4)
        self._row.insertWidget(self._row.count() - 1, self._against)
        self.wrong.setAccessibleName("Wrong letter")
        self.wrong.setMaxLength(1)
        self.published = with_properties(
            QToolButton(), text="Set published strengths", objectName="choice"
        )
        self.published.setToolTip(tooltip("As in 1988, the strengths start at 0: nothing moves."))
        self._row.addWidget(self.published)
        self._row.addStretch()
        self.column.addLayout(self._row)
        self.column.addWidget(self.view, 1)
        self.samples = {name: self._sample_button(name) for name in SAMPLES}
        self.tools = [*self.samples.values()]
        self._latest = object()

        self.display.returnPressed.connect(partial(self._typed, self.display, always=True))
        self.setFocusProxy(self.display)
        self.position.activated.connect(self._ask)
        self.published.clicked.connect(self._use_published)
        self.view.stroke_clicked.connect(lambda *stroke: self._rub(stroke))
        controller.message_posted.connect(self._revert)

    def _add_field(self, name: str, meaning: str, ems: float) -> Field:
        field = with_properties(Field(), accessibleName=name, toolTip=tooltip(meaning))
        field.editingFinished.connect(partial(self._typed, field))

        def fit() -> None:
            field.setMaximumWidth(round(ems * self.controller.theme.em))

        self.controller.theme_changed.connect(fit)
        fit()
        if name:
            self._row.addWidget(plain_label(name, "muted"))
        self._row.addWidget(field)
        return field

    def _sample_button(self, name: str) -> QToolButton:
        text, (_, right, wrong) = SAMPLES[name], SAMPLE_CHOICE
        meaning = f"Show {text}, mask it at cycle {SAMPLE_MASK}, and ask: {right} or {wrong}?"
        button = with_properties(QToolButton(), text=name, toolTip=tooltip(meaning))
        button.setObjectName("choice")
        button.clicked.connect(lambda: self._show_sample(text))
        return button

    def _show_sample(self, text: str) -> None:
        run = self.controller.snapshot.run
        lines = [
            commands.trial([(1, text), (SAMPLE_MASK, MASK)]),
            commands.force_choice(SAMPLE_CHOICE),
        ]
        if run.settings["ncycles"] < SAMPLE_MASK:  # It would stop before the answer is at its best.
            lines.append(commands.set_parameter(run.program.parameters["ncycles"], USUAL_CYCLES))
        self._read(*lines)

    def applies_to(self, snapshot: Snapshot) -> bool:
        return snapshot.program.reads_words and snapshot.network.n_units > 0

    def refresh(self, snapshot: Snapshot) -> None:
        figure, choice = WordsFigure(snapshot), choice_of(snapshot.run)
        figure.selected = self.controller.selected
        figure.pointed = getattr(self.view.figure, "pointed", None)
        self.view.show_figure(figure)
        self.published.setVisible(not any(snapshot.run.settings[name] for name in PUBLISHED))
        fields = figure.fields
        before = self.display.text()
        fill(self.display, fields[0][1] if fields else "")
        if self.display.hasFocus() and self.display.text() != before:
            self.display.selectAll()  # It is full, so the next word must be typed over this one.
        fill(self.mask_onset, next((str(at) for at, text in fields[1:] if text == MASK), ""))
        fill(self.wrong, choice.wrong if choice else "")
        if not self.position.view().isVisible():
            self.position.setCurrentIndex(choice.position + 1 if choice else 0)
        for widget in self._against, self.wrong:
            widget.setVisible(choice is not None)

    def _revert(self, message: Message) -> None:
        if message.kind == "error":  # A refused value must not stay in its field.
            self.follow()

    def _typed(self, field: Field, *, always: bool = False) -> None:
        if not (always or field.isModified()):
            return
        field.setModified(False)
        if field is self.wrong:
            self._ask()
            return
        with self.controller.reporting():
            text = font.checked_display(self._text).upper()
            fields = [(1, text)]
            if onset := self.mask_onset.text().strip():
                fields.append((to_integer(onset, "a cycle for the mask", 2), MASK))
            lines = [commands.trial(fields), commands.force_choice(self._choice())]
            if field is self.display:
                field.setText(text)
                field.selectAll()  # The next word is typed over this one.
            else:
                rubbed = np.argwhere(self.controller.snapshot.run.state.trial.rubbed).tolist()
                lines += [commands.rub(*stroke, out=True) for stroke in rubbed]
            self._read(*lines)

    @property
    def _text(self) -> str:
        return self.display.text().upper().ljust(font.POSITIONS).replace(" ", font.BLANK)

    def _choice(self) -> Choice | None:
        """The right letter is the one on show. If none is, it stays, or else is a K."""
        if (position := self.position.currentIndex() - 1) < 0:
            return None
        old, right = choice_of(self.controller.snapshot.run), self._text[position]
        if not right.isalpha():
            right = old.right if old else "K"
        offered = self.wrong.text().upper(), old.right if old else "", "R", "G"
        return Choice(position, right, next(wrong for wrong in offered if wrong not in ("", right)))

    def _ask(self) -> None:
        self._read(commands.reset(), commands.force_choice(self._choice()))

    def _rub(self, stroke: Stroke) -> None:
        is_rubbed = self.controller.snapshot.run.state.trial.rubbed[stroke]
        self._read(commands.rub(*stroke, out=not is_rubbed))

    def _use_published(self) -> None:
        parameters = self.controller.snapshot.program.parameters
        lines = (commands.set_parameter(parameters[name], x) for name, x in PUBLISHED.items())
        self.controller.send(commands.together(lines))

    def _read(self, *changes: CommandLine) -> None:
        """The changes and the reading are one undo step."""
        controller, gesture = self.controller, object()
        self._latest = gesture  # Of two quick clicks, only the second is read.

        def read() -> None:
            run = controller.snapshot.run
            if run.program.reads_words and fields_of(run) and gesture is self._latest:
                controller.send(commands.settle(), gesture=gesture, may_be_long=True)

        if controller.activity is not Activity.IDLE:
            controller.stop()
        controller.send(commands.together(changes), gesture=gesture, then=read)
