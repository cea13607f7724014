"""The 1988 commands that only some of the programs have."""
