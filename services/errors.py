"""Why a request fails, short of the rules refusing it. `code` is stable."""


class Failure(Exception):
    def __init__(self, code: str, detail: str) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail

    def __reduce__(self) -> tuple[object, ...]:
        """So that it can be raised in a child process."""
        return type(self), (self.code, self.detail)


class Malformed(Failure):
    pass


class Unauthenticated(Failure):
    pass


class NotFound(Failure):
    pass


class TooLarge(Failure):
    pass


class KeyReused(Failure):
    pass


class OverLimit(Failure):
    def __init__(self, code: str, detail: str, retry_after: int) -> None:
        super().__init__(code, detail)
        self.retry_after = retry_after
