"""The command that makes a group a picture."""

from pdpsim.commands.shell import Shell
from pdpsim.commands.table import command
from pdpsim.model.errors import PdpError
from pdpsim.model.values import to_integer


@command("set shape", "GROUP ROWS [COLUMNS]")
def set_shape(shell: Shell, group: str, rows: str, columns: str | None) -> None:
    """Draw a group's units as a picture, filled row by row: `set shape input 8 8`. To stop that,
    use `set shape input none`."""
    if columns is not None:
        shape = to_integer(rows, "a number of rows"), to_integer(columns, "a number of columns")
    elif rows.lower() == "none":
        shape = None
    else:
        raise PdpError("expected rows and columns, such as 8 8, or none")
    shell.simulation.set_shape(group, shape)
