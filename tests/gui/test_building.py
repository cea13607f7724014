"""Building with groups and projections, by pointing."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QPushButton

from pdpsim.figures.parts import Part
from pdpsim.figures.projection import ProjectionWeights
from pdpsim.figures.weights import WeightMatrix
from pdpsim.gui.dialogs import groups as dialogs
from pdpsim.model.projections import Projection, projections_of

LEFT = Qt.MouseButton.LeftButton
TABLE = "item,relation,a,b\n" + "".join(
    f"{item},{relation},{k % 2},{j}\n"
    for k, item in enumerate(["pine", "oak", "rose", "daisy"])
    for j, relation in enumerate(["is", "can"])
)


@pytest.fixture
def builder(student, folder):
    (folder / "living.csv").write_text(TABLE)
    student.command(f'import "{folder / "living.csv"}" inputs=1-2 targets=3-4 hidden=5')
    assert student.snapshot.network.parts["relation"] == range(4, 6)
    return student


def where(student, piece):
    """The diagram, and a point on a group's name or on an arrow."""
    view = student.panel("network").view
    view.grab()
    if isinstance(piece, str):
        return view, view.groups.frame_of(piece).topLeft().toPoint() + QPoint(8, 6)
    points = view.groups.points_of(piece)
    return view, QPoint(*points[len(points) // 2].round().astype(int).tolist())


def pick(student, piece):
    view, point = where(student, piece)
    student.click(view, pos=point)
    assert student.controller.picked == piece
    return view


def drag(student, sender, receiver):
    (view, start), (_, end) = where(student, sender), where(student, receiver)
    student.qtbot.mousePress(view, LEFT, pos=start)
    student.qtbot.mouseMove(view, end)
    student.qtbot.mouseRelease(view, LEFT, pos=end)
    student.settle()


def choose(student, view, *titles):
    view.contextMenuEvent(QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, QPoint(), QPoint()))
    student.popup(*titles)


def wiring(student):
    return {str(projection) for projection in projections_of(student.snapshot.network)}


def test_the_semantic_network_is_built_by_pointing(builder):
    builder.click(builder.panel("network").add_button)
    dialog = builder.shown(dialogs.AddGroupDialog)
    dialog.count.setValue(3)
    builder.type(dialog.name, "meaning")
    drag(builder, "item", "meaning")
    drag(builder, "meaning", "hidden")
    builder.qtbot.keyClick(pick(builder, Projection("hidden", "item")), Qt.Key.Key_Delete)
    builder.settle()
    expected = {"item → meaning", "meaning → hidden", "relation → hidden", "hidden → output"}
    assert wiring(builder) == expected and builder.controller.picked is None
    drag(builder, "hidden", "item")
    assert "cannot receive" in builder.message and wiring(builder) == expected


def test_a_group_is_renamed_resized_and_removed(builder):
    view, point = where(builder, "hidden")
    builder.qtbot.mouseDClick(view, LEFT, pos=point)
    builder.type(builder.shown(dialogs.RenameDialog).name, "the middle")
    builder.menu("Build", "Groups", "the middle", "Resize")
    builder.type(builder.shown(dialogs.ResizeDialog).count, "7")
    assert builder.snapshot.network.group("the middle").size == 7
    builder.qtbot.keyClick(pick(builder, "the middle"), Qt.Key.Key_Delete)
    builder.settle()
    assert [group.name for group in builder.snapshot.network.groups] == ["input", "output"]


def test_a_projection_is_shown_alone_and_frozen(builder):
    pick(builder, projection := Projection("hidden", "relation"))
    panel = builder.panel("weights")
    assert isinstance(panel.view.figure, ProjectionWeights)
    for key in Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Right:
        builder.qtbot.keyClick(panel.view, key)
    assert builder.controller.selected == Part("weight", 7, 5)
    before, places = builder.run.weights.copy(), projection.places(builder.snapshot.network)
    builder.click(panel.projection_bar.buttons[0])
    builder.press("epoch")
    assert np.flatnonzero(builder.run.weights == before)[: len(places)].tolist() == places.tolist()
    builder.click(panel.projection_bar.back)
    assert isinstance(panel.view.figure, WeightMatrix)


@pytest.mark.parametrize("piece", ["hidden", Projection("output", "hidden")], ids=str)
def test_heal_is_offered_exactly_while_there_is_damage(builder, piece):
    heal, before = builder.window.message_bar.heal_button, builder.run.weights.copy()
    assert not heal.isVisible()
    choose(builder, pick(builder, piece), "Lesion")
    builder.type(builder.shown(dialogs.LesionDialog).share, "40")
    assert heal.isVisible()
    # Two units, each with six senders, two receivers and a bias; or four connections of ten.
    assert np.sum(builder.run.weights != before) == (18 if piece == "hidden" else 4)
    builder.click(heal)
    builder.settle()
    assert not heal.isVisible() and np.array_equal(builder.run.weights, before)


def test_classes_are_put_in_order(builder):
    choose(builder, pick(builder, "item"), "Order the classes")
    dialog = builder.shown(dialogs.OrderDialog)
    as_in_table, up, _ = (b for b in dialog.findChildren(QPushButton) if b.parent() is dialog)
    builder.click(as_in_table)
    dialog.classes.setCurrentRow(3)
    builder.click(up)
    dialog.accept()
    builder.settle()
    assert builder.snapshot.network.encoding.inputs[0].classes == ("pine", "oak", "daisy", "rose")


def test_xor_keeps_its_picture_until_it_is_given_a_context(student):
    panel = student.panel("network")
    assert not panel.add_button.isVisible()
    student.controller.select(Part("activation", 2))
    choose(student, panel.view, "Group hidden", "Add an Elman context")
    assert panel.add_button.isVisible() and "context → hidden" in wiring(student)
    assert where(student, "context")[0].groups.points_of("context") is not None


def test_every_panel_copes_with_context_units(student):
    student.command("build 9 2 2")
    student.command("add pattern a 1 0 1 0 1 0 1 0 1 1 0")
    student.command("add pattern b 0 1 0 1 0 1 0 1 0 0 1")
    student.command("set shape input 3 3")
    student.command("add context hidden add context output train 2")
    view = student.panel("weights").view
    student.controller.select(Part("activation", 8))
    for _ in range(6):
        student.qtbot.keyClick(view, Qt.Key.Key_Right)
    assert student.controller.selected == Part("activation", 12)
    assert "A copy from output" in student.message
    arithmetic = student.panel("arithmetic")
    student.wait_for(lambda: arithmetic.is_current)
    assert "out2" in arithmetic.page.toPlainText()
    student.qtbot.keyClick(view, Qt.Key.Key_Down)
    assert student.controller.selected == Part("weight", 13, 12)
    model = student.panel("weight-table").model
    assert model.data(model.index(0, 12)) == f"{Part('weight', 13, 12).value(student.run):.4f}"
    assert not student.panel("pictures").grab().isNull()
    pad = student.panel("draw").pad
    student.click(pad, pos=pad.box.center().toPoint())
    student.settle()
    assert student.run.pattern is None and student.run.arrays.activation[:9].any()


def test_a_unit_with_a_groups_name_is_not_taken_for_it(student):
    student.command("set config uname 2 hidden")
    student.menu("Build", "Projections", "input → hidden", "Remove")
    assert wiring(student) == {"hidden → output"}
