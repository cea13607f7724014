"""The Patterns panel: its actions, its columns, their order, its table model and its view."""
