import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QHelpEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from pdpsim.figures.parts import Part

NO_BUTTON, LEFT = Qt.MouseButton.NoButton, Qt.MouseButton.LeftButton
NO_KEY = Qt.KeyboardModifier.NoModifier


def curve(student):
    view = student.panel("curve").view
    view.repaint()
    return view


def move(view, point, buttons=NO_BUTTON):
    event = QMouseEvent(QEvent.Type.MouseMove, point, point, NO_BUTTON, buttons, NO_KEY)
    QApplication.sendEvent(view, event)
    view.repaint()


def scroll(view, point, notches):
    angle, phase = QPoint(0, 120 * notches), Qt.ScrollPhase.NoScrollPhase
    event = QWheelEvent(point, point, QPoint(), angle, NO_BUTTON, NO_KEY, phase, False)
    QApplication.sendEvent(view, event)
    view.repaint()


def under(view, point):
    x, y = view.figure.scales
    return x.value(point.x()), y.value(point.y())


def hovered(view):
    view.repaint()
    return [reading.text for reading in view.hovered()[0]]


def test_hovering_on_the_curve_follows_training(student):
    student.command("train 2")
    view = curve(student)
    move(view, view.figure.plot.center() + QPointF(100, 0))
    assert hovered(view)[0] == "epoch 2"
    student.command("train 3")
    tss = student.run.evaluate().tss
    assert hovered(view) == ["epoch 5", f"training: {tss / 4:.6g} (tss {tss:.6g})"]
    QApplication.sendEvent(view, QEvent(QEvent.Type.Leave))
    assert not hovered(view)


@pytest.mark.parametrize("panel_id", ["weights", "network"])
def test_hovering_on_a_weight_follows_training(student, panel_id):
    view, part = student.panel(panel_id).view, Part("weight", 2, 0)
    view.repaint()
    point = view.rect_of(part).center().toPoint()
    QApplication.sendEvent(view, QHelpEvent(QEvent.Type.ToolTip, point, point))
    for _ in range(2):
        student.command("train 20")
        assert hovered(view) == [
            f"weight to h1 from a: {student.run.weights[0]:.6g}".replace("-", "−")
        ]


@pytest.mark.parametrize("log", [False, True])
def test_a_chart_zooms_only_when_meant_and_then_holds_still(student, log):
    student.command("train 50")
    if log:
        student.click(student.panel("curve").chooser)
        student.popup("Log scale")
        student.window.activateWindow()
        student.wait_for(student.window.isActiveWindow)
    view = curve(student)
    assert view.figure.y.log == log
    point = QPointF((view.figure.plot.center() + QPointF(40, -30)).toPoint())
    scroll(view, point, 3)
    assert view.zoom is None

    student.click(view, pos=point.toPoint())
    before = under(view, point)
    scroll(view, point, 3)
    (left, right), _ = view.zoom
    assert right - left == pytest.approx(50 * 0.8**3)
    assert under(view, point) == pytest.approx(before, rel=0.02)

    student.qtbot.mousePress(view, LEFT, pos=point.toPoint())
    move(view, point + QPointF(30, 0), LEFT)
    student.qtbot.mouseRelease(view, LEFT)
    assert under(view, point + QPointF(30, 0)) == pytest.approx(before, rel=0.02)

    zoom = view.zoom
    student.command("train 100")
    assert tuple((s.low, s.high) for s in curve(student).figure.scales) == zoom
    assert view.show_all.isVisible()
    student.click(view.show_all)
    assert curve(student).figure.scales[0].high >= 150
    assert not view.show_all.isVisible()


def test_zooming_out_or_choosing_another_curve_shows_all(student):
    view = curve(student)
    student.qtbot.keyClick(view, Qt.Key.Key_Plus)
    assert view.zoom
    student.qtbot.keyClick(view, Qt.Key.Key_Minus)
    assert view.zoom is None
    student.qtbot.keyClick(view, Qt.Key.Key_Plus)
    student.click(student.panel("curve").chooser)
    student.popup("Per cent right")
    assert (view.figure.id, view.zoom) == ("right", None)
