"""A source, then a copy that logs, then the plays that it tries, then their departures."""
