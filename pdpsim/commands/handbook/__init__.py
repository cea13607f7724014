"""The 1988 commands that only some of the programs have."""

from pdpsim.commands.handbook import aa, cl  # noqa: F401
