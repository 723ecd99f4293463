class Refused(Exception):
    """The rules do not allow this command. `code` is stable; `detail` names the rule."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail

    def __reduce__(self) -> tuple[object, ...]:
        """So that it can be raised in a child process."""
        return type(self), (self.code, self.detail)


class Forbidden(Refused):
    """The sender lacks the standing for this command, whatever the state of play."""
