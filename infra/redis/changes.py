"""Tells other nodes "this topic changed", and nothing more. Messages may be lost; listeners also poll."""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import suppress

from msgspec import json
from redis.asyncio import Redis
from redis.exceptions import RedisError

# A node that hears only itself publishes less often. One that joins it waits this long at most, once.
ALONE_SECONDS = 0.2

_decode = json.Decoder(dict[str, int]).decode


class ChangeChannel:
    def __init__(self, redis: Redis, namespace: str) -> None:
        self._redis = redis
        self._channel = f"{namespace}:changes"
        self._node = secrets.token_hex(6).encode()
        self._unsent: dict[str, int] = {}
        self._has_unsent = asyncio.Event()
        self.connected = False

    def announce(self, topic: str, version: int) -> None:
        self._unsent[topic] = version
        self._has_unsent.set()

    async def send(self) -> None:
        """Waits for changes, and publishes all that have gathered as one message."""
        await self._has_unsent.wait()
        self._has_unsent.clear()
        changes, self._unsent = self._unsent, {}
        listeners = await self._redis.publish(self._channel, self._node + json.encode(changes))
        if self.connected and listeners == 1:
            await asyncio.sleep(ALONE_SECONDS)

    async def send_remaining(self) -> None:
        if self._unsent:
            with suppress(RedisError, OSError):
                await self.send()

    async def listen(self, heard: Callable[[str, int], None]) -> None:
        async with self._redis.pubsub(ignore_subscribe_messages=True) as subscription:
            await subscription.subscribe(self._channel)
            self.connected = True
            try:
                while True:
                    message = await subscription.get_message(timeout=4)
                    if message and not message["data"].startswith(self._node):
                        for topic, version in _decode(message["data"][len(self._node) :]).items():
                            heard(topic, version)
            finally:
                self.connected = False
