"""Files to model and back. A reader returns a whole result or raises, and changes nothing."""
