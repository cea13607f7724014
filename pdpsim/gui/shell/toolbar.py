"""The toolbar: train, step, test, reset and speed."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QToolBar, QToolButton

from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.bridge.worker import Activity
from pdpsim.gui.widgets.basics import action, explain, plain_label, with_properties
from pdpsim.gui.widgets.icons import icon
from pdpsim.gui.widgets.keys import laptop_keys
from pdpsim.gui.widgets.wheel import Slider
from pdpsim.model.speed import FLAT_OUT, Speed
from pdpsim.programs.base.program import Program
from pdpsim.programs.base.run import Run

_PATTERN_RATES = (1, 3, 10, 30)
_EPOCH_RATES = (1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000, 3000)
_STEPS = {
    "pattern": ("F6", "Learn from the next pattern."),
    "epoch": ("F7", "Learn from each pattern once."),
    "update": ("F6", "Update one unit, chosen by chance."),
    "cycle": ("F7", "Let activation spread for one cycle."),
    "stage": ("F8", "Go on to the end of this stage."),
}


def _speeds(run: Run) -> list[Speed]:
    """The slider's steps, slowest first."""
    slow = [r for r in _PATTERN_RATES if run.program.learns and r < max(2, run.epoch_length)]
    return [*(Speed(rate, "pattern") for rate in slow), *map(Speed, _EPOCH_RATES), FLAT_OUT]


def _meanings(program: Program) -> dict[str, str]:
    if program.learns:
        is_random = program.takes_targets or program.starts_random
        other = "from other random weights" if is_random else "with other luck in order and noise"
        return {
            "train": "Start or stop training.",
            "reset": "Go back to the same starting weights.",
            "new": f"Start again {other}.",
        }
    kept = "The display stays" if program.reads_words else "Weights and inputs stay"
    return {
        "train": "Let the network settle from where it stands, or stop it.",
        "reset": f"Put every unit back at rest. {kept}.",
        "new": "Put every unit back at rest, to settle with other luck.",
    }


