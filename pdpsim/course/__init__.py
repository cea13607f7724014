"""Lessons: how they are written, and how they follow a student. Nothing here needs a window."""
