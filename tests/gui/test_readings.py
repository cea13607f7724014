"""The score at the top of the window, and the verdict beside it."""

from pdpsim.simulation import snapshot


def test_each_set_is_scored_and_follows_an_edit(student):
    readings = student.window.message_bar.readings
    student.flat_out()
    student.press("train")
    assert readings.values["right"] == "4 of 4"
    student.command("set bias 4 100 hold out 0")
    assert list(readings.values.items())[1:3] == [("training", "2 of 3 right"), ("test", "0 of 1")]


def test_a_set_too_large_for_one_frame_is_scored_in_the_background(student, monkeypatch):
    monkeypatch.setattr(snapshot, "QUICK_WORK", 0)
    student.command("set bias 4 100")
    student.wait_for(lambda: student.window.message_bar.readings.values["right"] == "2 of 4")


def test_trouble_leads_to_the_diagnosis(student):
    bar = student.window.message_bar
    student.command("build 2 1")
    student.command("train 5")
    assert "Impossible" in student.message
    student.click(bar.why_button)
    assert student.window.panels["diagnosis"].isVisible()
    student.command("example xor")
    assert not bar.why_button.isVisible()
