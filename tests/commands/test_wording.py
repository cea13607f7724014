import re

import pytest

import pdpsim
from pdpsim.analysis.experiments.results import report_of, runs_table
from pdpsim.model.errors import PdpError
from pdpsim.model.values import readable


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (3.9e-31, "almost 0"),
        (-0.0, "0"),
        (1.23456e-5, "0.00001235"),
        (-0.5, "−0.5"),
        (999.96, "1,000"),
        (123456.7, "123,457"),
        (2.5e40, "2.5×10⁴⁰"),
        (float("inf"), "∞"),
    ],
)
def test_numbers_for_people(number, text):
    assert readable(number) == text


def test_settings_go_by_their_labels():
    sim = pdpsim.example("xor")
    with pytest.raises(PdpError, match=r"Learning rate must be from 0 to .*, not −1"):
        sim.set(lrate=-1)
    sim.set(ecrit=0.5, lrate=0.1)
    assert sim.undo() == "set error goal and learning rate"


def test_a_perfect_fit_is_diagnosed_without_an_exponent():
    sim = pdpsim.example("xor")
    lines = "build 2 1", "set rule pa", "set response linear", "set lrate .3", "set ecrit 0"
    pdpsim.command(sim, "\n".join(lines))
    pdpsim.command(sim, "fill 3 3 1 2")
    sim.train(300)
    text = str(pdpsim.diagnose(sim))
    assert "tss is almost 0" in text and not re.search(r"\de-\d", text)


def test_reports_use_labels_and_saved_runs_keep_names():
    experiment = pdpsim.ensemble(pdpsim.example("xor"), 2, {"lrate": [0.2, 0.00001]})
    text = str(report_of(experiment))
    assert "learning rate 0.00001" in text and "error goal 0.01" in text
    assert not re.search("lrate|ecrit|nepochs|lgrain", text)
    assert next(iter(runs_table(experiment).rows))[0] == "lrate 0.2"
    assert experiment["lrate 0.2"].trials == experiment["learning rate 0.2"].trials
