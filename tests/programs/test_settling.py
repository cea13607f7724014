"""iac and cs, against plain references and exact probabilities."""

import itertools
from pathlib import Path

import numpy as np
import pytest

import pdpsim
from pdpsim import PdpError, command
from pdpsim.analysis.experiments import tally
from pdpsim.cli import main

PETS = """name,kind,food,legs,home,size
Rex,dog,meat,4,yard,big
Tom,cat,fish,4,house,small
Fido,Dog,,4,yard,big
Jo,fish,flakes,0,house,small
"""
RIVALS = """definitions: nunits 4 {} end
constraints:
i -1
e .5
end
network: .ie. i..e e..i .ei. end
"""
HARMONY = """definitions: nunits 4 ninputs 2 kappa .25 end
constraints:
p 1
m -1
s 3
end
network: % 2 2 0 2
pp
m.
end
sigmas: ..s. end
"""


@pytest.fixture(autouse=True)
def _in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def tangle(rule, size=7, **settings):
    sim, random = pdpsim.Simulation(rule), np.random.default_rng(4)
    sim.new_network([size])
    for receiver, sender in itertools.permutations(range(size), 2):
        sim.set_weight(receiver, sender, random.normal())
    for unit in range(size):
        sim.set_bias(unit, random.normal())
    sim.set(**settings)
    sim.set_inputs({0: 1, 1: 0.6, 2: -0.5})
    return sim


def goodness(sim, a):
    inside = a @ sim.weights @ a / 2 + sim.biases @ a
    return sim["istr"] * inside + sim["estr"] * sim["extinput"] @ a


def harmony(**settings):
    Path("h.net").write_text(HARMONY)
    sim = pdpsim.open("h.net")
    sim.set(**settings)
    return sim


@pytest.mark.parametrize("gb", [False, True])
def test_iac_follows_its_equations(gb):
    sim = tangle("iac", gb=gb, estr=0.5, alpha=0.3, gamma=0.2, rest=-0.05)
    w, a, outside = sim.weights, np.full(7, -0.05), 0.5 * sim["extinput"]
    for _ in range(30):
        up, down = 0.3 * w.clip(0) @ a.clip(0), 0.2 * w.clip(max=0) @ a.clip(0)
        if gb:
            up, down = up + outside.clip(0), down + outside.clip(max=0)
        else:
            up, down = (up + down + outside).clip(0), (up + down + outside).clip(max=0)
        a = (a + up * (1 - a) + down * (a + 0.2) - 0.1 * (a + 0.05)).clip(-0.2, 1)
    sim.cycle(30)
    assert np.allclose(sim["activation"], a)
    assert (a > 0).sum() > 2


def test_schema_units_follow_their_equation_and_goodness_never_falls():
    sim, a = tangle("cs", istr=0.2, estr=0.3, nupdates=5), np.zeros(7)
    for _ in range(60):
        before = goodness(sim, a)
        sim.step("update")
        unit = sim["unitno"]
        net = 0.2 * (sim.biases + sim.weights @ a)[unit] + 0.3 * sim["extinput"][unit]
        a[unit] = np.clip(a[unit] + net * (1 - a[unit] if net > 0 else a[unit]), 0, 1)
        assert np.allclose(sim["activation"], a)
        assert goodness(sim, a) >= before - 1e-12
    assert sim["goodness"] == pytest.approx(goodness(sim, a))


def assert_boltzmann(sim, worth, temperature, runs=1500):
    (found,) = tally(sim, runs).conditions
    odds = {state: np.exp(value / temperature) for state, value in worth.items()}
    for state, odd in odds.items():
        chance = odd / sum(odds.values())
        error = abs(found.reaching([state]).value - chance)
        assert error < 4 * np.sqrt(chance / runs) + 1 / runs


def states(size):
    return {tuple(np.flatnonzero(a)): np.array(a) for a in itertools.product([0, 1], repeat=size)}


def test_a_boltzmann_machine_has_the_boltzmann_distribution():
    sim = tangle("cs", 3, response="boltzmann", annealing="1.5")
    assert_boltzmann(sim, {state: goodness(sim, a) for state, a in states(3).items()}, 1.5)


