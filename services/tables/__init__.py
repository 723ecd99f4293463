"""What can be done with a table."""
