"""Making a playable, fair map of a floor plan that has only walls and doors."""
