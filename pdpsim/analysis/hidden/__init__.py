"""What the hidden units do."""
