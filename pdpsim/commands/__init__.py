"""The command language: one table that drives parsing, help and completion."""

# Importing these modules enters their commands in the table.
from pdpsim.commands import (  # noqa: F401
    building,
    classic,
    environment,
    experiments,
    figures,
    groups,
    guide,
    insight,
    notebook,
    opening,
    settings,
    spreadsheets,
    training,
    views,
)
from pdpsim.commands.handbook import aa, cl, ia, settling  # noqa: F401
from pdpsim.commands.shell import Host, QuitRequest, Shell
from pdpsim.commands.table import quote

__all__ = ["Host", "QuitRequest", "Shell", "quote"]
