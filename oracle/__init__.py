"""The oracle computes the right answers, and those of each known mistake. It runs no solver."""
