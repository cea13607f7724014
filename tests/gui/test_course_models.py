import pytest

from pdpsim.model.projections import Projection


@pytest.mark.parametrize(
    ("title", "panel"),
    [
        ("Semantic network", "similarity"),
        ("Letter sequences", "plot"),
        ("Family trees", "weights"),
        ("Past tense", "curve"),
    ],
)
def test_an_example_opens_on_its_figure(student, title, panel):
    student.panel("weight-table")
    student.menu("Examples", title)
    student.wait_for(student.window.panels[panel].isVisible)
    assert student.window.windowTitle().startswith(title)


def test_show_selects_a_projection_of_the_model_that_its_file_builds(student):
    student.menu("Examples", "Family trees")
    student.wait_for(lambda: student.controller.picked == Projection("who", "person"))
    assert "Press Train" in student.message


def test_show_takes_the_start_of_a_name_or_a_title(student):
    for name, panel in ("diag", "diagnosis"), ('"Hidden units"', "hidden"):
        student.command(f"show {name}")
        student.wait_for(student.window.panels[panel].isVisible)


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("nothing", "a panel"),
        ("weights hidden", "two groups"),
        ("weights input output", "no connections"),
    ],
)
def test_show_says_what_is_wrong(student, words, complaint):
    student.command(f"show {words}")
    assert complaint in student.message
