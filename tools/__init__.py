"""Rebuilds the data in oracle/, and proves the built-in solvers. It is no part of the package."""
