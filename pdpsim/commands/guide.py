"""Help and completion, both read from the table of commands."""

from collections.abc import Sequence
from pathlib import Path

from pdpsim.commands.shell import Shell
from pdpsim.commands.table import Command, arguments_of, command, commands_for, narrow, quote, split
from pdpsim.model.activations import ACTIVATIONS
from pdpsim.model.errors import PdpError
from pdpsim.model.patterns import EVERY_SET
from pdpsim.programs.base.run import Run


@command("help", "[COMMAND...]")
def help_(shell: Shell, words: list[str]) -> None:
    """List the commands, or explain one, such as `help set param`."""
    program = shell.simulation.program
    commands: Sequence[Command] = commands_for(program)
    for depth, word in enumerate(words):
        if any(len(c.path) > depth for c in commands):
            commands = narrow(commands, depth, word)
    commands = [c for c in commands if c.listed] or commands
    if len(commands) > 20:
        names = sorted({c.path[len(words)] for c in commands if len(c.path) > len(words)})
        shell.say(", ".join(names))
        shell.say(f"For more, type: {' '.join(['help', *words])} NAME")
        return
    for found in commands:
        parameter = (
            program.parameters.get(_parameter_name(found)) if found.path[0] == "set" else None
        )
        limits = f" Allowed: {parameter.allowed}." if parameter else ""
        shell.say(f"{found.synopsis}\n    {found.meaning}{limits}")


def _parameter_name(found: Command) -> str:
    return " ".join(word for word in found.path[1:] if word not in ("param", "mode"))


def completions(run: Run, folder: Path, line: str) -> list[str]:
    """The words that could finish the last word of this line."""
    words = split(line)
    start = words.pop() if words and not line[-1].isspace() else ""
    commands: Sequence[Command] = commands_for(run.program)
    depth = 0
    try:
        while depth < len(words) and any(len(c.path) > depth for c in commands):
            commands, depth = narrow(commands, depth, words[depth]), depth + 1
    except PdpError:
        return []
    below = [c for c in commands if len(c.path) > depth]
    fitting = [c for c in below if c.path[depth].startswith(start.lower())]
    if below:
        return sorted({c.path[depth] for c in [c for c in fitting if c.listed] or fitting})
    offered = _arguments(commands[0], len(words) - depth, run, folder)
    return sorted({quote(word) for word in offered if word.lower().startswith(start.lower())})


def _arguments(found: Command, given: int, run: Run, folder: Path) -> list[str]:
    arguments = arguments_of(found.usage)
    if not arguments or (given >= len(arguments) and not arguments[-1].takes_rest):
        return []
    match arguments[min(given, len(arguments) - 1)].kind:
        case "file" | "newfile":
            return [path.name for path in folder.glob("*.*")]
        case "command":
            return [c.path[0] for c in commands_for(run.program)]
        case "unit":
            return list(run.network.labels)
        case "receiver" | "sender" | "output":
            return [*run.network.labels, *run.network.parts]
        case "group":
            return list(run.network.parts)
        case "set":
            return [*run.patterns.labelled_sets, EVERY_SET]
        case "function":
            return list(ACTIVATIONS)
        case "pattern":
            return list(run.patterns.names[:1000])
    return list(found.choices) if given == 0 else []
