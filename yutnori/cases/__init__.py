"""Read and write dice and case files."""
