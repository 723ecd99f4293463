"""Looking back: replays, searches and signed records."""
