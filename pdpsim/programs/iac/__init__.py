"""Interactive activation and competition."""
