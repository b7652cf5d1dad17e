"""What is right, and what each known mistake would give instead. It runs no solver."""
