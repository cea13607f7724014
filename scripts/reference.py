"""Rewrite docs/commands.md from the tables of commands, parameters and variables."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from pdpsim.commands.table import commands_for
from pdpsim.model.parameters import COMMON, Parameter, spelled
from pdpsim.programs import PROGRAMS
from pdpsim.programs.base.variables import LEARNING, SETTLING, SHARED

PAGE = Path(__file__).resolve().parents[1] / "docs" / "commands.md"
INTRODUCTION = """# Commands and parameters

Commands are typed in the Console, or written in a start-up file or a lesson.

- Any unambiguous start of a word will do, and an exact name wins. The 1988 commands keep their
  abbreviations.
- A unit or a pattern is given by its number, its name or the start of its name. Put a name that has
  spaces in double quotes.
- A command may span lines, and a line may hold several. An argument in [brackets] may be left out,
  and must be on the same line. One that ends in ... takes the rest of the line.
- With no value, `set` (or `exam`) shows the present one.
- X is a number, and N a whole number.
"""


def _table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows]
    top = "| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|"
    return "\n".join([f"\n## {title}\n", top, *lines]) + "\n"


def _parameters(title: str, parameters: Iterable[Parameter]) -> str:
    rows = (
        (f"`{p.command('').strip()}`", p.meaning, spelled(p.default), p.allowed) for p in parameters
    )
    return _table(title, ["Command", "Meaning", "Default", "Allowed"], rows)


def reference() -> str:
    rule = PROGRAMS["bp"]
    commands = [
        command
        for command in commands_for(rule)
        if command.listed
        and command.path[:2] != ("set", "state")
        and not (command.path[0] == "set" and command.path[-1] in rule.parameters)
    ]
    rows = [(f"`{c.synopsis}`", c.meaning) for c in sorted(commands, key=lambda c: c.path)]
    text = INTRODUCTION + _table("Commands", ["Command", "Does"], rows)
    for rule in PROGRAMS.values():
        own = [c for c in commands_for(rule) if c.programs]
        if rows := [(f"`{c.synopsis}`", c.meaning) for c in sorted(own, key=lambda c: c.path)]:
            text += _table(f"Commands of {rule.title}", ["Command", "Does"], rows)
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