def test_so_has_harmony_theory():
    worth = {
        state: a[2] * (1.5 * (2 * a[0] + 2 * a[1] - 2) - 0.75) + a[3] * (1 - 2 * a[0] - 0.25)
        for state, a in states(4).items()
    }
    assert_boltzmann(harmony(annealing="2"), worth, 2)


def test_a_clamp_acts_at_once_and_holds():
    sim = tangle("cs", clamp=True)
    assert sim["activation"][:3].tolist() == [1, 1, 0]
    sim.cycle()
    assert sim["activation"][:3].tolist() == [1, 1, 0]


def test_the_schedule_is_followed_edited_and_undone():
    sim = tangle("cs", response="boltzmann")
    command(sim, "get annealing 2 10 1 end\nadd milestone 20 0\nadd milestone 0 3\ntrain 5")
    assert (sim["annealing"], sim["temperature"]) == ("3 10 1 20 0", 2)
    command(sim, "remove milestone 10")
    assert sim["annealing"] == "3 20 0"
    sim.undo()
    for line in "get annealing 2 5 end", "get annealing 2 5 1 5 0 end", "add milestone 3 -1":
        with pytest.raises(PdpError, match="expected"):
            command(sim, line)
    assert sim["annealing"] == "3 10 1 20 0"


def test_edits_keep_a_built_network_symmetric():
    sim = pdpsim.Simulation("cs")
    for line in (
        "build 2 2",
        "set weight u1 u3 2",
        "random weights pool1 pool2",
        "add group more 3",
        "set weight u7 u1 -1",
        "set weight u1 u6 3",
        "add connection more pool2",
        "set weights more pool2 .5",
        "remove connection u1 u7",
        "resize more 4",
    ):
        command(sim, line)
        present = sim.network.matrix(sim.network.present, *[range(sim.network.n_units)] * 2)
        assert np.array_equal(sim.weights, sim.weights.T), line
        assert np.array_equal(present, present.T), line
    assert sim.weights[5, 0] == 3


def test_a_1988_network_has_pools_and_is_edited_one_way():
    Path("r.net").write_text(RIVALS.format("nupdates 4"))
    sim = pdpsim.open("r.net")
    sim.set_weight(0, 1, 5)
    assert (sim.program.name, sim.weights[1, 0]) == ("cs", -1)
    assert [group.size for group in sim.network.groups] == [2, 2]


def test_the_definitions_set_the_resting_state():
    Path("r.net").write_text(RIVALS.format("rest -.05"))
    assert pdpsim.open("r.net")["activation"].tolist() == [-0.05] * 4


@pytest.mark.parametrize(
    ("line", "rule"), [("set param gamma .2", "iac"), ("get anneal 1 end", "cs")]
)
def test_a_startup_file_finds_its_program(line, rule):
    Path("r.net").write_text(RIVALS.format(""))
    Path("r.str").write_text(f"get network r.net\n{line}\ninput y 0 1\n\ncycle\n")
    sim = pdpsim.open("r.str")
    assert (sim.program.name, sim["cycleno"]) == (rule, 10)
    assert pdpsim.open("r.net").program.name == rule


def test_sigmas_scale_the_weights_and_follow_them_in_a_file():
    sim = harmony()
    sim.set_sigma(3, 2)
    sim.save_weights("h.wts")
    assert np.loadtxt("h.wts").tolist() == [1.5, 1.5, -1, 0, 1, 1, 3, 2]
    sim.save_network("again.net")
    again = pdpsim.open("again.net", "h.wts")
    assert again["sigma"].tolist() == [1, 1, 3, 2]
    assert np.array_equal(again.weights, sim.weights)
    Path("short.wts").write_text("1 2 3 4")
    with pytest.raises(PdpError, match=r"4 numbers.* 8 \(4 for weights, 4 for sigmas"):
        sim.load_weights("short.wts")


