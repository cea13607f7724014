"""Where pdpsim differs from the 1988 programs on purpose."""

from contextlib import suppress

import numpy as np
import pytest

import pdpsim
from pdpsim import PdpError
from pdpsim.commands import Host, Shell

SIZES = "definitions:\nnunits 5\nninputs 4\nnoutputs 1\nend\n"


class Guarded(Host):
    """Guards files as the window does."""

    guards_files = True

    def __init__(self, answer):
        self.answer, self.asked = answer, []

    def say(self, text):
        pass

    def may_change(self, path):
        self.asked.append(path.name)
        return self.answer


def guarded_shell(folder, commands, answer=False):
    (folder / "class").mkdir()
    (folder / "class" / "t.str").write_text(commands)
    return Shell(pdpsim.example("xor"), Guarded(answer))


def loaded(folder, net):
    (folder / "t.net").write_text(SIZES + net)
    return pdpsim.open("t.net")


def test_run_is_refused(folder):
    with pytest.raises(PdpError, match="run is refused"):
        pdpsim.command(pdpsim.Simulation(), "run touch made end")
    assert not list(folder.iterdir())


@pytest.mark.parametrize("verb", ["save weights", "save screen", "save project", "log"])
@pytest.mark.parametrize("name", ["../x", "..\\x", "{}/x", "link/x", "~/x"])
def test_a_startup_file_writes_only_under_its_own_folder(folder, monkeypatch, verb, name):
    for variable in "HOME", "USERPROFILE":
        monkeypatch.setenv(variable, str(folder))
    shell = guarded_shell(folder, f'{verb} "{name.format(folder)}"', answer=True)
    if name == "link/x":
        with suppress(OSError):
            (folder / "class" / "link").symlink_to(folder)
        if not (folder / "class" / "link").is_symlink():
            pytest.skip("this account may not make links")
    with pytest.raises(PdpError, match="only under its own folder"):
        shell.run("open class/t.str")
    assert not (folder / "x").exists()


@pytest.mark.parametrize("answer", [False, True])
def test_a_startup_file_asks_once_even_about_a_file_that_the_user_just_saved(folder, answer):
    commands = "save weights new\nsave weights new\nsave weights mine.pdp\nsave weights mine.pdp"
    shell = guarded_shell(folder, commands, answer)
    shell.run("save project class/mine")
    if answer:
        shell.run("open class/t.str")
    else:
        with pytest.raises(PdpError, match=r"line 3: mine.pdp was left as it is"):
            shell.run("open class/t.str")
    assert shell.host.asked == ["mine.pdp"]
    assert (folder / "class" / "mine.pdp").read_bytes().startswith(b"PK") != answer


def test_a_file_that_runs_itself_is_stopped(folder):
    (folder / "loop.do").write_text("do loop.do 1000")
    with pytest.raises(PdpError, match="does one run itself"):
        pdpsim.command(pdpsim.Simulation(), "do loop.do 1000")


@pytest.mark.parametrize("count", [10, 12])
def test_a_weight_file_of_the_wrong_length_gives_both_counts(folder, count):
    (folder / "t.wts").write_text("1\n" * count)
    sim = pdpsim.example("xor")
    before = sim.weights
    with pytest.raises(PdpError, match=f"holds {count} numbers, but this network needs 11"):
        sim.load_weights("t.wts")
    assert np.array_equal(sim.weights, before)


def test_weights_load_back_exactly_and_nothing_else_changes(folder):
    sim = pdpsim.example("xor")
    sim.train(3)
    saved = sim.run.weights.copy()
    pdpsim.command(sim, "save weights t.wts train 4")
    momentum = sim["dweight"]
    sim.load_weights("t.wts")
    assert np.array_equal(sim.run.weights, saved)
    assert sim.epoch == 7 and np.array_equal(sim["dweight"], momentum)


def test_an_lrate_of_0_can_be_undone_but_an_epsilon_of_0_stays(folder):
    sim = loaded(folder, "network:\n% 4 1 0 4\nrrrR\nend")
    pdpsim.command(sim, "set conf eps 4 0 0 set conf eps 4 1 0.9 set lrate 0 set lrate 0.2")
    assert sim["epsilon"][4, :4].tolist() == [0, 0.2, 0.2, 0]


def test_blocks_for_one_receiver_add_up(folder):
    sim = loaded(folder, "network:\n%r 4 1 3 1\n%r 4 1 1 1\nend")
    assert (sim.network.senders(4).tolist(), sim.network.n_slots) == ([1, 3], 3)


def test_a_sign_acts_without_random(folder):
    sim = loaded(folder, "constraints:\na 0.1 positive\nend\nnetwork:\n%a 4 1 0 4\nend")
    sim.set_patterns([[1, 1, 1, 1]], [0])
    sim.train(10)
    assert not sim.weights.any()


def test_the_associators_reset_restores_the_files_values_and_a_query_adds_noise(folder):
    (folder / "t.net").write_text(SIZES + "constraints:\na 0.5\nend\nnetwork:\n%a 4 1 0 4\nend")
    sim = pdpsim.Simulation("pa")
    pdpsim.command(sim, "get network t.net\nadd pattern p 1 1 1 1 0\ntrain 5\nreset\nset noise 0.1")
    assert sim.weights[4, :4].tolist() == [0.5] * 4
    seen = []
    for test in "test ?p #p", "test ?p #p", "test #p ?p":
        pdpsim.command(sim, test)
        seen.append([*np.abs(sim["input"] - 1), abs(sim["target"][0])])
    assert (np.array(seen) > 0).tolist() == [[True] * 4 + [False]] * 2 + [[False] * 4 + [True]]
    assert seen[0] != seen[1] and np.max(seen) <= 0.1


def test_backprop_reads_a_set_of_plus_and_minus_ones_as_binary(folder):
    (folder / "t.pat").write_text("a - - -\nb - + +\nc + - +\nd + + -")
    signs, plain = pdpsim.example("xor"), pdpsim.example("xor")
    assert "(-1 is read as 0)" in pdpsim.command(signs, "get patterns t.pat")
    assert signs.train(5).tss == plain.train(5).tss


def test_a_negative_input_that_is_not_whole_is_a_value_and_an_exact_name_wins(folder):
    (folder / "t.pat").write_text("p10 0 0 0\np1 -1.5 -0.25 1")
    sim = pdpsim.example("xor")
    pdpsim.command(sim, "get patterns t.pat test p1")
    assert sim["activation"][:2].tolist() == [-1.5, -0.25]


def test_a_copy_back_from_outside_the_network_is_refused(folder):
    (folder / "t.pat").write_text("a 0 0 0\nb -5 0 1")
    with pytest.raises(PdpError, match=r"t.pat, line 2: pattern b copies back from unit 5"):
        pdpsim.example("xor").load_patterns("t.pat")


def test_without_biases_they_are_fixed_at_0_and_may_be_left_out_of_weight_files(folder):
    sim = loaded(folder, "network:\n%r 4 1 0 4\nend")
    (folder / "t.wts").write_text("1 2 3 4")
    pdpsim.command(sim, "get weights t.wts\nadd pattern p 0 0 0 0 1\ntrain 5")
    assert sim.run.weights.tolist() == [1, 2, 3, 4, 0, 0, 0, 0, 0]
