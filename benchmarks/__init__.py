"""Measurements, as ratios from one run. docs/figures.md has the commands and the results."""
