"""Reads the plays that a program tries, from an instrumented copy. `tracer` is the entrance."""
