class SetupError(Exception):
    """Something the operator must fix. The message is one line that names the cause."""


class Unavailable(Exception):
    """The request cannot be served just now, and may be repeated."""


def first_line(error: BaseException) -> str:
    return str(error).partition("\n")[0] or type(error).__name__


def with_cause(error: Unavailable) -> str:
    """For the operator. Clients are told only the first sentence."""
    return f"{error} Cause: {first_line(error.__cause__)}" if error.__cause__ else str(error)
