"""Pictures of a board, as SVG."""
