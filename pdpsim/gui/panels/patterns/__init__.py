"""The Patterns panel: its actions, its table model, and the view that paints it."""
