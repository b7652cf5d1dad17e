"""Finds out why a solver is wrong: which rule, and which line. `entrance` is the way in."""
