"""Damaged files either load into a model that works, or are refused and change nothing.

PDPSIM_FUZZ sets the number of files of each kind. With NUMBA_BOUNDSCHECK=1 and an empty cache
folder as well, the kernels raise an error at an index that is out of range.
"""

import json
import os
import re
import zipfile
from contextlib import suppress
from random import Random

import pytest

import pdpsim
from pdpsim import PdpError
from pdpsim.commands import Host, QuitRequest, Shell
from pdpsim.commands.table import commands_for
from tests.formats.samples import FILES, opened

ROUNDS = int(os.environ.get("PDPSIM_FUZZ", 60))
NUMBERS = "0 1 2 4 5 -1 -7 0.5 499 1e9 -1e100 1e400 nan 99999999999999999999 1,2 0,0,0 ² ٣"
KEYWORDS = 'end % %r %. $ n . + h v " "" # é ; , look matrix label_look weight ipattern uname'
WORDS = [*NUMBERS.split(), *KEYWORDS.split(), "\n", "\t", "", "m.loo", "m.net"]
ARGUMENTS = "0 1 2 3 4 " * 6 + "-1 0.5 1e200 x h1 out1 p0 #0 ?1 E end"
JSON_VALUES = [0, 1, 2, 3, -1, 7, 999, 2**53, 2**63, 2**64, -(2**63), 0.5, -1e308, "", "pa", None]
JSON_VALUES += [True, [], {}, [[0, 1]], "matrix", "weight", "minimal"]


def mutated(text, random):
    parts = re.split(r"([\s,])", text)
    for _ in range(random.choice([1, 1, 2, 4])):
        at = random.randrange(len(parts))
        parts[at : at + 1] = random.choice(
            [[random.choice(WORDS)]] * 4 + [[random.choice(parts)], [], parts[at : at + 6]]
        )
    return "".join(parts[: random.choice([None] * 9 + [random.randrange(len(parts))])])


def with_flipped_bytes(data, random):
    data = bytearray(data)
    for _ in range(random.randint(1, 3) if data else 0):
        data[random.randrange(len(data))] = random.choice(
            [0, 1, 2, 5, 127, 255, random.randrange(256)]
        )
    return bytes(data)


def with_changed_json(data, random):
    def places(node):
        for key in range(len(node)) if isinstance(node, list) else node:
            yield node, key
            if isinstance(node[key], list | dict):
                yield from places(node[key])

    header = json.loads(data)
    part = header[random.choice(["numbers", "numbers", "template", "network", "settings"])]
    node, key = random.choice(list(places(random.choice([header, part]) or header)))
    node[key] = random.choice(JSON_VALUES)
    if random.random() < 0.1:
        del node[key]
    return json.dumps(header).encode()


def repacked(source, target, random, change):
    """The archive stays sound, so that the damage reaches what reads its contents."""
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        names = old.namelist()
        victim = random.choice([*names, *[n for n in names if n.endswith(("json", "1.xml"))] * 20])
        for name in names:
            new.writestr(name, change(name, old.read(name)) if name == victim else old.read(name))


def try_out(sim, command):
    before = sim.document
    try:
        pdpsim.command(sim, command)
    except PdpError as error:
        assert sim.document is before and str(error)
        return
    for next_step in [
        "disp state",
        "set ncycles 2",
        "tall",
        "step",
        "train 3",
        "save project r.pdp",
    ]:
        with suppress(PdpError):
            pdpsim.command(sim, next_step)
    sim.evaluate()
    sim.load_project("r.pdp")


@pytest.mark.parametrize("name", FILES)
def test_damaged_text(folder, name):
    random, sim = Random(name), opened(folder)
    for _ in range(ROUNDS):
        (folder / name).write_text(mutated(FILES[name], random), encoding="utf-8")
        try_out(sim, "import m.csv hidden=1" if name == "m.csv" else "open m.str")


@pytest.mark.parametrize("rule", ["pa", "bp", "chir"])
def test_damaged_projects(folder, rule):
    random, sim = Random(rule), opened(folder)
    sim.generate("xor")
    if rule != "bp":
        sim.new_network([2, 1] if rule == "pa" else [2, 2, 2, 1])
        sim.load_template("m.tem") if rule == "chir" else None
    sim.use_rule(rule)
    sim.train(3)
    sim.step()
    sim.save_project("good.pdp")

    def change(name, data):
        return (with_changed_json if name.endswith("json") else with_flipped_bytes)(data, random)

    for k in range(2 * ROUNDS):
        repacked("good.pdp", "bad.pdp", random, change)
        if k % 8 == 0:
            data = (folder / "good.pdp").read_bytes()
            (folder / "bad.pdp").write_bytes(with_flipped_bytes(data, random))
        try_out(sim, "get project bad.pdp")


def test_damaged_workbooks(folder):
    random, sim = Random(0), opened(folder)
    sim.load_patterns("m.csv")
    sim.save_patterns("good.xlsx")
    for _ in range(ROUNDS // 2):
        repacked("good.xlsx", "bad.xlsx", random, lambda _, data: with_flipped_bytes(data, random))
        try_out(sim, "import bad.xlsx hidden=1")


@pytest.mark.parametrize("rule", ["pa", "bp", "chir"])
def test_any_sequence_of_commands(folder, rule):
    class Silent(Host):
        def say(self, text):
            pass

    random, sim = Random(rule), opened(folder)
    shell = Shell(sim, Silent())
    start = f"start {rule}\nbuild 2 {'' if rule == 'pa' else 2} 1\ngenerate xor\nset nepochs 3"
    words = [*ARGUMENTS.split(), *FILES]
    shell.run(start)
    own = ("classic", "building", "settings", "opening", "spreadsheets", "guide")
    commands = [
        command
        for command in commands_for(sim.program)
        if getattr(command.handler, "func", command.handler).__module__.endswith(own)
        and command.path[0] not in ("save", "log", "example", "open", "start")
    ]
    for k in range(10 * ROUNDS):
        if k % 100 == 0:
            shell.run(start)
        command = random.choice([random.choice(commands), random.choice(commands[:55])])
        count = max(0, len(command.usage.split()) + random.choice([0, 0, 0, -1, 1]))
        with suppress(PdpError, QuitRequest):
            shell.run(" ".join([*command.path, *random.choices(words, k=count)]))
        if k % 10 == 0 and sim.network.n_units:
            with suppress(PdpError):
                shell.run(random.choice(["step", "train 2", "undo", "rewind 1", "tall"]))
            if sim.network.n_units:
                sim.save_project("r.pdp")
                pdpsim.open("r.pdp")
