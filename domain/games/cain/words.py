"""Small pieces of English."""

from collections.abc import Iterable

from domain.kernel.messages import SeatNames

BOON_WORDS = {
    "die": "+1D",
    "less_hard": "a less hard roll",
    "less_risky": "a less risky roll",
    "free_burst": "a free mental burst",
    "extra_slash": "an extra slash",
    "effective": "more effect",
}

CONSEQUENCE_WORDS = {
    "attention": "a cost in attention",
    "effectiveness": "a cost in effectiveness",
    "gear": "a cost in gear",
    "safety": "a cost in safety",
    "time": "a cost in time",
    "threat": "a threat",
    "cut_off": "an opportunity cut off",
    "separate": "separation",
    "hard_choice": "a hard choice",
    "hinder": "a hindrance",
    "hook": "a hook",
    "clock": "a ticking clock",
    "stress": "stress",
    "affliction": "an affliction",
    "other": "a complication",
}


def listed(items: Iterable[object]) -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def named(seats: Iterable[int], names: SeatNames) -> str:
    return listed([names[seat] for seat in seats])


def quoted(text: str | None) -> str:
    """Someone's own words, to follow a sentence."""
    return f" “{text}”" if text else ""


def short(text: str, length: int = 40) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
