"""Builds solvers and turns dice into runs, with no verdict on them. `runner` is the entrance."""
