"""The check of one solver, from its inputs to its result. `judging` is the entrance."""
