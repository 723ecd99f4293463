"""What tables and campaigns share as streams of events: caching, storing, repeats and following."""
