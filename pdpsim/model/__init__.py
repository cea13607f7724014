"""What a simulation is made of: networks, patterns, parameters and templates. NumPy only."""
