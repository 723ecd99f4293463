"""A bound on what the process keeps for clients who are slow to send or to read."""

from collections import Counter, defaultdict, deque
from heapq import heapify, heapreplace
from typing import Protocol


class Occupant(Protocol):
    @property
    def holder(self) -> str: ...

    def evict(self) -> None: ...


class Room:
    """Nobody is turned away. When it is full, whoever holds the most loses what she has held the longest.

    So one client cannot keep others out, not even those who share her address.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._used = 0
        self._weights: dict[Occupant, int] = {}

    def occupants(self) -> list[Occupant]:
        return list(self._weights)

    def hold(self, occupant: Occupant, weight: int) -> None:
        self._used += weight - self._weights.get(occupant, 0)
        self._weights[occupant] = weight
        if self._used > self._size:
            self._clear()

    def release(self, occupant: Occupant) -> None:
        self._used -= self._weights.pop(occupant, 0)

    def _clear(self) -> None:
        """Frees a tenth of the room, since finding the greediest takes a look at everyone."""
        totals, held = Counter[str](), defaultdict[str, deque[Occupant]](deque)
        for occupant, weight in self._weights.items():
            totals[holder := occupant.holder] += weight
            held[holder].append(occupant)
        greediest = [(-total, holder) for holder, total in totals.items()]
        heapify(greediest)
        while self._used > self._size * 0.9:
            total, holder = greediest[0]
            occupant = held[holder].popleft()
            heapreplace(greediest, (total + self._weights[occupant], holder))
            self.release(occupant)
            occupant.evict()
