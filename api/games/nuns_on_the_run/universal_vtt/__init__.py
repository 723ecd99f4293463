"""Universal VTT (.dd2vtt, .uvtt, .df2vtt): a picture of a map with its walls and doors, in JSON."""
