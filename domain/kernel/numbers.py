"""Numbers as people write and read them."""


def counted(count: int, one: str, many: str = "", *, separator: str = "") -> str:
    """As in "2 dice". Events' texts use no thousands `separator`, and records are verified against them."""
    return f"{count:{separator}} {one if count == 1 else many or one + 's'}"


def read_number(text: str) -> float:
    """A JSON reader's hook for floats. To JSON Schema, and to many languages, 2.0 is an integer."""
    number = float(text)
    return int(number) if number.is_integer() else number
