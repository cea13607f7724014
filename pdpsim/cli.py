"""The `pdpsim` command."""

import argparse
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from pdpsim.commands import QuitRequest, Shell, quote
from pdpsim.learning import RULES
from pdpsim.model.errors import PdpError
from pdpsim.simulation import Simulation
from pdpsim.simulation.training import finish


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    parser, subcommands = _parser()
    if not arguments or not (arguments[0] in subcommands or arguments[0].startswith("-")):
        arguments.insert(0, "open")
    options = parser.parse_args(arguments)
    try:
        status: int = options.action(options)
    except PdpError as error:
        print(f"pdpsim: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return status


def _parser() -> tuple[argparse.ArgumentParser, list[str]]:
    parser = argparse.ArgumentParser(
        prog="pdpsim",
        description="A classroom simulator of connectionist networks. "
        "With no arguments, or with only files, it opens the window.",
    )
    parser.add_argument("--version", action="version", version=f"pdpsim {version('pdpsim')}")
    subparsers = parser.add_subparsers(required=True)
    opener = subparsers.add_parser("open", help="open files in the window (the default)")
    opener.add_argument("files", nargs="*", type=Path)
    opener.set_defaults(action=_open)
    for rule in RULES.values():
        program = subparsers.add_parser(rule.name, help=f"{rule.title}, called as in 1988")
        program.add_argument("--batch", action="store_true", help="no window; read standard input")
        program.add_argument("template", nargs="?", default="-", help="a .tem file, or - for none")
        program.add_argument("startup", nargs="?", help="a .str file")
        program.set_defaults(action=_program, rule=rule.name)
    return parser, list(subparsers.choices)


def _open(options: argparse.Namespace) -> int:
    files = [quote(path.absolute()) for path in options.files]
    return _window(" ".join(["open", *files]) if files else None)


def _program(options: argparse.Namespace) -> int:
    template, startup = options.template, options.startup
    if startup is None and template.lower().endswith(".str"):
        template, startup = "-", template
    if not options.batch:
        return _window(
            " ".join(["start", options.rule, *map(quote, filter(None, [template, startup]))])
        )
    shell = Shell(Simulation(options.rule))
    with suppress(QuitRequest):
        if template != "-":
            shell.simulation.load_template(template)
        if startup:
            finish(shell.doing(shell.existing(startup)))
        finish(shell.reading(sys.stdin, Path("standard input")))
    return 0


def _window(first_command: str | None) -> int:
    from pdpsim.gui.app import run  # Qt is loaded only for a window.

    return run(first_command)
