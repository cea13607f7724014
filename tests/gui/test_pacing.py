from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

pytestmark = pytest.mark.usefixtures("paced")


def shown_speed(student):
    return student.window.toolbar.findChildren(QLabel)[-1].text()


def test_an_example_sets_the_speed_and_the_next_model_has_the_users_own(student):
    assert shown_speed(student) == "30 epochs/s"
    student.command("example necker-cube")
    assert shown_speed(student) == "5 cycles/s"
    student.command("example parity")
    student.command("build 3 2 1")
    assert shown_speed(student) == "100 epochs/s"
    student.qtbot.keyClick(student.window.toolbar.speed, Qt.Key.Key_Right)
    student.command("example parity")
    assert shown_speed(student) == "3 epochs/s"
    student.command("build 3 2 1")
    assert shown_speed(student) == "200 epochs/s"


def test_a_typed_speed_moves_the_slider_and_stays_out_of_the_journal(student):
    slider = student.window.toolbar.speed
    for words, text, place in [
        ("max", "flat out", slider.maximum()),
        ("1 pattern", "1 pattern/s", 0),
        ("2500", "2,500 epochs/s", slider.maximum() - 1),
    ]:
        student.command(f"speed {words}")
        assert (shown_speed(student), slider.value()) == (text, place)
    assert not any("speed" in line for line in student.snapshot.document.journal)


def test_a_speed_holds_for_the_training_that_follows_it_in_the_same_job(student, monkeypatch):
    clock = SimpleNamespace(perf_counter=lambda: 0.0)  # Time stands still, so its wait never ends.
    monkeypatch.setattr("pdpsim.gui.bridge.worker.time", clock)
    student.flat_out()
    student.controller.train("speed 9 speed 1 pattern build 2 3 1\ntrain 500")
    student.wait_for(lambda: student.run.presented)
    assert (student.run.presented, shown_speed(student)) == (1, "1 pattern/s")
    student.command("speed max")
    assert student.run.epoch > 50
