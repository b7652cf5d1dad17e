"""What was found, as records, and their text, Markdown, JSON and HTML. It runs nothing."""
