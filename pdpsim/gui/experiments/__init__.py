"""The Experiment window and the studies' windows."""
