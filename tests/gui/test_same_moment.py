import pytest

from pdpsim.gui.panels import panel as panel_module

pytestmark = pytest.mark.usefixtures("paced")


def disagreements(student):
    """With the weights of the present snapshot, tested afresh."""
    window, run = student.window, student.run
    panels, header = window.panels, window.message_bar.readings.values
    tss = run.evaluate().tss
    curve = panels["curve"].view.figure.series[-1]
    agreements = {
        "header": header["epoch"] == f"{run.epoch:,}" and abs(float(header["tss"]) - tss) < 1e-4,
        "weights": panels["weights"].view.figure.snapshot is student.snapshot,
        "patterns": panels["patterns"].model.snapshot is student.snapshot,
        "regions": (panels["regions"].view.figure.regions.run.weights == run.weights).all(),
        "curve": run.epochs_done < student.snapshot.document.timeline.curve.end
        or (curve.x[-1], 4 * curve.y[-1]) == pytest.approx((run.epoch, tss)),
    }
    return [name for name, agrees in agreements.items() if not agrees]


@pytest.mark.parametrize("speed", ["10 patterns", "100", "max"])
def test_every_frame_shows_one_moment(student, speed, monkeypatch):
    monkeypatch.setattr(panel_module, "QUICK_SECONDS", 1000)  # However slow this machine is.
    student.command(f"set ecrit 0 speed {speed}")
    student.panel("patterns")
    frames = []
    student.controller.changed.connect(lambda: frames.append(disagreements(student)))
    student.menu("Train", "Train until solved", settle=False)
    student.wait_for(lambda: len(frames) > 12 and student.run.epoch > 2)
    for button in "train", "pattern", "epoch":
        student.press(button)
    student.command("rewind 1")
    assert student.run.epoch == 1 and not any(frames)


@pytest.mark.parametrize("name", ["patterns", "hidden"])
def test_a_panel_that_lags_says_which_epoch_it_shows(student, name):
    student.command("train 3")
    panel = student.panel(name)
    student.wait_for(lambda: getattr(panel, "is_current", True))
    panel.seconds_between = 1000
    panel.follow()
    student.press("train", settle=False)
    student.wait_for(lambda: student.run.epoch > 10)
    shown = panel.answer.study.run if name == "hidden" else panel.model.snapshot.run
    assert shown.epoch < 10
    assert panel.lag_note.isVisible() and panel.lag_note.text() == f" at epoch {shown.epoch} "
    student.press("train")
    assert not panel.lag_note.isVisible()


@pytest.mark.parametrize(("example", "name"), [("xor", "arithmetic"), ("animals", "plot")])
def test_the_note_of_a_lag_hides_no_text_or_control(student, example, name):
    student.command(f"example {example}")
    panel = student.panel(name)
    student.wait_for(lambda: panel.is_current)
    panel.seconds_between = 1000
    panel.follow()
    student.press("train", settle=False)
    student.wait_for(panel.lag_note.isVisible)
    other = panel.page if name == "arithmetic" else panel.units.parentWidget()
    student.wait_for(lambda: not panel.lag_note.geometry().intersects(other.geometry()))
    student.controller.stop()
