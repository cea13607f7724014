"""CHIR: learning by choice of internal representations."""
