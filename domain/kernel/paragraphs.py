"""A post's lines, for the formats that set those after the first apart as a quotation."""

import re

# So that one post cannot fill many screens of a channel. Further lines run on.
MOST_LINES = 100

_GAPS = re.compile(r"\n{3,}")


def lines_of(text: str) -> list[str]:
    """Trimmed, with one empty line wherever paragraphs part, and none at either end."""
    trimmed = "\n".join(line.strip() for line in text.strip().splitlines())
    *lines, rest = _GAPS.sub("\n\n", trimmed).split("\n", MOST_LINES - 1)
    return [*lines, " ".join(filter(None, rest.split("\n")))]
