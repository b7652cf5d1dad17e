"""Findings as records (`findings`), blocks (`outline`) and files (`files`). It runs nothing."""
