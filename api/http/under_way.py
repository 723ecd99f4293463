"""The requests that the process is working on. One that waits for its client or for news is not."""

from typing import Any

from infra.errors import Unavailable

MAX_UNDER_WAY = 1000
# The second half of the places is kept for clients who hold fewer than this.
MODEST = 50


class UnderWay:
    def __init__(self) -> None:
        self._total = 0
        self._held: dict[str, int] = {}

    def enter(self, scope: Any) -> None:
        held = self._held.get(holder := scope["holder"], 0)
        if self._total >= (MAX_UNDER_WAY if held < MODEST else MAX_UNDER_WAY // 2):
            raise Unavailable("The server is overloaded.")
        self._total += 1
        self._held[holder] = held + 1
        scope["has_place"] = True

    def leave(self, scope: Any) -> bool:
        """Returns whether the request had a place."""
        if not scope.pop("has_place", False):
            return False
        self._total -= 1
        if held := self._held.pop(holder := scope["holder"]) - 1:
            self._held[holder] = held
        return True
