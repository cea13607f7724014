from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from pdpsim.figures.theme import LIGHT

EXAMPLES = "xor adder4x3 parity semantic animals necker-cube reading clusters completion"


def shrink(student, size, *, projector=False):
    Path("lesson.md").write_text("# A lesson")
    student.menu("File", "Open")
    student.choose_file(Path("lesson.md").absolute())
    if projector:
        student.menu("View", "Projector")
    student.window.resize(*size)
    student.settle()
    assert student.window.sidebar.count() == 2


def in_view(student):
    student.settle()
    return [area.front.id for area in student.window.areas if area.isVisible()]


@pytest.mark.parametrize("projector", [False, True])
def test_every_panel_of_every_program_fits_a_small_screen(student, projector):
    window = student.window
    shrink(student, (1024, 580), projector=projector)
    for example in EXAMPLES.split():
        student.command(f"example {example}")
        for name, panel in window.panels.items():
            if not panel.applies_to(student.snapshot):
                continue
            student.panel(name)
            assert name in in_view(student) and window.size().toTuple() == (1024, 580)
            area = window.quarters.area_of(panel)
            bar = area.tabBar()
            assert bar.sizeHint().width() <= bar.width(), (example, name)
            assert area.enlarge_button.visibleRegion().boundingRect().right() > 20
        shown = (entry for entry in window.toolbar.actions() if entry.isVisible())
        assert all(window.toolbar.widgetForAction(entry).isVisible() for entry in shown), example


def test_a_narrow_window_shows_what_was_asked_for(student):
    window = student.window
    shrink(student, (1024, 580))
    assert in_view(student) == ["weights", "regions"]
    student.click(window.areas[1].more_button)
    student.popup("Learning curve")
    assert in_view(student) == ["weights", "curve"]
    student.click(window.areas[3].more_button)
    student.popup("Network")
    assert in_view(student) == ["weights", "network"]
    for name in "weights", "patterns", "curve":
        student.controller.show_panel(name)
    assert in_view(student) == ["weights", "patterns", "curve"]
    student.menu("View", "Projector")
    assert in_view(student) == ["patterns", "curve"]
    student.menu("View", "Network")
    assert in_view(student) == ["network"]
    student.menu("View", "Projector")
    window.sidebar.close_lesson()
    assert in_view(student) == ["weights", "network", "patterns", "curve"]


@pytest.mark.parametrize(("size", "projector", "rows"), [((1366, 740), 0, 13), ((1024, 580), 1, 5)])
def test_the_table_of_representations_has_room(student, size, projector, rows):
    if projector:
        shrink(student, size, projector=True)
    student.command("example parity")
    for name in "inrep", "weights":
        student.controller.show_panel(name)
    table = student.window.panels["inrep"].table
    student.wait_for(table.model().rowCount)
    student.settle()
    assert table.viewport().height() // table.rowHeight(0) >= rows
    assert table.horizontalScrollBar().maximum() <= 1  # Fonts differ by a pixel between systems.


def test_names_get_the_room_of_the_widest_and_not_the_longest(qapp):
    assert LIGHT.widest(["in1", "h10"]) == LIGHT.width_of("h10") > LIGHT.width_of("in1")


def test_an_unticked_box_shows_in_the_dark(student):
    student.menu("View", "Theme", "Dark")
    QApplication.processEvents()
    box = student.window.settings_form.fields["shuffle"]
    assert box.checkState() == Qt.CheckState.Unchecked
    image = box.grab().toImage()
    lightness = [image.pixelColor(x, image.height() // 2).lightness() for x in range(14)]
    assert max(lightness) - min(lightness) > 90
