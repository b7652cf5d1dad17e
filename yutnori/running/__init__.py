"""Build and run solvers. Nothing here gives a verdict on a run or puts it into words."""
