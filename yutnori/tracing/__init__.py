"""Instrument a source, read the plays that it tries from its log, and find their departures."""
