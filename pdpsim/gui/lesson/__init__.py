"""The lesson beside the model: one step at a time, with its questions, buttons and goals."""
