"""Constraint satisfaction: the schema model, the Boltzmann machine and harmony theory."""