class Toolbar(QToolBar):
    def __init__(self, controller: Controller) -> None:
        super().__init__("Training", movable=False)
        self.toggleViewAction().setVisible(False)
        self._controller = controller
        self._program: Program | None = None
        send, stop_and_send = controller.send, controller.stop_and_send
        self.entries: dict[str, QAction] = {
            "train": action(self, "Train", self._train_or_stop, laptop_keys("F5")),
            "continue": action(
                self,
                "Continue",
                controller.worker.resume,
                laptop_keys("F4"),
                "Go on to the next pause.",
            ),
            **{
                size: action(
                    self, f"Step {size}", partial(self._step, size), laptop_keys(key), meaning
                )
                for size, (key, meaning) in _STEPS.items()
            },
            "test": action(
                self,
                "Test all",
                partial(send, commands.test_all()),
                laptop_keys("F9"),
                "Present every pattern, without learning.",
            ),
            "reset": action(
                self,
                "Reset",
                partial(stop_and_send, commands.reset()),
                "Ctrl+R",
            ),
            "new": action(
                self,
                "New start",
                partial(stop_and_send, commands.new_start()),
                "Ctrl+Shift+R",
            ),
        }
        for name, entry in self.entries.items():
            if name == "reset":
                self.addSeparator()
            self.addAction(entry)
            self.button(name).setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.button("train").setObjectName("train")
        self.addSeparator()
        self.speed = with_properties(
            Slider(Qt.Orientation.Horizontal), accessibleName="Speed", pageStep=1
        )
        self.speed.setToolTip("The speed changes only how fast you see it, never the result.")
        self._speed_label = plain_label(role="muted")
        self._speed_label.setContentsMargins(6, 0, 0, 0)
        self.addWidget(plain_label("Speed  "))
        self.addWidget(self.speed)
        self.addWidget(self._speed_label)
        self.speed.valueChanged.connect(self._set_speed)
        controller.changed.connect(self._enable)
        controller.activity_changed.connect(self._apply_theme)
        controller.theme_changed.connect(self._apply_theme)
        self._apply_theme()

    def button(self, name: str) -> QToolButton:
        button = self.widgetForAction(self.entries[name])
        assert isinstance(button, QToolButton)
        return button

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_width()

    def _fit_width(self) -> None:
        """Where the window is too narrow, buttons lose their words, starting from the right."""
        buttons = [self.button(name) for name in self.entries if name != "train"]
        for button in buttons:
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        shown = [self.widgetForAction(entry) for entry in self.actions() if entry.isVisible()]
        for button in reversed(buttons):
            widths = (max(w.minimumWidth(), w.sizeHint().width()) + 2 for w in shown)
            if sum(widths) + 3 * self._controller.theme.em > self.width():
                button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)

    def _train_or_stop(self) -> None:
        controller = self._controller
        if controller.activity is Activity.IDLE:
            run = controller.snapshot.run
            train = commands.train_one_run(shuffle=run.settings["shuffle"])
            controller.train(train if run.program.learns else commands.settle())
        else:
            controller.stop()
            controller.tell("output", "Stopped.")

    def _step(self, size: str) -> None:
        self._controller.stop_and_send(commands.step(size))

    def _set_speed(self, step: int) -> None:
        self._controller.set_speed(_speeds(self._controller.snapshot.run)[step])
        self._show_speed()

    def _show_speed(self) -> None:
        """A command can ask for a speed between two steps. The slider then shows the nearer."""
        run, speed = self._controller.snapshot.run, self._controller.speed
        rates = [step.patterns_a_second(run.epoch_length) for step in _speeds(run)]
        wanted, last = speed.patterns_a_second(run.epoch_length), len(rates) - 1
        with QSignalBlocker(self.speed):
            self.speed.setRange(0, last)
            self.speed.setValue(
                min(range(last), key=lambda k: abs(rates[k] - wanted)) if wanted else last
            )
        small = "pattern" if run.program.learns else "update"
        unit = run.program.axis if speed.unit == "epoch" else small
        text = f"{speed.rate:,.7g} {unit}{'s' * (speed.rate != 1)}/s"
        self._speed_label.setText(text if wanted else "flat out")

    def _fit(self, program: Program) -> None:
        self._program = program
        for name, meaning in _meanings(program).items():
            explain(self.entries[name], meaning)
        for name in _STEPS:
            self.entries[name].setVisible(name in program.steps)
        self.entries["test"].setVisible(program.learns)
        self.entries["new"].setVisible(program.uses("seed"))
        self._fit_width()

    def _apply_theme(self) -> None:
        theme, is_busy = self._controller.theme, self._controller.activity is not Activity.IDLE
        for name, entry in self.entries.items():
            shapes = {
                "continue": "train",
                "update": "pattern",
                "cycle": "epoch",
                "train": "stop" if is_busy else "train",
            }
            shape = shapes.get(name, name)
            entry.setIcon(icon(shape, theme.paper if name == "train" else theme.ink))
        self.button("train").setMinimumWidth(round(6.6 * theme.em))
        self.setIconSize(QSize(theme.em + 4, theme.em + 4))
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._speed_label.setMinimumWidth(round(theme.width_of("3,000 epochs/s")) + 8)
        self.speed.setFixedWidth(min(10 * theme.em, 130))
        self._enable()
        self._fit_width()

    def _enable(self) -> None:
        run, activity = self._controller.snapshot.run, self._controller.activity
        if (program := run.program) is not self._program:
            self._fit(program)
        self._show_speed()
        self.entries["train"].setText(program.verb if activity is Activity.IDLE else "Stop")
        for name, entry in self.entries.items():
            needs_patterns = program.learns and name not in ("reset", "new")
            needs = len(run.patterns) if needs_patterns else run.network.n_units
            entry.setEnabled(bool(needs) or (name == "train" and activity is not Activity.IDLE))
        self.entries["continue"].setVisible(activity is Activity.WAITING)
