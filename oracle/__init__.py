"""What is right: `search` answers one input, `table` all, and `suite` says which inputs to run."""
