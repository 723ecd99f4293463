"""Players, their passwords and their tokens."""
