"""What every program is built on: its contract, a run of it, and ways to explain one."""
