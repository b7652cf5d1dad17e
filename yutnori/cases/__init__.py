"""Reads and writes dice. `text` is the entrance for a string, and `files` for a path."""
