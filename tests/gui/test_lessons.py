"""Follows every link of every lesson in the real window, and checks each number in bold."""

import re

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor

from pdpsim.commands.lessons import lessons, parse_link
from pdpsim.gui.bridge.panel_ids import panel_in_link

LINK_OR_NUMBER = re.compile(r"\]\(<(?P<link>do:.*?)>\)|(?P<about>about\s+)?\*\*(?P<number>.+?)\*\*")


def tss(s):
    return float(s.window.message_bar.readings.values["tss"])


def epoch(s):
    return s.run.epoch


def shown(array, unit):
    return lambda s: getattr(s.snapshot.shown.arrays, array)[s.snapshot.network.unit(unit)]


def result(pattern, unit):
    def value(s):
        activations = s.run.evaluate().activations
        return activations[s.snapshot.patterns.row(pattern), s.snapshot.network.unit(unit)]

    return value


def weight(receiver, sender):
    def value(s):
        network = s.snapshot.network
        return s.run.weights[network.place(network.unit(receiver), network.unit(sender))]

    return value


def setting(name):
    return lambda s: s.run.settings[name]


def reported(condition, column):
    """From the table that `ensemble` prints."""

    def value(s):
        row = re.findall(rf"^{condition} .*", s.transcript, re.MULTILINE)[0]
        return float(re.split(r"\s{2,}", row)[column].split()[0].replace(",", "").rstrip("%"))

    return value


def n_patterns(s):
    return len(s.snapshot.patterns)


def hidden_codes(s):
    return len(
        np.unique(s.run.evaluate().activations[:, s.snapshot.network.hidden].round(), axis=0)
    )


def winners_right(s):
    results = s.run.evaluate()
    return np.sum(results.outputs.argmax(1) == results.targets.argmax(1))


def curve(s):
    return s.snapshot.document.timeline.curve.low


SOLVED, MEDIAN = 2, 3
# fmt: off
NUMBERS = {
    "1-one-unit": [tss, shown("net", "out"), tss, tss, tss, tss, epoch, tss],
    "2-hebb-and-delta": [tss, weight(4, 0), tss, tss, tss, result("smoke", 4), tss, tss, tss],
    "3-prototypes-and-exceptions": [
        setting("noise"), lambda s: curve(s)[-50:].mean(), tss, n_patterns,
        result("big-red-star", "keep"), result("big-red-star", "keep"),
        result("big-green-star", "keep"), result("big-green-disc", "keep"),
    ],
    "4-linear-addition": [
        n_patterns, weight("tens", "a10"), weight("tens", "a1"),
        *[shown("activation", "tens"), shown("activation", "ones")] * 2,
        tss, tss, result("11+11", "tens"), tss,
    ],
    "5-backprop": [
        shown("activation", "xor"), setting("lrate"), shown("delta", "xor"), shown("delta", "h1"),
        weight("xor", "h1"), epoch, n_patterns, lambda s: s.snapshot.network.n_hidden,
        epoch, hidden_codes, winners_right,
    ],
    "6-binary-adder": [
        lambda s: s.snapshot.network.learns.sum(), shown("activation", "twos"), tss,
        reported("biases clamped", SOLVED), reported("biases free", SOLVED),
        epoch, result("0+0", "h2"), result("3+3", "h2"),
        tss, lambda s: np.sum(s.run.evaluate().pss > 0.25),
        lambda s: np.abs(s.snapshot.shown.arrays.delta[-3:]).max(),
    ],
    "7-sequences-and-cascades": [
        lambda s: curve(s)[-1], epoch, result("A4", "was-do"),
        shown("activation", "h1"), shown("activation", "h2"), *[shown("activation", "xor")] * 2,
    ],
    "8-chir": [
        tss, epoch, tss, lambda s: s.run.state.flipped.sum(), tss, epoch, tss, epoch, epoch,
        reported("rule chir", SOLVED), reported("rule chir", MEDIAN),
        reported("rule bp", SOLVED), reported("rule bp", MEDIAN),
    ],
}
# fmt: on


def anchors(reader):
    """Where each link starts in the text that is on view."""
    found, block = [], reader.document().begin()
    while block.isValid():
        found += [block.position() + r.start for r in block.textFormats() if r.format.isAnchor()]
        block = block.next()
    return found


def follow(student, position):
    reader = student.window.sidebar.lesson
    cursor = QTextCursor(reader.document())
    cursor.setPosition(position + 1)
    reader.setTextCursor(cursor)
    reader.ensureCursorVisible()
    student.click(reader.viewport(), pos=reader.cursorRect().center())
    student.settle()


@pytest.mark.parametrize("path", lessons(), ids=lambda path: path.stem)
def test_a_lesson_says_what_happens(student, path):
    student.flat_out()
    student.menu("Lessons", path.stem[0])
    positions, measures, wrong = anchors(student.window.sidebar.lesson), NUMBERS[path.stem][:], []
    for match in LINK_OR_NUMBER.finditer(path.read_text("utf-8")):
        if match["link"]:
            follow(student, positions.pop(0))
            link = parse_link(match["link"])
            assert f"> {link.commands[-1]}" in student.transcript
            assert not student.window.message_bar.shows_error, student.message
            wrong += [
                name
                for name in link.panels
                if not student.window.panels[panel_in_link(name)].isVisible()
            ]
        else:
            stated = match["number"].replace("−", "-")
            decimals = len(stated.partition(".")[2])
            slack = 0.15 * float(stated) if match["about"] else 0.501 * 10**-decimals
            if abs((actual := measures.pop(0)(student)) - float(stated)) > slack:
                wrong.append(f"{stated} is really {actual}")
    assert not wrong
    assert not positions
    assert not measures


def test_an_answer_is_covered_until_its_link_is_followed(student):
    student.menu("Lessons", "5")
    reader = student.window.sidebar.lesson

    def is_covered(number):
        style = reader.document().find(number).charFormat()
        return style.foreground() == style.background()

    assert reader.verticalScrollBar().value() == 0
    assert is_covered("−0.125")
    for position in anchors(reader)[:2]:
        follow(student, position)
    assert not is_covered("−0.125")
    assert is_covered("1.969")


def test_a_teachers_own_lesson_finds_its_files_and_cannot_write_any(student, folder):
    (place := folder / "week 1").mkdir()
    (place / "mine.pat").write_text("only 1 1 1\n")
    (place / "own.md").write_text(
        "# Mine\n\n[load](<do: get patterns mine.pat>) and [save](<do: reset; save weights w.wts>)"
    )
    student.window.open([place / "own.md"])
    load, save = anchors(student.window.sidebar.lesson)
    follow(student, load)
    assert student.snapshot.patterns.names == ("only",)
    follow(student, save)
    assert "may not write" in student.message
    assert not list(folder.rglob("*.wts"))
    student.qtbot.mouseClick(student.window.sidebar.close_button, Qt.MouseButton.LeftButton)
    assert student.window.settings_form.isVisible()
