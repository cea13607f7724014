"""The compiled loops that the programs are written in, and all their tuning."""
