"""Runs a solver on every input, in chunks that are recorded. `sweep` is the entrance."""
