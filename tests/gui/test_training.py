import gc
import itertools
import threading
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtWidgets import QApplication

import pdpsim
from pdpsim.commands.examples import examples
from pdpsim.figures.figure import Notice


def test_window_opens_ready_to_train_and_trains_as_python_does(student):
    student.flat_out()
    student.press("train")
    alone = pdpsim.example("xor")
    alone.train()
    assert student.message.startswith(f"Solved at epoch {alone.epoch}")
    assert student.window.message_bar.readings.values["epoch"] == str(alone.epoch)
    assert np.array_equal(student.run.weights, alone.run.weights)
    assert "> strain" in student.transcript


def test_stepping_pausing_and_changing_speed_give_the_same_run(student):
    for name in "pattern", "pattern", "test", "epoch", "epoch", "pattern":
        student.press(name)
    assert (student.run.epoch, student.run.pattern) == (3, 0)
    student.press("train", settle=False)
    student.wait_for(lambda: student.run.epoch > 10)
    student.press("train")
    assert student.message == "Stopped."
    student.flat_out()
    student.press("train")
    alone = pdpsim.example("xor")
    alone.train(student.run.epoch)
    assert np.array_equal(student.run.weights, alone.run.weights)


def test_stop_answers_when_training_flat_out(student):
    student.command("set ecrit 0")
    student.flat_out()
    student.menu("Train", "Train until solved", settle=False)
    student.wait_for(lambda: student.run.epoch > 50_000)
    assert student.window.toolbar.button("train").text() == "Stop"
    student.press("train")
    stopped_at = student.run.epoch
    student.qtbot.wait(100)
    assert student.run.epoch == stopped_at
    assert student.window.toolbar.button("train").text() == "Train"


def test_slowest_speed_presents_one_pattern_and_waits(student, monkeypatch):
    clock = SimpleNamespace(perf_counter=lambda: 0.0)  # Time stands still, so its wait never ends.
    monkeypatch.setattr("pdpsim.gui.bridge.worker.time", clock)
    student.qtbot.keyClick(student.window.toolbar.speed, Qt.Key.Key_Home)
    student.press("train", settle=False)
    student.wait_for(lambda: student.run.presented)
    assert student.run.presented == 1
    student.flat_out()
    student.settle()
    assert student.message.startswith("Solved")


def test_reset_repeats_the_start_and_new_start_does_not(student):
    first = student.run.weights.copy()
    student.press("epoch")
    student.press("reset")
    assert student.run.epoch == 0
    assert np.array_equal(student.run.weights, first)
    student.press("new")
    assert not np.array_equal(student.run.weights, first)
    assert student.window.settings_form.fields["seed"].text() == "2"


def test_single_waits_for_continue(student):
    student.command("set single 1 set stepsize pattern")
    student.press("train", settle=False)
    for presented in 1, 2, 3:
        student.wait_for(student.window.toolbar.entries["continue"].isVisible)
        student.wait_for(lambda presented=presented: student.run.presented >= presented)
        assert student.run.presented == presented
        student.press("continue", settle=False)


def test_chir_solves_parity_and_the_saved_weights_prove_it(student, folder):
    student.menu("Examples", "Parity")
    student.flat_out()
    student.press("train")
    assert student.message.startswith("Solved")
    student.menu("File", "Save weights")
    student.choose_file(folder / "parity.wts")
    numbers = np.loadtxt(folder / "parity.wts")
    first, second, biases = numbers[:72].reshape(12, 6), numbers[72:84], numbers[84:]
    for bits in itertools.product([-1, 1], repeat=6):
        hidden = np.where(first @ bits + biases[6:18] >= 0, 1, -1)
        assert (second @ hidden + biases[18] >= 0) == (bits.count(1) % 2 == 0)


@pytest.mark.parametrize("name", examples())
def test_every_panel_shows_every_example(student, name):
    student.menu("Examples", examples()[name].title)
    student.press("epoch")
    assert student.window.windowTitle().startswith(examples()[name].title)
    for panel_id, panel in student.window.panels.items():
        if panel.applies_to(student.snapshot):
            student.panel(panel_id).grab()
    has_template = student.snapshot.document.template is not None
    for panel_id in "weights", "network", "curve", *["template"] * has_template:
        assert not isinstance(student.panel(panel_id).view.figure, Notice)


def test_every_handbook_startup_file_opens_with_its_template(student, handbook):
    templates = {"LIN": "8X8", "CT": "8X8"}
    for startup in sorted(handbook.glob("*/*.STR")):
        student.window.files.open([startup])
        student.settle()
        template = templates.get(startup.stem, startup.stem)
        assert student.snapshot.document.template.name == f"{template}.TEM"
        assert student.run.program.name == startup.parent.name
        assert any("epoch" in f.text for f in student.panel("template").view.figure.fields())


def test_the_handbooks_xor_stops_at_epoch_289(student, handbook):
    student.window.files.open([handbook / "bp" / "XOR.STR"])
    student.settle()
    student.flat_out()
    for _ in range(10):  # Its start-up file asks for 30 epochs at a time.
        student.press("train")
    assert student.message.startswith("Solved at epoch 289")
    student.menu("Edit", "Undo")
    student.menu("Train", "Train until solved")
    assert student.run.epoch == 289


def test_a_panel_that_lags_in_training_catches_up_when_it_ends(student):
    panel = student.panel("patterns")
    panel.seconds_between = 1000
    student.command("set nepochs 30")
    student.press("train")
    assert panel.model.snapshot.run.epoch == 30


def test_an_example_opened_during_training_keeps_its_description(student):
    student.press("train", settle=False)
    student.wait_for(lambda: student.run.epoch > 3)
    student.command("example encoder")
    assert student.message == examples()["encoder"].about


def test_the_patterns_on_the_screen_follow_training_though_only_results_are_repainted(student):
    student.command("example encoder")
    table = student.panel("patterns").table
    QApplication.processEvents()

    def on_screen():
        QApplication.processEvents()
        return student.window.screen().grabWindow(student.window.winId()).toImage().copy(area)

    area = QRect(table.viewport().mapTo(student.window, QPoint()), table.viewport().size())
    before = on_screen()
    student.command("train 30")
    after = on_screen()
    table.viewport().repaint()
    assert before != after == on_screen()


def test_garbage_is_collected_and_only_in_the_windows_thread(student):
    threads = set()
    gc.callbacks.append(lambda *_: threads.add(threading.current_thread()))
    try:
        kept = []
        student.controller.call(lambda _: [[] for _ in range(100_000)], kept.append)
        student.wait_for(lambda: kept and threads)
    finally:
        gc.callbacks.pop()
    assert threads == {threading.main_thread()}
