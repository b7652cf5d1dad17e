"""Grade the submissions of a whole class."""
