"""Commands that only some of the 1988 programs have."""
