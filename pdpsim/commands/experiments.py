"""Commands that run experiments and studies."""
