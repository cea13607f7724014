"""Competitive learning."""
