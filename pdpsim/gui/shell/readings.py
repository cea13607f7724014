"""Where the run stands: its epoch, how many patterns of each set are right, and the error."""

from collections.abc import Mapping

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QHBoxLayout, QLabel, QWidget

from pdpsim.gui.bridge.calculation import Calculation
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.bridge.worker import Activity
from pdpsim.gui.widgets.basics import plain_label, tooltip
from pdpsim.model.measures import Score
from pdpsim.model.patterns import TRAINING
from pdpsim.model.values import readable
from pdpsim.simulation.scoring import Scores, scoring
from pdpsim.simulation.snapshot import Snapshot

MOST_SETS = 3
"""The tooltip and the `score` command have all of them."""
MOST_LETTERS = 16
_LAST_TEST = "So large a model is tested only now and then while it trains."
_TSS = (
    "Total sum of squares: the training patterns' squared errors, added up, with the weights as "
    "they stand. It follows your edits at once. In CHIR, the number of wrong outputs."
)


class Readings(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.stage = plain_label(role="muted")
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.addWidget(self.stage)
        self._pairs: list[tuple[QLabel, QLabel]] = []
        self.values: dict[str, str] = {}
        """What is on show, by its label."""
        self._scored_epoch: int | None = None
        """Set while the scores are older than the weights."""
        self._finding: tuple[Snapshot, Calculation[Scores]] | None = None
        self._poll = QTimer(self, interval=50)
        self._poll.timeout.connect(self._follow)
        controller.changed.connect(self._follow)
        controller.activity_changed.connect(self._follow)

    def _follow(self) -> None:
        snapshot = self._controller.snapshot
        run, program = snapshot.run, snapshot.program
        self.stage.setText(program.activity(run) if run.network.n_units else "")
        shown = [(str(program.axis), f"{run.epoch:,}", f"How many {program.axis}s have been run.")]
        if program.takes_targets:
            shown += self._score_readings(snapshot)
            if self._scored_epoch is not None:
                shown.append(("at epoch", f"{self._scored_epoch:,}", _LAST_TEST))
        else:
            # It is worked out as the network runs, so an edit leaves it out of date.
            value = _reading(program.measured(run)) if run.epoch and not run.edited else "–"
            if program.learns:  # Of the last epoch, and not of a pattern that was clicked since.
                curve = snapshot.document.timeline.curve.until(run.epochs_done).low
                value = _reading(float(curve[-1])) if len(curve) else "–"
            shown.append((program.measure.name, value, program.measure.label))
        self._show(shown)

    def _score_readings(self, snapshot: Snapshot) -> list[tuple[str, str, str]]:
        scores, sets = self._current_scores(snapshot), list(snapshot.patterns.sets)
        every = "".join(f"\n{name}: {s} right ({s.share:.1%})" for name, s in scores.items())
        meaning = f"{snapshot.run.judge}{every}" if scores else ""
        labels = {name: "right" if sets == [TRAINING] else name for name in sets[:MOST_SETS]}
        suffix = " right" * (sets != [TRAINING])
        shown = [
            (
                label if len(label) <= MOST_LETTERS else f"{label[: MOST_LETTERS - 1]}…",
                f"{scores[name]}{suffix * (not k)}" if name in scores else "–",
                meaning,
            )
            for k, (name, label) in enumerate(labels.items())
        ]
        return [
            *shown,
            ("tss", _reading(scores[TRAINING].tss) if TRAINING in scores else "–", _TSS),
        ]

    def _current_scores(self, snapshot: Snapshot) -> Mapping[str, Score]:
        """A large set is tested in the background or, during training, by training itself."""
        self._poll.stop()
        self._scored_epoch = None
        is_training = self._controller.activity is Activity.TRAINING
        if (scores := snapshot.scores) is not None and (snapshot.is_quick or not is_training):
            return scores
        if not is_training:
            return self._found_in_background(snapshot) if snapshot.compiled else {}
        samples = snapshot.document.timeline.samples
        self._scored_epoch = samples[-1].epoch if samples else None
        return samples[-1].scores if samples else {}

    def _found_in_background(self, snapshot: Snapshot) -> Mapping[str, Score]:
        if not (self._finding and _are_alike(self._finding[0], snapshot)):
            if self._finding:
                self._finding[1].is_wanted = False
            self._finding = snapshot, Calculation(scoring(snapshot.run))
        if (answer := self._finding[1].answer).done():
            return answer.result()
        self._poll.start()
        return {}

    def _show(self, readings: list[tuple[str, str, str]]) -> None:
        while len(self._pairs) < len(readings):
            self._pairs.append((plain_label(role="muted"), plain_label(role="heading")))
            for widget in self._pairs[-1]:
                self._row.addWidget(widget)
        theme = self._controller.theme
        for k, (label, value) in enumerate(self._pairs):
            name, text, meaning = readings[k] if k < len(readings) else ("", "", "")
            # As wide as it will get, so that the readings do not jitter as they change.
            count, of, total = text.partition(" of ")
            widest = (
                f"{total.partition(' ')[0]}{of}{total}" if of else max(count, "0.0000", key=len)
            )
            value.setMinimumWidth(round(1.16 * theme.width_of(widest)))
            for widget, shown in (label, f"   {name}"), (value, text):
                widget.setVisible(bool(name))
                widget.setText(shown)
                widget.setToolTip(tooltip(meaning) if meaning else "")
        self.values = {name: text for name, text, _ in readings}


def _are_alike(one: Snapshot, other: Snapshot) -> bool:
    """Whether they have the same score, as when a pattern has only been clicked."""
    a, b = one.run, other.run
    is_same_model = a.config is b.config and a.encoded is b.encoded and a.settings is b.settings
    return one is other or (is_same_model and bool((a.weights == b.weights).all()))


def _reading(value: float) -> str:
    if 1e-4 <= abs(value) < 100 and value % 1:
        return f"{value:.4f}"
    return readable(value, 2 if abs(value) < 1 else 5, tiny="0.0000")
