"""Rewrite docs/commands.md from the tables of commands, parameters and variables."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from pdpsim.commands.table import Command, commands_for
from pdpsim.model.parameters import COMMON, Parameter, spelled
from pdpsim.programs import PROGRAMS
from pdpsim.programs.base.variables import LEARNING, SETTLING, SHARED

PAGE = Path(__file__).resolve().parents[1] / "docs" / "commands.md"
INTRODUCTION = """# Commands and parameters

You can use pdpsim without typing a command. Commands are for when you want to repeat something
exactly, set up an exercise in a [start-up file](files.md#start-up-files-str), or write a
[lesson](lessons.md). To try them, type these lines in the Console:

```
example xor
set param lrate 0.3
train 1000
score
```

`help train` explains one command, and the Tab key completes a word. This page lists the commands by
what they are for, and then each rule's parameters.

## How to read a command

- A word in CAPITALS stands for something that you supply. FILE is a file to read, and NEWFILE is
  one to write. A connection goes to its RECEIVER from its SENDER. A CHOICE is a word such as
  `hidden=3`.
- What is in [brackets] may be left out. If you give it, keep it on the command's line. Three dots
  mean that you can give several, up to the end of the line.
- Give a unit or a pattern by its name, the start of its name, or its number. Put a name that has
  spaces in double quotes.
- You can shorten any word, as long as no other starts the same way. The short forms of 1988 still
  work.
- A line may hold several commands, and a command may run over several lines.
- With no value, `set` (or `exam`) shows the present one.
"""

TOPICS = {
    "Get help": "help",
    "Open and save": "example, open, start, get, save, do, quit, run",
    "Train": "train, strain, ptrain, step, speed, reset, newstart, set rule",
    "Go back": "undo, redo, rewind, journal",
    "Test": "test, tall, view, probe, score, predict",
    "Look inside": "show, explain, diagnose, describe, symmetry, similarity, plot",
    "Build a network": "build, add, remove, resize, rename, groups, set group, set shape, "
    "set config, get unames, order classes",
    "Set weights by hand": "set weight, set bias, freeze, unfreeze, random weights, "
    "set mode biases, set config epsilon, set config bepsilon",
    "Make and change patterns": "import, paste, generate, text, get corpus, add pattern, "
    "remove patterns, fill, negatives, random targets, set env",
    "Choose what is trained on": "hold, random subset, set env npatterns, label, stage, "
    "frequency, sequence",
    "Damage a network": "lesion, heal, sweep, save damage",
    "Run many seeds": "ensemble, study, replay, save runs, save averages, save plot",
    "Export and hand in": "save figure, save table, student, pin, save report",
    "Work with a network that settles": "build memory, new reader, cycle, give input, "
    "clear inputs, add unit, move unit, remove unit",
    "Work with CHIR's table": "inrep, edit inrep, supply inrep, get inrep",
    "Use a 1988 template": "get template, disp, clear, log, save screen",
}
"""Each section's commands, in order. A menu stands for those of its own that no other has."""


def _table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows]
    top = "| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|"
    return "\n".join([f"\n## {title}\n", top, *lines]) + "\n"


def _parameters(title: str, parameters: Iterable[Parameter]) -> str:
    rows = (
        (p.label, f"`{p.command('').strip()}`", p.meaning, spelled(p.default), p.allowed)
        for p in parameters
    )
    return _table(title, ["Setting", "Command", "Meaning", "Default", "Allowed"], rows)


def _commands(title: str, commands: Iterable[Command]) -> str:
    return _table(title, ["Command", "Does"], [(f"`{c.synopsis}`", c.meaning) for c in commands])


def _by_topic(commands: Iterable[Command]) -> str:
    members: dict[str, list[Command]] = {
        name: [] for names in TOPICS.values() for name in names.split(", ")
    }
    for command in sorted(commands, key=lambda c: c.path):
        fitting = [name for name in members if f"{command.synopsis} ".startswith(f"{name} ")]
        if not fitting:
            raise ValueError(f"give {command.synopsis} a place in TOPICS")
        members[max(fitting, key=len)].append(command)
    return "".join(
        _commands(title, (c for name in names.split(", ") for c in members[name]))
        for title, names in TOPICS.items()
    )


def reference() -> str:
    rule = PROGRAMS["bp"]
    commands = [
        command
        for command in commands_for(rule)
        if command.listed
        and command.path[:2] != ("set", "state")
        and not (command.path[0] == "set" and command.path[-1] in rule.parameters)
    ]
    text = INTRODUCTION + _by_topic(commands)
    for rule in PROGRAMS.values():
        if own := [c for c in commands_for(rule) if c.programs]:
            text += _commands(f"Commands of {rule.title}", sorted(own, key=lambda c: c.path))
    text += _parameters("Parameters of every rule", COMMON)
    for rule in PROGRAMS.values():
        text += _parameters(f"Parameters of {rule.title}", rule.own_parameters)
    variables = [(f"`{v.name}`", "all", v.meaning) for v in SHARED]
    variables += [(f"`{v.name}`", "those that learn", v.meaning) for v in LEARNING]
    variables += [(f"`{v.name}`", "those that settle", v.meaning) for v in SETTLING]
    variables += [
        (f"`{v.name}`", r.name, v.meaning) for r in PROGRAMS.values() for v in r.own_variables
    ]
    title = "Variables, for templates and `set state`"
    return text + _table(title, ["Name", "Rule", "Meaning"], variables)


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
