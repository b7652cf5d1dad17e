"""Text for people and from them: `words` has the messages, and `encoding` decodes files."""