MODELS = {
    "iac": lambda: tangle("iac", estr=2),
    "grossberg": lambda: tangle("iac", estr=2, gb=True),
    "schema": lambda: tangle("cs", istr=0.1, nupdates=3),
    "boltzmann": lambda: tangle("cs", response="boltzmann", annealing="2 9 1", clamp=True),
    "harmony": lambda: harmony(annealing="1"),
}


@pytest.mark.parametrize("make", MODELS.values(), ids=MODELS)
def test_a_project_goes_on_exactly(make):
    sim = make()
    command(sim, "train 3\nstep\nsave project p")
    opened = pdpsim.open("p.pdp")
    assert opened.cycle(4) == sim.cycle(4)
    assert np.array_equal(opened["activation"], sim["activation"])


@pytest.mark.parametrize("make", MODELS.values(), ids=MODELS)
def test_the_arithmetic_adds_up(make):
    sim = make()
    sim.cycle(3)
    for unit in range(sim.network.n_units):
        equations = pdpsim.explain(sim, "activation", unit).equations
        assert equations
        for equation in equations:
            value = 1 / (1 + np.exp(-equation.total)) if equation.function else equation.total
            assert equation.value == pytest.approx(value, abs=2e-5)


def test_a_table_becomes_a_memory():
    Path("pets.csv").write_text(PETS)
    sim = pdpsim.Simulation("iac")
    command(sim, "open pets.csv\ninput y Fido 1 end\ntrain 200\nsave table activations a.csv")
    sizes = {group.name: group.size for group in sim.network.groups}
    assert sizes == {
        "name": 4,
        "kind": 3,
        "food": 3,
        "legs": 2,
        "home": 2,
        "size": 2,
        "instances": 4,
    }
    a = dict(zip(sim["uname"], sim["activation"], strict=True))
    assert a["dog"] > 0 > a["cat"]
    assert a["meat"] > 0 > a["food:fish"]
    assert a["legs:4"] > 0
    assert Path("a.csv").read_text().splitlines()[3].startswith("Fido,name,1")


def test_a_repeated_name_is_refused_with_its_line():
    Path("pets.csv").write_text(PETS + "Rex,cat,fish,4,yard,big\n")
    with pytest.raises(PdpError, match=r"line 6: .*'Rex' again"):
        command(pdpsim.Simulation(), "build memory pets.csv")


@pytest.mark.parametrize("name", ["strain", "tall", "diagnose", "ensemble", "probe"])
def test_what_needs_learning_is_refused_and_not_listed(name):
    sim = tangle("iac")
    with pytest.raises(PdpError, match="does not learn"):
        command(sim, name)
    assert name not in command(sim, "help").replace(",", " ").split()


@pytest.mark.parametrize("line", ["example xor", "generate xor", "open x.net"])
def test_a_network_that_learns_can_follow_one_that_settles(line):
    pdpsim.example("xor").save_network("x.net")
    sim = tangle("cs")
    command(sim, line)
    assert sim.program.name == "bp"


def test_slow_cooling_ends_better(capsys):
    Path("c.str").write_text(
        "build 3 3\nset weights pool1 pool1 1 set weights pool2 pool2 .7\n"
        "set weights pool1 pool2 -1\n"
        "set mode boltzmann 1 set nupdates 6 get annealing 2 10 .05 end"
    )
    sim = pdpsim.Simulation("cs")
    command(sim, "do c.str")
    found = tally(sim, 200, cooling=[2, 300])
    quick, slow = map(found.best, found.conditions)
    assert found.best_states(found.conditions[0]) == (3, [(0, 1, 2)])
    assert quick.high < slow.low
    assert list(found.report().plots[0].lines[0].y) == [100 * quick.value, 100 * slow.value]
    assert command(sim, "tally 200 cool=2,300\nsave tally t.csv") == str(found.report())
    assert sim["cycleno"] == 0
    assert (
        main(["tally", "c.str", "--runs", "200", "--vary", "cooling=2,300", "--csv", "u.csv"]) == 0
    )
    assert Path("t.csv").read_text() == Path("u.csv").read_text()
    assert str(found.report()) in capsys.readouterr().out
