"""Evidence, then a search for mistakes, then a test of them, then a record of each fault."""
