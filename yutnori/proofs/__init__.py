"""Running a solver on every input: chunks, their records, and where they run."""
