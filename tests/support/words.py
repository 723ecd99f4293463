"""Finding CAIN's default words where others were chosen."""

import re

_DEFAULT = re.compile(r"executioner|anomal|\bstrain|\btags?\b|\bmental|\bpowers?\b|extreme agony", re.I)


def left_over(*texts):
    """Each default word with its surroundings. Field names in backticks, commands and ids stay."""
    text = re.sub(r"`[^`\n]*`|cain\.\w+|\w+-\d+", "", "\n".join(texts))
    return {text[max(0, found.start() - 30) : found.end() + 20] for found in _DEFAULT.finditer(text)}


def prose(value):
    """All that an offer, as JSON, shows to a person."""
    if isinstance(value, list):
        return [text for item in value for text in prose(item)]
    if not isinstance(value, dict):
        return []
    own = [value.get(key) for key in ("label", "warning", "title", "description", "intent")]
    return [text for text in own if isinstance(text, str)] + prose(list(value.values()))
