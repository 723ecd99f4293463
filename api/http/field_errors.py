"""Which field a request got wrong, and how to say so to the person who filled it in."""

import re

from domain.kernel.messages import PATTERN_MEANINGS
from services.errors import Malformed

LONGEST_PATH = 200

_PLACE = re.compile(r" - at (?:`key` in )?`\$([^`]*)`\Z")
_NAMED = re.compile(r"Object (?:missing required|contains unknown) field `(.*)`", re.DOTALL)
_SENTENCES = {
    r"Object missing required field .*|Expected `str` of length >= 1": "Fill this in.",
    r"Object contains unknown field .*": "There is no such field.",
    r"Expected `str` of length >= (\d+)": "Use at least {} characters.",
    r"Expected `str` of length <= (\d+)": "Use at most {} characters.",
    r"Expected `(?:array|object)` of length >= (\d+)": "Give at least {}.",
    r"Expected `(?:array|object)` of length <= (\d+)": "Give at most {}.",
    r"Expected `(?:int|float)` >= (\S+?)(?:\.0)?": "The least allowed is {}.",
    r"Expected `(?:int|float)` <= (\S+?)(?:\.0)?": "The most allowed is {}.",
    r"Expected `.*`, got `null`": "Fill this in.",
    r"Expected `int( \| null)?`, got .*": "Give a whole number.",
    r"Expected `float( \| null)?`, got .*": "Give a number.",
    r"Expected `str( \| null)?`, got .*": "Give this as text.",
    r"Invalid (?:enum )?value .*": "Choose one of the options on offer.",
}


def explained(error: Exception) -> str:
    message = str(error)
    for pattern, meaning in PATTERN_MEANINGS.items():
        message = message.replace(f"`str` matching regex {pattern!r}", f"text {meaning}")
    return message if len(message) <= 300 else f"{message[:200]}…{message[-90:]}"


def _sentence(cause: str) -> str:
    for pattern, meaning in PATTERN_MEANINGS.items():
        if cause == f"Expected `str` matching regex {pattern!r}":
            return f"This needs text {meaning.replace('`', '')}."
    for pattern, sentence in _SENTENCES.items():
        if found := re.fullmatch(pattern, cause, re.DOTALL):
            return sentence.format(*found.groups())
    return "This is not a value that can go here."


class BadField(Malformed):
    """`field` is a path, such as `sheet.powers.0`, and `message` a sentence to show beside it."""

    def __init__(self, code: str, detail: str, field: str, message: str) -> None:
        super().__init__(code, detail)
        self.field = field
        self.message = message


def invalid(code: str, detail: str, error: Exception) -> Malformed:
    """With the field that msgspec's `error` names, if it names one."""
    cause, steps = str(error), []
    if place := _PLACE.search(cause):
        cause, steps = cause[: place.start()], re.findall(r"[^.\[\]]+", place[1])
    if named := _NAMED.fullmatch(cause):
        steps.append(named[1])
    if not steps:
        return Malformed(code, detail)
    return BadField(code, detail, ".".join(steps)[:LONGEST_PATH], _sentence(cause))
