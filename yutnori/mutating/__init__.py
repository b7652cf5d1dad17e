"""Small edits of a program, the one build that holds them, and their effect on its plays."""
