"""Forms whose OK button sends a command."""
