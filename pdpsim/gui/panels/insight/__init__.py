"""The panels that explain: arithmetic, diagnosis, hidden units and CHIR's table."""
