"""The command line that gives a group a shape."""

from pdpsim.gui.bridge.commands import CommandLine, _line


def set_shape(group: str, shape: tuple[int, int] | None) -> CommandLine:
    return _line("set shape", group, *(shape or ["none"]))
