"""Heavy work that a request waits for, done in child processes. A thread would hold the GIL against play."""

import asyncio
import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar, TypeVarTuple
from weakref import WeakValueDictionary

from anyio import BrokenWorkerProcess, to_process

from infra.errors import Unavailable
from infra.settings import Settings
from services.errors import OverLimit

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

# A player has one at a time, so one who floods leaves the other free.
PROCESSES = 2
MOST_TASKS_EACH = 8
MOST_TASKS = 128
MOST_UPLOADS_EACH = 4
LONGEST_SECONDS = 60
# Play comes first, but somebody is waiting for this too.
NICENESS = 5

_TASKS = "maps or files being worked on"


def _humbly(work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    os.nice(max(0, NICENESS - os.nice(0)))
    return work(*arguments)


class Workshop:
    """`who` is a player's id or, without a valid token, the client's address."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._held: Counter[tuple[str, str]] = Counter()
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._processes = asyncio.Semaphore(PROCESSES)

    @contextmanager
    def _holding(self, what: str, who: str, most: int) -> Iterator[None]:
        if self._settings.limited and self._held[what, who] >= most:
            raise OverLimit("rate-limit", f"The limit is {most} {what} at once.", 1)
        self._held[what, who] += 1
        try:
            yield
        finally:
            self._held[what, who] -= 1
            if not self._held[what, who]:
                del self._held[what, who]

    @contextmanager
    def upload(self, who: str) -> Iterator[None]:
        with self._holding("uploads", who, MOST_UPLOADS_EACH):
            yield

    async def run(self, who: str, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """`work` is a module's own function. Its arguments, and what it returns or raises, are pickled."""
        if sum(count for (what, _), count in self._held.items() if what == _TASKS) >= MOST_TASKS:
            raise Unavailable("Too many maps and files are being worked on just now.")
        with self._holding(_TASKS, who, MOST_TASKS_EACH):
            turn = self._turns.setdefault(who, asyncio.Lock())
            try:
                async with turn, self._processes, asyncio.timeout(LONGEST_SECONDS):
                    return await to_process.run_sync(_humbly, work, *arguments, cancellable=True)
            except (BrokenWorkerProcess, TimeoutError) as error:
                raise Unavailable("The server could not finish that just now.") from error
