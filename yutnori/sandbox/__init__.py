"""Keeps a program from the user's files, processes and network. `entrance` is the way in."""
