"""Commands that explain, diagnose and describe."""
