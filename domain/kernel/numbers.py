"""Numbers as people write and read them."""


def counted(count: int, one: str, many: str = "", *, separator: str = "") -> str:
    """As in "2 dice". Events' texts use no thousands `separator`, and records are verified against them."""
    return f"{count:{separator}} {one if count == 1 else many or one + 's'}"


_UNITS = {"week": 604_800, "day": 86_400, "hour": 3600, "minute": 60, "second": 1}


def duration(seconds: int) -> str:
    """In the largest unit that fits exactly, as in "90 minutes"."""
    unit, size = next((unit, size) for unit, size in _UNITS.items() if seconds % size == 0)
    return counted(seconds // size, unit)


def read_number(text: str) -> float:
    """A JSON reader's hook for floats. To JSON Schema, and to many languages, 2.0 is an integer."""
    number = float(text)
    return int(number) if number.is_integer() else number
