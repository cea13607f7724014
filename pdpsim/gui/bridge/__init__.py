"""The way to the simulation's thread: commands go in, and snapshots and messages come out."""
