"""Maps that players keep, and their pictures. What a map holds is up to its game."""
