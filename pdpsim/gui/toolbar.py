"""The toolbar: train, step, test, reset and speed."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolBar, QToolButton

from pdpsim.gui.controller import Controller
from pdpsim.gui.icons import icon
from pdpsim.gui.wheel import Slider
from pdpsim.gui.widgets import action, having, plain_label
from pdpsim.gui.worker import Activity, Speed
from pdpsim.model.errors import counted

SPEEDS = (
    *(Speed(rate, "pattern") for rate in (1, 3, 10)),
    *(Speed(rate, "epoch") for rate in (5, 20, 100, 500, 3000)),
    Speed(0),
)
USUAL_SPEED = SPEEDS.index(Speed(100))
_STEPS = {
    "pattern": ("F6", "Learn from the next pattern."),
    "epoch": ("F7", "Learn from each pattern once."),
    "stage": ("F8", "Go on to the end of this stage."),
}


class Toolbar(QToolBar):
    def __init__(self, controller: Controller) -> None:
        super().__init__("Training", movable=False)
        self.toggleViewAction().setVisible(False)
        self._controller = controller
        send, alone = controller.send, controller.send_alone
        self.entries: dict[str, QAction] = {
            "train": action(self, "Train", self._train_or_stop, "F5", "Start or stop training."),
            "continue": action(
                self, "Continue", controller.worker.resume, "F4", "Go on to the next pause."
            ),
            **{
                size: action(self, f"Step {size}", partial(self._step, size), key, meaning)
                for size, (key, meaning) in _STEPS.items()
            },
            "test": action(
                self,
                "Test all",
                partial(send, "tall"),
                "F9",
                "Present every pattern, without learning.",
            ),
            "reset": action(
                self,
                "Reset",
                partial(alone, "reset"),
                "Ctrl+R",
                "Go back to the same starting weights.",
            ),
            "new": action(
                self,
                "New start",
                partial(alone, "newstart"),
                "Ctrl+Shift+R",
                "Start again from other random weights.",
            ),
        }
        for name, entry in self.entries.items():
            if name == "reset":
                self.addSeparator()
            self.addAction(entry)
            self.button(name).setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.button("train").setObjectName("train")
        self.addSeparator()
        self.speed = having(Slider(Qt.Orientation.Horizontal), accessibleName="Speed", pageStep=1)
        self.speed.setToolTip("The speed changes only how fast you see it, never the result.")
        self.speed.setRange(0, len(SPEEDS) - 1)
        self._speed_label = plain_label(role="muted")
        self._speed_label.setContentsMargins(6, 0, 0, 0)
        self.addWidget(plain_label("Speed  "))
        self.addWidget(self.speed)
        self.addWidget(self._speed_label)
        self.speed.valueChanged.connect(self._set_speed)
        self.speed.setValue(USUAL_SPEED)
        controller.changed.connect(self._enable)
        controller.activity_changed.connect(self._dress)
        controller.theme_changed.connect(self._dress)
        self._dress()

    def button(self, name: str) -> QToolButton:
        button = self.widgetForAction(self.entries[name])
        assert isinstance(button, QToolButton)
        return button

    def _train_or_stop(self) -> None:
        controller = self._controller
        if controller.activity is Activity.IDLE:
            controller.train("ptrain" if controller.snapshot.run.settings["shuffle"] else "strain")
        else:
            controller.stop()
            controller.tell("output", "Stopped.")

    def _step(self, size: str) -> None:
        self._controller.send_alone(f"step {size}")

    def _set_speed(self, position: int) -> None:
        speed = SPEEDS[position]
        self._controller.set_speed(speed)
        text = f"{counted(int(speed.rate), speed.unit)}/s" if speed.rate else "flat out"
        self._speed_label.setText(text)

    def _dress(self) -> None:
        theme, is_busy = self._controller.theme, self._controller.activity is not Activity.IDLE
        for name, entry in self.entries.items():
            shape = {"continue": "train", "train": "stop" if is_busy else "train"}.get(name, name)
            entry.setIcon(icon(shape, theme.paper if name == "train" else theme.ink))
        self.entries["train"].setText("Stop" if is_busy else "Train")
        self.button("train").setMinimumWidth(round(6.6 * theme.em))
        self.setIconSize(QSize(theme.em + 4, theme.em + 4))
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.speed.setFixedWidth(min(10 * theme.em, 130))
        self._enable()

    def _enable(self) -> None:
        run, activity = self._controller.snapshot.run, self._controller.activity
        for name, entry in self.entries.items():
            needs = run.network.n_units if name in ("reset", "new") else len(run.patterns)
            entry.setEnabled(bool(needs) or (name == "train" and activity is not Activity.IDLE))
            if name in _STEPS:
                entry.setVisible(name in run.rule.steps)
        self.entries["continue"].setVisible(activity is Activity.WAITING)
