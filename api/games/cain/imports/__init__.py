"""Reading the files that a group brings to its campaign. It all runs in the workshop."""
