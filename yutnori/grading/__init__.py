"""Grades the submissions of a whole class. `grade` is the entrance."""
