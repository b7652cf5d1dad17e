"""Runs many edits of a program from one build. `locating` and `choosing` are the entrances."""
