"""Turns an explanation into a patch that was checked. `fix` is the entrance."""
