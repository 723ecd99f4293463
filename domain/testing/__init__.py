"""For those who write a game: a table in memory, bot matches, and the conformance kit in `checks/`."""
