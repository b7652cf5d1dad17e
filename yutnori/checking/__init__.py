"""The options and inputs of a check, and the log of a solver's answers."""
