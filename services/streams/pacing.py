"""Long work on the event loop is done in slices, and rests between them while people are playing."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from math import inf
from time import monotonic, thread_time
from typing import TypeVar

T = TypeVar("T")

SLICE_SECONDS = 0.0005
RESTS_PER_SLICE = 3
# What others compute while a task waits is counted as its own, so this bounds what it pays for them.
LONGEST_SLICE_SECONDS = 0.01
PLAY_LASTS_SECONDS = 2


class Pace:
    """One piece of long work. All of a process's rest in turn, so together they leave most of it to play."""

    _play_until = -inf
    _rest_until = -inf

    @staticmethod
    def note_play() -> None:
        Pace._play_until = monotonic() + PLAY_LASTS_SECONDS

    def __init__(self) -> None:
        self._began, self._used = monotonic(), thread_time()

    async def pause(self) -> None:
        """Returns at once unless the slice is used up."""
        if (at := monotonic()) < self._began + SLICE_SECONDS:
            return
        if at < Pace._play_until:
            taken = min(thread_time() - self._used, LONGEST_SLICE_SECONDS)
            Pace._rest_until = max(Pace._rest_until, at) + RESTS_PER_SLICE * taken
        await asyncio.sleep(max(0, Pace._rest_until - at))
        self._began, self._used = monotonic(), thread_time()


async def paced(items: Iterable[T]) -> AsyncIterator[T]:
    pace = Pace()
    for item in items:
        yield item
        await pace.pause()
