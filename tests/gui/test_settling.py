"""iac and cs, as they are used in the window."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt

import pdpsim
from pdpsim.analysis.experiments import tally
from pdpsim.figures.constraints import ConstraintDiagram
from pdpsim.figures.parts import Part
from pdpsim.formats.bundled import data_folder
from pdpsim.gui.dialogs.building import NewNetworkDialog
from pdpsim.gui.dialogs.groups import AddUnitDialog

LEFT = Qt.MouseButton.LeftButton


def network_view(student):
    view = student.panel("network").view
    view.grab()
    return view


def spot(student, name):
    part = Part("activation", student.snapshot.network.unit(name))
    return network_view(student).rect_of(part).center().toPoint()


def click_unit(student, name, **keys):
    student.click(network_view(student), pos=spot(student, name), **keys)
    student.settle()


def drag(student, view, start, end):
    student.qtbot.mousePress(view, LEFT, pos=start)
    for point in (start + end) / 2, end:
        student.qtbot.mouseMove(view, point)
    student.qtbot.mouseRelease(view, LEFT, pos=end)
    student.settle()


def by_name(student, values):
    return dict(zip(student.snapshot.network.labels, values.tolist(), strict=True))


def inputs(student):
    return {k: v for k, v in by_name(student, student.run.arrays.external).items() if v}


def weight(student, receiver, sender):
    network = student.snapshot.network
    return Part("weight", network.unit(receiver), network.unit(sender)).value(student.run)


def shown_words(student):
    menus = [entry for entry in student.window.menuBar().actions() if entry.isVisible()]
    titles = {entry.text().replace("&", ""): entry for entry in menus}
    entries = [
        entry
        for title, menu in titles.items()
        if title not in ("Examples", "Lessons", "Studies", "Help")
        for entry in menu.menu().actions()
        if entry.isVisible()
    ]
    tabs = [
        a.tabText(k) for a in student.window.areas for k in range(a.count()) if a.isTabVisible(k)
    ]
    texts = [text for entry in entries for text in (entry.text(), entry.toolTip())]
    return " ".join([*titles, *texts, *tabs]).replace("&", "").lower()


def test_clicks_ask_the_memory_a_question(open_window):
    student = open_window("example animals")
    student.flat_out()
    for name in "owl", "bird", "sea":
        click_unit(student, name)
    assert inputs(student) == {"bird": 1, "sea": 1}
    student.press("train")
    activation = by_name(student, student.run.arrays.activation)
    assert max(student.snapshot.network.labels[:16], key=activation.get) == "penguin"
    assert activation["swims"] > 0 > activation["flies"]
    student.controller.select(Part("net", student.snapshot.network.unit("swims")))
    panel = student.panel("arithmetic")
    student.wait_for(lambda: panel.is_current)
    assert "_penguin" in panel.page.toPlainText()
    student.panel("curve").timeline.setValue(10)
    student.settle()
    assert student.run.epoch == 10
    student.click(student.panel("network").clear_button)
    student.settle()
    assert not inputs(student)
    student.menu("Edit", "Undo")
    assert inputs(student) == {"bird": 1, "sea": 1}


def test_each_name_recalls_its_own_properties_and_what_was_never_told_is_guessed():
    sim = pdpsim.example("animals")
    pools = list(sim.network.spans.values())[1:-1]
    for row in (data_folder("patterns") / "animals.csv").read_text().split()[1:]:
        name, *properties = row.split(",")
        pdpsim.command(sim, f"input y {name} 1 end reset cycle")
        found = [sim["uname"][pool[sim["activation"][pool].argmax()]] for pool in pools]
        assert found == [told or "insects" for told in properties], name


def test_every_name_of_a_large_memory_has_a_readable_place_of_its_own(student, folder):
    rows = [f"item{k},a{k % 2},b{k % 3},c{k % 4},d{k % 5}" for k in range(27)]
    (folder / "items.csv").write_text("\n".join(["name,a,b,c,d", *rows]))
    student.menu("Build", "New memory")
    student.choose_file(folder / "items.csv")
    view, labels = network_view(student), student.snapshot.network.labels
    assert len(labels) == 68
    for unit, label in enumerate(labels):
        box = view.rect_of(part := Part("activation", unit))
        assert view.part_at(box.center()) == part and view.rect().contains(box.toRect())
        assert box.width() > student.controller.theme.width_of(label, 0.85)


@pytest.mark.parametrize(("name", "curve"), [("animals", "activity"), ("necker-cube", "goodness")])
def test_nothing_speaks_of_learning(student, name, curve):
    student.command(f"example {name}")
    words = shown_words(student)
    assert "settle" in words and "step cycle" in words and curve in words
    assert not [w for w in ("train", "learn", "epoch", "target", "hidden", "tss") if w in words]
    assert ("tally" in words) == ("new start" in words) == (name == "necker-cube")
    student.command("example xor")
    assert "train until solved" in shown_words(student)
    assert not [w for w in ("settle", "tally", "anneal") if w in shown_words(student)]


def test_a_new_model_of_every_kind_can_be_started(student):
    for name in "iac", "cl", "cs", "aa", "bp":
        student.menu("Build", "New network")
        dialog = student.shown(NewNetworkDialog)
        dialog.kind.setCurrentIndex(dialog.kind.findData(name))
        dialog.accept()
        student.settle()
        assert student.run.program.name == name and student.snapshot.network.n_units


def test_whatever_has_a_goal_can_be_trained_to_it_and_run_with_many_seeds(student):
    for name, has_goal in ("parity", True), ("completion", True), ("clusters", False):
        student.command(f"example {name}")
        words = shown_words(student)
        assert ("until solved" in words) == ("many seeds" in words) == has_goal


def test_a_clamped_corner_chooses_the_reading_of_a_cube_that_keeps_its_shape(open_window, folder):
    student = open_window("example necker-cube")
    student.flat_out()
    a, b, c, d = (spot(student, f"{corner}-near") for corner in "ABCD")
    assert (a.y(), b.x(), c.y(), d.x()) == (b.y(), c.x(), d.y(), a.x())
    assert (b - a).x() == pytest.approx((d - a).y(), rel=0.15)
    for name in "A-far", "C-far", "F-near":
        click_unit(student, name)
    click_unit(student, "A-near", stateKey=Qt.KeyboardModifier.ShiftModifier)
    assert inputs(student) == {"A-far": 1, "C-far": 1, "F-near": 1, "A-near": -1}
    student.press("train")
    assert student.run.arrays.activation.round().tolist() == [0] * 8 + [1] * 8
    for line in (
        "save project cube.pdp",
        "save figure network cube.svg",
        "example xor",
        "open cube.pdp",
    ):
        student.command(line)
    assert spot(student, "C-near") == c and len(inputs(student)) == 4
    assert "A-far" in (folder / "cube.svg").read_text()


def test_constraints_are_drawn_from_nothing(student):
    student.menu("Build", "New network")
    dialog = student.shown(NewNetworkDialog)
    dialog.kind.setCurrentIndex(dialog.kind.findData("cs"))
    dialog.units.setValue(2)
    dialog.accept()
    student.settle()
    view = network_view(student)
    assert isinstance(view.figure, ConstraintDiagram)
    first = spot(student, "u1")
    student.qtbot.mouseDClick(view, LEFT, pos=(empty := QPoint(view.width() // 2, 70)))
    student.type(student.shown(AddUnitDialog).name, "rain")
    assert (spot(student, "rain") - empty).manhattanLength() < 6
    assert spot(student, "u1") == first
    drag(student, view, spot(student, "rain"), first)
    student.wait_for(view.field.isVisible)
    student.type(view.field, "-2")
    assert weight(student, "rain", "u1") == weight(student, "u1", "rain") == -2
    drag(student, view, spot(student, "u2"), end := QPoint(view.width() // 2, 200))
    assert (spot(student, "u2") - end).manhattanLength() < 6 and not inputs(student)
    student.qtbot.keyClick(view, Qt.Key.Key_Delete)
    student.settle()
    assert student.snapshot.network.labels == ("u1", "rain")
    assert weight(student, "rain", "u1") == -2
    assert (spot(student, "rain") - empty).manhattanLength() < 6
    student.menu("Edit", "Undo")
    assert student.snapshot.network.n_units == 3
    student.menu("Build", "New network")
    dialog = student.shown(NewNetworkDialog)
    dialog.kind.setCurrentIndex(0)
    dialog.accept()
    student.settle()
    assert student.run.program.takes_targets and student.snapshot.network.n_units == 5


@pytest.mark.parametrize(
    "line", ["move unit A-far 5 101", "add unit A-far", "add unit x nowhere", "remove unit nobody"]
)
def test_a_bad_edit_of_a_unit_changes_nothing(line):
    sim = pdpsim.example("necker-cube")
    network = sim.network
    with pytest.raises(pdpsim.PdpError):
        pdpsim.command(sim, line)
    assert sim.network is network


def test_a_new_unit_finds_room_among_placed_ones():
    sim = pdpsim.example("necker-cube")
    before = sim.network.drawn_at
    pdpsim.command(sim, "add unit extra")
    assert sim.network.drawn_at[:-1] == before
    assert np.linalg.norm(np.subtract(before, sim.network.drawn_at[-1]), axis=1).min() > 15


def test_the_schedule_is_dragged_and_typed_where_there_is_a_temperature(open_window):
    student = open_window("example necker-cube")
    panel = student.window.panels["annealing"]
    assert not panel.applies_to(student.snapshot)
    student.qtbot.keyClick(student.window.settings_form.fields["response"], Qt.Key.Key_Down)
    student.settle()
    assert panel.isVisible()

    def at(cycle, temperature):
        panel.view.grab()
        x, y = panel.view.scales
        return QPointF(float(x.pixels(cycle)), float(y.pixels(temperature))).toPoint()

    def schedule():
        return [float(word) for word in student.run.settings["annealing"].split()]

    drag(student, panel.view, at(20, 0.05), at(30, 0.5))
    assert schedule() == pytest.approx([2, 30, 0.5], abs=0.02)
    student.menu("Edit", "Undo")
    for expected in [2, 10, 2, 20, 0.05], [2, 20, 0.05]:
        student.qtbot.mouseDClick(panel.view, LEFT, pos=at(10, 2))
        student.settle()
        assert schedule() == pytest.approx(expected, abs=0.02)
    student.type(panel.field, "1, 5 0,5")
    student.type(panel.field, "1 5")
    assert schedule() == [1, 5, 0.5] and panel.field.text() == "1 5 0.5"
    assert "expected" in student.message.lower()
    strength = student.window.settings_form.fields["istr"]
    assert strength.isVisible()
    student.command("set mode response harmony")
    assert panel.isVisible() and not strength.isVisible()


def test_the_tally_shows_that_slow_cooling_helps(open_window):
    student = open_window("example necker-cube")
    student.command("set mode response boltzmann")
    student.menu("Experiment", "Tally")
    dialog = student.window.experiments.tally
    dialog.runs.setValue(60)
    dialog.comparison.typed.setText("2, 200")
    student.click(dialog.run_button)
    student.wait_for(lambda: dialog.status.text() == "Done.")
    quick, slow = dialog.report_view.report.plots[0].lines[0].y
    assert quick + 20 < slow
    sim = pdpsim.example("necker-cube")
    sim.set(response="boltzmann")
    assert list(dialog.job.table().rows) == list(tally(sim, 60, cooling=[2, 200]).table().rows)
    assert not np.any(student.run.arrays.activation)


def test_before_the_first_cycle_the_charts_are_plainly_empty(open_window):
    student = open_window("example animals")
    assert student.panel("curve").view.figure.whole_ranges() == ((0, 10), (0, 1))
    panel = student.panel("plot")
    student.wait_for(lambda: panel.is_current)
    assert not panel.view.figure.series
    assert panel.view.figure.whole_ranges() == ((0, 10), (-0.25, 1))
    student.press("cycle")
    student.wait_for(lambda: "owl" in [line.label for line in panel.view.figure.series])


def test_the_weight_table_has_room_for_the_names(open_window):
    header = open_window("example animals").panel("weight-table").table.horizontalHeader()
    assert header.sectionSize(0) > header.fontMetrics().horizontalAdvance("from _woodpecker")
