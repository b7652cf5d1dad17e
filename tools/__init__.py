"""Rebuilds the data that is committed in oracle/. It is no part of the package."""
