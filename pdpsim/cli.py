"""The `pdpsim` command."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from importlib.metadata import version
from pathlib import Path

from pdpsim.analysis.experiments import (
    Experiment,
    Tally,
    parse_levels,
    planned,
    report_of,
    save_runs,
)
from pdpsim.analysis.experiments.curves import need_curves, save_curves
from pdpsim.analysis.experiments.factors import FACTORS
from pdpsim.analysis.marks import USUAL_NAME, check_target, handed_in, marking
from pdpsim.analysis.studies import catalogue, study_named
from pdpsim.commands import QuitRequest, Shell, quote
from pdpsim.commands.preparing import prepare
from pdpsim.formats.files import IS_WINDOWS, check_writable, lines_of
from pdpsim.model.errors import PdpError
from pdpsim.model.report import Report
from pdpsim.model.steps import finish
from pdpsim.model.values import listing
from pdpsim.programs import PROGRAMS
from pdpsim.simulation import Simulation


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    parser, subcommands = _parser()
    if not arguments or not (arguments[0] in subcommands or arguments[0].startswith("-")):
        if "--batch" in arguments:
            parser.error(
                f"--batch needs a rule first ({', '.join(PROGRAMS)}): pdpsim bp --batch FILE"
            )
        arguments.insert(0, "open")
    if isinstance(sys.stdout, io.TextIOWrapper):  # Redirected, Windows would refuse such as ∞.
        sys.stdout.reconfigure(encoding="utf-8")
    options = parser.parse_args(arguments)
    try:
        status: int = options.action(options)
        print(end="", flush=True)  # So that a closed pipe shows here, and not as Python exits.
    except PdpError as error:
        print(f"pdpsim: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # Its reader, such as `head`, has seen enough. Windows calls that an invalid argument.
        if not (isinstance(error, BrokenPipeError) or (IS_WINDOWS and error.errno == errno.EINVAL)):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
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
    for program in PROGRAMS.values():
        called = subparsers.add_parser(program.name, help=f"{program.title}, called as in 1988")
        called.add_argument("--batch", action="store_true", help="no window; read standard input")
        called.add_argument("template", nargs="?", default="-", help="a .tem file, or - for none")
        called.add_argument("startup", nargs="?", help="a .str file")
        called.set_defaults(action=_program, rule=program.name)
    _add_experiments(subparsers.add_parser)
    marks = subparsers.add_parser("marks", help="make one spreadsheet of a class's projects")
    marks.add_argument("folder", type=Path, help="it may have a subfolder for each student")
    marks.add_argument(
        "file", nargs="?", type=Path, help=f".xlsx, .csv or .tsv (default: FOLDER/{USUAL_NAME})"
    )
    marks.add_argument("--overwrite", action="store_true", help="replace the file if it is there")
    marks.set_defaults(action=_marks)
    preparer = subparsers.add_parser("prepare", help="compile now, so that no first run waits")
    preparer.set_defaults(action=_prepare)
    return parser, list(subparsers.choices)


def _add_experiments(add_parser: Callable[..., argparse.ArgumentParser]) -> None:
    ensemble = add_parser("ensemble", help="train many seeds of one model, and report")
    ensemble.add_argument("rule", choices=PROGRAMS)
    _add_model(ensemble, f"a parameter or of {listing(list(FACTORS), 'or')}")
    ensemble.add_argument("--shuffle", action="store_true", help="shuffle the patterns each epoch")
    ensemble.add_argument(
        "--averages", type=Path, metavar="FILE", help="save each set's curves, averaged over seeds"
    )
    ensemble.set_defaults(action=_ensemble)
    study = add_parser("study", help="list the papers' experiments, or rerun one")
    study.add_argument("name", nargs="?")
    size = study.add_mutually_exclusive_group()
    size.add_argument("--full", action="store_true", help="the full size, not the quick one")
    size.add_argument("--runs", type=int, help="this many seeds for each condition")
    study.set_defaults(action=_study, averages=None)
    tally = add_parser("tally", help="let a cs network settle many times, and count where it ends")
    _add_model(tally, "a parameter, or of the cooling time")
    tally.set_defaults(action=_tally, rule="cs")

    for parser in ensemble, study:
        parser.add_argument("--jobs", type=int, metavar="CORES", help="cores to use (default: all)")
    for parser in ensemble, study, tally:
        parser.add_argument("--seed", type=int, help="the first seed")
        parser.add_argument("--csv", type=Path, metavar="FILE", help="save a row for each run")


def _add_model(parser: argparse.ArgumentParser, varied: str) -> None:
    parser.add_argument("startup", help="a .str file, or a .pdp project")
    parser.add_argument("--runs", type=int, required=True, help="how many seeds")
    parser.add_argument(
        "--vary",
        action="append",
        default=[],
        metavar="NAME=A,B",
        help=f"compare values of {varied}",
    )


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
            finish(shell.starting_up(shell.existing(startup)))
        name = Path("standard input")
        finish(shell.reading(lines_of(sys.stdin.buffer, name), name))
    return 0


def _model(options: argparse.Namespace) -> Simulation:
    shell = Shell(Simulation(options.rule))
    simulation, startup = shell.simulation, shell.existing(options.startup)
    if startup.suffix.lower() == ".pdp":
        simulation.load_project(startup)
    else:
        with suppress(QuitRequest):
            finish(shell.doing(startup))
    simulation.use_rule(options.rule)  # The file may have chosen another.
    return simulation


def _tally(options: argparse.Namespace) -> int:
    """Ctrl-C stops it, and the runs so far are still reported and saved."""
    tally = Tally(_model(options).document, options.runs, parse_levels(options.vary), options.seed)
    if options.csv:
        check_writable(options.csv)
    with suppress(KeyboardInterrupt):
        finish(tally.running())
    try:
        if options.csv:
            tally.save(options.csv)
    finally:
        print(tally.report())
    return 0 if tally.done == tally.total else 130


def _ensemble(options: argparse.Namespace) -> int:
    levels, simulation = parse_levels(options.vary), _model(options)
    simulation.set(shuffle=options.shuffle)
    experiment = planned(simulation, options.runs, levels, options.seed)
    if options.averages:
        need_curves(experiment)
    return _carry_out(experiment, report_of, options)


def _study(options: argparse.Namespace) -> int:
    if options.name is None:
        print(f"{catalogue()}\n\nTo rerun one: pdpsim study NAME [--full]")
        return 0
    study, seed = study_named(options.name), 1 if options.seed is None else options.seed
    experiment = study.planned(full=options.full, runs=options.runs, seed=seed)
    return _carry_out(experiment, study.report, options)


def _carry_out(
    experiment: Experiment, report: Callable[[Experiment], Report], options: argparse.Namespace
) -> int:
    """Ctrl-C stops it, and the runs so far are still reported and saved."""
    savers = {options.averages: save_curves, options.csv: save_runs}
    for path in filter(None, savers):
        check_writable(path)
    progress = sys.stderr if sys.stderr.isatty() else io.StringIO()
    with suppress(KeyboardInterrupt), closing(experiment.running(options.jobs)) as steps:
        for _ in steps:
            print(f"{experiment.done:,} of {experiment.total:,} runs", end="\r", file=progress)
    experiment.wait()
    print(" " * 30, end="\r", file=progress)
    try:
        for path, save in savers.items():
            if path and experiment.done:
                save(experiment, path)
    finally:  # Neither a full disk nor a closed pipe costs both the file and the report.
        print(report(experiment))
    return 0 if experiment.done == experiment.total else 130


def _marks(options: argparse.Namespace) -> int:
    path = options.file or options.folder / USUAL_NAME
    handed_in(options.folder)  # A wrong folder is the first thing to tell of.
    check_target(path, overwrite=options.overwrite)
    print(finish(marking(options.folder)).save(path))
    print(f"It is in {path.absolute().parent}.")
    return 0


def _prepare(options: argparse.Namespace) -> int:
    if sys.platform != "win32":
        os.nice(10)  # A window may be in use meanwhile.
    prepare()
    return 0


def _window(first_command: str | None) -> int:
    from pdpsim.gui.shell.app import run  # Qt is loaded only for a window.

    return run(first_command)
