"""The notebook's window, and the ways to hand work in and to mark it."""
