"""Background work, shared out fairly: however much one player causes, only a few of her tasks run at once."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import TypeAlias

from infra.errors import Unavailable

log = logging.getLogger("vespers")

Task: TypeAlias = Callable[[], Awaitable[None]]


class Lanes:
    """Each owner has a lane that runs `width` tasks at a time, in order."""

    def __init__(self, *, width: int, most_at_once: int) -> None:
        self._width = width
        self._most_at_once = most_at_once
        # First come, first served, so with more lanes than places the lanes take turns.
        self._places = asyncio.Semaphore(most_at_once)
        self._waiting: dict[str, dict[str, Task]] = {}
        self._runners: set[asyncio.Task[None]] = set()
        self._running: Counter[str] = Counter()

    @property
    def room(self) -> int:
        return max(0, self._most_at_once - len(self._runners))

    @property
    def backed_up(self) -> list[str]:
        """The owners with tasks waiting. The rest of their work can wait in Postgres."""
        return list(self._waiting)

    def add(self, owner: str, name: str, task: Task) -> None:
        """It replaces a task of the same name that has not begun."""
        self._waiting.setdefault(owner, {})[name] = task
        if self._running[owner] < self._width:
            self._running[owner] += 1
            runner = asyncio.create_task(self._run(owner))
            self._runners.add(runner)
            runner.add_done_callback(self._runners.discard)

    async def _run(self, owner: str) -> None:
        try:
            while owner in self._waiting:
                async with self._places:
                    if owner in self._waiting:
                        await self._run_next(owner)
        finally:
            self._running[owner] -= 1
            if not self._running[owner]:
                del self._running[owner]

    async def _run_next(self, owner: str) -> None:
        line = self._waiting[owner]
        name = next(iter(line))
        task = line.pop(name)
        if not line:
            del self._waiting[owner]
        try:
            await task()
        except Unavailable:
            pass  # Its lease runs out, and it is handed out again.
        except Exception:
            log.exception("Background work failed, and will be tried again.", extra={"work": name})

    async def aclose(self) -> None:
        for runner in self._runners:
            runner.cancel()
        await asyncio.gather(*self._runners, return_exceptions=True)
