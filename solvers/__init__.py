"""The built-in solvers: one file each, with a `solve(dice) -> int` and no shared code."""
