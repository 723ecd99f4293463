class Refused(Exception):
    """The rules do not allow this command. `code` is stable; `detail` names the rule.

    `field` is the part of the request to change, if the cause lies in one, such as `sheet.agenda`.
    """

    def __init__(self, code: str, detail: str, field: str | None = None) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail
        self.field = field

    def __reduce__(self) -> tuple[object, ...]:
        """So that it can be raised in a child process."""
        return type(self), (self.code, self.detail, self.field)


class Forbidden(Refused):
    """The sender lacks the standing for this command, whatever the state of play."""
