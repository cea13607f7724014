"""The pattern associator."""
