"""The auto-associator."""
